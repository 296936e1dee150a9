"""Following a table as it happens, for browsers that render while they read."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from jetforce import Response, Status
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from capsule.pages.kit.visit import GEMTEXT, Visit
from capsule.pages.xarkle.view import admit, path
from capsule.rules.xarkle import news
from capsule.rules.xarkle.room import Room
from capsule.store.faults import StorageFault

FOLLOW_SECONDS = 300
# Spectators and seated players are counted apart, so that neither can crowd the other out.
MOST_STREAMS = 64
MOST_EACH = 8
_POLL_SECONDS = 0.5

Stream = Iterator[str | Deferred[None]]


def follow(visit: Visit, table_id: int, watching: bool = False) -> Response:
    room, seat = admit(visit, table_id, watching)
    return Response(Status.SUCCESS, GEMTEXT, _stream(visit, room, seat is not None, watching))


def watch(visit: Visit, table_id: int) -> Response:
    return follow(visit, table_id, watching=True)


def _stream(visit: Visit, room: Room, seated: bool, watching: bool) -> Stream:
    player_id = visit.require_player().id if seated else None
    streams = visit.capsule.following if seated else visit.capsule.spectating
    follower = player_id or visit.network
    now = visit.seconds

    def piece(part: str, since: int | None = None, **context: Any) -> str:
        me = room.seat_of(player_id) if player_id else None
        events = visit.store.rooms.events(room.id, since, me) if since is not None else []
        shown = room.seen_by(me)
        return visit.render(
            "xarkle/live.gmi",
            part=part,
            room=shown,
            me=me,
            passages=news.passages(events),
            **context,
        )

    yield piece("start")
    ending = "crowded"
    if streams.total() < MOST_STREAMS and streams[follower] < MOST_EACH:
        streams[follower] += 1
        try:
            # The polls are counted as well as timed, since the clock may step back.
            for _ in range(int(FOLLOW_SECONDS / _POLL_SECONDS)):
                if _ending(room, player_id) or now - visit.seconds >= FOLLOW_SECONDS:
                    break
                yield deferLater(reactor, _POLL_SECONDS)
                now, before = int(visit.capsule.clock().timestamp()), room
                room = visit.store.rooms.numbered(room.id) or room
                if len(room.sitters) != len(before.sitters):
                    yield piece("seats")
                if room.events > before.events:
                    yield piece("news", since=before.events)
            ending = _ending(room, player_id) or "paused"
        except StorageFault:
            ending = "paused"
        finally:
            streams -= Counter([follower])
    yield piece(ending, path=path(room, watching), stamp=f"{now}{room.events}")


def _ending(room: Room, player_id: int | None) -> str | None:
    if room.status == "ended":
        return "over"
    return "needed" if player_id and room.needs(player_id) else None
