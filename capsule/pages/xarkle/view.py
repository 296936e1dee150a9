"""A table as one player, or a spectator, may see it."""

from datetime import timedelta
from itertools import groupby

from capsule.pages.gemini import NotFound, Response
from capsule.pages.visit import Visit
from capsule.rules.xarkle import actions
from capsule.rules.xarkle.table import Event
from capsule.store.keyring import same_token
from capsule.store.rooms import Room

_SPECTATOR_LINES = 4
_EVENTS_TO_READ = 120


def invitation(visit: Visit, table_id: int) -> str:
    return visit.store.keyring.token("invitation", table_id)


def find(visit: Visit, table_id: int) -> Room:
    room = visit.store.tables.room(table_id, visit.seconds)
    if room is None:
        raise NotFound
    return room


def link_token(visit: Visit, room: Room) -> str:
    """Rivals' moves leave it good, unless they start the last turns and so change the stakes.

    Whatever else a rival could change is spelled out in the action's own text.
    """
    player, seat = visit.player, room.seat_of(visit.player.id)
    if room.table is None or seat is None:
        return visit.store.keyring.token("seat", room.id, player.id, player.revision)
    acts, ending = room.table.seats[seat].acts, room.table.phase != "turns"
    return visit.store.keyring.token("action", room.id, player.id, acts, ending)


def admit(visit: Visit, table_id: int, watching: bool) -> tuple[Room, int | None]:
    """The room and the visitor's seat. A table by invitation is for its players alone."""
    player_id = None if watching else visit.player.id
    room = find(visit, table_id)
    seat = None if player_id is None else room.seat_of(player_id)
    if seat is None and not room.listed:
        raise NotFound
    return room, seat


def show(visit: Visit, table_id: int) -> Response:
    return _page(visit, *admit(visit, table_id, watching=False), watching=False)


def watch(visit: Visit, table_id: int) -> Response:
    return _page(visit, *admit(visit, table_id, watching=True), watching=True)


def _by_invitation(visit: Visit, table_id: int, key: str) -> Room:
    if not same_token(key, invitation(visit, table_id)):
        raise NotFound
    return find(visit, table_id)


def about_invitation(visit: Visit, table_id: int, key: str) -> Response:
    """Public, because the way through the lobby would lose the link for someone new."""
    return visit.page("xarkle/invitation.gmi", room=_by_invitation(visit, table_id, key), key=key)


def invited(visit: Visit, table_id: int, key: str) -> Response:
    player = visit.player
    room = _by_invitation(visit, table_id, key)
    seat = room.seat_of(player.id)
    if seat is None and room.status != "waiting":
        return visit.notice("table_taken", "/play/xarkle")
    return _page(visit, room, seat, watching=False)


def path(room: Room, watching: bool) -> str:
    return f"/xarkle/{room.id}" if watching else f"/play/xarkle/{room.id}"


def _page(visit: Visit, room: Room, seat: int | None, watching: bool) -> Response:
    shown = {
        "room": room._replace(table=None),
        "me": seat,
        "path": path(room, watching),
        "link": None if watching else f"{path(room, watching)}/m/{link_token(visit, room)}",
        "time_left": timedelta(seconds=room.deadline - visit.seconds),
        "stamp": visit.seconds,
    }
    if room.table is None:
        return visit.page(
            "xarkle/waiting.gmi",
            invitation=seat is not None and invitation(visit, room.id),
            hosting=seat is not None and room.host == visit.player.id,
            **shown,
        )
    table = room.table.seen_by(seat)
    since = max(room.events - _EVENTS_TO_READ, 0 if seat is None else room.sitters[seat].seen)
    lines = _SPECTATOR_LINES if seat is None else _EVENTS_TO_READ
    legal = [] if seat is None else actions.legal(table, seat)
    return visit.page(
        "xarkle/table.gmi",
        table=table,
        news=_by_seat(visit.store.rooms.events(room.id, since, seat))[-lines:],
        actions=[action for action in legal if action.verb != "keep"],
        keeps=[
            (keep, actions.outlook(table.turn, keep))
            for keep in (actions.best_keeps(table.turn) if actions.CASH in legal else ())
        ],
        cash=actions.CASH in legal and actions.cash_value(table.turn),
        **shown,
    )


def _by_seat(events: list[Event]) -> list[tuple[int | None, list[Event]]]:
    """Runs of one player's doings, to tell in a line each. What was kept stands for the roll."""
    told = (event for event in events if event.kind not in ("rolled", "roll_off"))
    return [(seat, list(run)) for seat, run in groupby(told, lambda event: event.seat)]
