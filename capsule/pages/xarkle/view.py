"""A table as one player, or a spectator, may see it."""

from datetime import timedelta
from typing import Literal, NamedTuple

from jetforce import Response

from capsule.pages.kit import tokens
from capsule.pages.kit.changes import token_to
from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules.xarkle import actions, news
from capsule.rules.xarkle.room import Room
from capsule.rules.xarkle.scene import Scene

# This covers a round of long turns at a full table.
_EVENTS_TO_READ = 240


def find(visit: Visit, table_id: int) -> Room:
    room = visit.store.rooms.numbered(table_id)
    if room is None:
        raise NotFound
    return room


def admit(visit: Visit, table_id: int, watching: bool) -> tuple[Room, int | None]:
    """The room and the visitor's seat. A table by invitation is for its players alone."""
    player_id = None if watching else visit.require_player().id
    room = find(visit, table_id)
    seat = None if player_id is None else room.seat_of(player_id)
    if seat is None and not room.terms.listed:
        raise NotFound
    return room, seat


def show(visit: Visit, table_id: int) -> Response:
    return _page(visit, *admit(visit, table_id, watching=False), watching=False)


def watch(visit: Visit, table_id: int) -> Response:
    return _page(visit, *admit(visit, table_id, watching=True), watching=True)


def _by_invitation(visit: Visit, table_id: int, key: str) -> Room | None:
    """The room, while it has a seat free or one of the visitor's own."""
    room = visit.store.rooms.numbered(table_id)
    if room is None or not tokens.is_good(visit, key, tokens.to_be_invited(table_id)):
        return None
    seated = visit.player and visit.player.id in room.people
    return room if room.status == "waiting" or seated else None


def about_invitation(visit: Visit, table_id: int, key: str = "") -> Response:
    """Public, so that someone new can see what they would be signing up for."""
    room = _by_invitation(visit, table_id, key)
    if room is None or room.status != "waiting":
        return invited(visit, table_id, key)
    return visit.page("xarkle/invitation.gmi", room=room, key=key)


def invited(visit: Visit, table_id: int, key: str = "") -> Response:
    room = _by_invitation(visit, table_id, key)
    if room is None:
        return visit.notice("dead_invitation", "/play")
    if visit.player is None:
        return visit.redirect(f"/play?table-{table_id}-{key}")
    return _page(visit, room, room.seat_of(visit.player.id), watching=False, invited=True)


def path(room: Room, watching: bool) -> str:
    return f"/xarkle/{room.id}" if watching else f"/play/xarkle/{room.id}"


def _page(
    visit: Visit, room: Room, seat: int | None, watching: bool, invited: bool = False
) -> Response:
    token = not watching and tokens.make(visit, tokens.to_act(room, visit.require_player()))
    shown = {
        "room": room.seen_by(seat),
        "me": seat,
        "path": path(room, watching),
        "link": token and f"{path(room, watching)}/m/{token}",
        "time_left": timedelta(seconds=max(0, room.deadline - visit.seconds)),
        "stamp": f"{visit.seconds}{visit.stamp()}",
    }
    if room.table is None:
        return visit.page(
            "xarkle/waiting.gmi",
            invited=invited and seat is None,
            invitation=seat is not None and tokens.make(visit, tokens.to_be_invited(room.id)),
            hosting=seat is not None and room.host == visit.require_player().id,
            **shown,
        )
    table = room.table.seen_by(seat)
    events = visit.store.rooms.events(room.id, room.events - _EVENTS_TO_READ, seat)
    unseen = 0 if seat is None else min(len(events), room.events - room.sitters[seat].seen)
    is_replayable = seat is not None and room.status == "ended"
    return visit.page(
        "xarkle/table.gmi",
        scene=Scene.of(table, seat),
        news=news.OwnNews.of(
            events if seat is None else events[len(events) - unseen :], table, seat
        ),
        recap=news.recap(events, table, seat, unseen),
        menu=actions.menu(table, seat),
        rematch=is_replayable and _rematch(visit, room),
        **shown,
    )


class Rematch(NamedTuple):
    state: Literal["to_ask", "to_join", "joined", "missed"]
    table_id: int | None
    token: str


def _rematch(visit: Visit, room: Room) -> Rematch:
    player, other = visit.require_player(), visit.store.rooms.rematch_of(room.id)
    token = token_to(visit, player, "rematch", room.id)
    if other is None:
        return Rematch("to_ask", None, token)
    if player.id in other.people:
        return Rematch("joined", other.id, token)
    return Rematch("to_join" if other.status == "waiting" else "missed", other.id, token)
