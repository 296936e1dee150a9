"""Following a table as it happens, for browsers that render while they read."""

from capsule.pages import gemini
from capsule.pages.gemini import Response, Stream
from capsule.pages.visit import Visit
from capsule.pages.xarkle.view import admit, path
from capsule.store.database import StorageFault
from capsule.store.rooms import Room

FOLLOW_SECONDS = 300
MOST_FOLLOWERS = 64
MOST_PER_NETWORK = 8


def follow(visit: Visit, table_id: int, watching: bool = False) -> Response:
    room, seat = admit(visit, table_id, watching)
    return Response(gemini.SUCCESS, gemini.GEMTEXT, _stream(visit, room, seat, watching))


def watch(visit: Visit, table_id: int) -> Response:
    return follow(visit, table_id, watching=True)


def _stream(visit: Visit, room: Room, seat: int | None, watching: bool) -> Stream:
    followers, network = visit.capsule.followers, visit.request.network
    player_id = None if seat is None else visit.player.id
    now = visit.seconds

    def piece(part: str, since: int | None = None, **context: object) -> bytes:
        me = room.seat_of(player_id) if player_id else None
        events = visit.store.rooms.events(room.id, since, me) if since is not None else []
        shown = room._replace(table=None)
        return visit.render(
            "xarkle/live.gmi", part=part, room=shown, me=me, events=events, **context
        ).encode()

    yield piece("start")
    ending = "crowded"
    if len(followers) < MOST_FOLLOWERS and followers.count(network) < MOST_PER_NETWORK:
        followers.append(network)
        try:
            while not (ending := _ending(room, player_id, now - visit.seconds)):
                yield b""
                now, before = int(visit.capsule.clock().timestamp()), room
                room = visit.store.tables.room(room.id, now) or room
                if len(room.sitters) != len(before.sitters):
                    yield piece("seats")
                if room.events > before.events:
                    yield piece("news", since=before.events)
        except StorageFault:
            ending = "paused"
        finally:
            followers.remove(network)
    yield piece(ending, path=path(room, watching), stamp=now)


def _ending(room: Room, player_id: int | None, seconds: int) -> str:
    if room.status == "ended":
        return "over"
    if player_id and room.needs(player_id):
        return "needed"
    return "paused" if seconds >= FOLLOW_SECONDS else ""
