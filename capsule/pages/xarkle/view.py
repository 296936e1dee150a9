"""A table as one player, or a spectator, may see it."""

from datetime import timedelta

from jetforce import Response

from capsule.pages.kit import tokens
from capsule.pages.kit.changes import token_to
from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules.xarkle import actions, news
from capsule.rules.xarkle.room import Room

_EVENTS_TO_READ = 120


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


def _by_invitation(visit: Visit, table_id: int, key: str) -> Room:
    if not tokens.is_good(visit, key, tokens.to_be_invited(table_id)):
        raise NotFound
    return find(visit, table_id)


def about_invitation(visit: Visit, table_id: int, key: str) -> Response:
    """Public, because the way through the lobby would lose the link for someone new."""
    return visit.page("xarkle/invitation.gmi", room=_by_invitation(visit, table_id, key), key=key)


def invited(visit: Visit, table_id: int, key: str) -> Response:
    player = visit.require_player()
    room = _by_invitation(visit, table_id, key)
    seat = room.seat_of(player.id)
    if seat is None and room.status != "waiting":
        return visit.notice("table_taken", "/play/xarkle")
    return _page(visit, room, seat, watching=False)


def path(room: Room, watching: bool) -> str:
    return f"/xarkle/{room.id}" if watching else f"/play/xarkle/{room.id}"


def _page(visit: Visit, room: Room, seat: int | None, watching: bool) -> Response:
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
            invitation=seat is not None and tokens.make(visit, tokens.to_be_invited(room.id)),
            hosting=seat is not None and room.host == visit.require_player().id,
            **shown,
        )
    since = max(room.events - _EVENTS_TO_READ, 0 if seat is None else room.sitters[seat].seen)
    replayable = seat is not None and room.status == "ended"
    return visit.page(
        "xarkle/table.gmi",
        news=news.digest(visit.store.rooms.events(room.id, since, seat), seat),
        menu=actions.menu(room.table.seen_by(seat), seat),
        rematch=replayable and visit.store.rooms.rematch_of(room.id),
        rematch_token=replayable and token_to(visit, visit.require_player(), "rematch", room.id),
        **shown,
    )
