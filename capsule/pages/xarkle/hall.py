"""Finding or opening a table, and the public rules."""

from typing import Final, Literal

from jetforce import Response

from capsule.pages.kit import templates, tokens
from capsule.pages.kit.changes import guarded
from capsule.pages.kit.visit import NotFound, Visit
from capsule.pages.xarkle.view import find, show
from capsule.rules.refusal import IllegalMove
from capsule.rules.xarkle import hosting, pace
from capsule.rules.xarkle.room import AGAINST_THE_COMPUTER, PACES, SIZES, TABLES_EACH, Room, Terms
from capsule.store.people.players import Player
from capsule.store.people.spent_links import at_table

# The key is the last part of the link that opens such a table.
_TERMS: Final = {
    f"{size}-{name}-{access}": Terms(size, seconds, access == "listed")
    for size in SIZES
    for name, seconds in PACES.items()
    for access in ("listed", "invited")
} | {"computer": AGAINST_THE_COMPUTER}
_SHOWN = 15
_RECENT = 3

Waiting = Literal["one_move", "moves", "rematch", "open_seat", "quiet", "off"]


def listed(visit: Visit, status: str, most: int = _SHOWN) -> list[Room]:
    """Other people's tables."""
    rooms = visit.store.rooms.listed(status, visit.seconds, most + TABLES_EACH)
    return [room for room in rooms if not visit.player or visit.player.id not in room.people][:most]


def waiting_for(visit: Visit, player: Player) -> tuple[Waiting, list[Room]]:
    """The most pressing thing that Xarkle has for a player, and the tables that it is about."""
    rooms = visit.store.rooms
    if visit.settings.no_xarkle:
        return "off", []
    if mine := [room for room in rooms.seating(player.id) if room.needs(player.id)]:
        return "one_move" if len(mine) == 1 else "moves", mine
    if rematches := rooms.rematches_for(player.id):
        return "rematch", rematches
    open_seats = listed(visit, "waiting", 1)
    return "open_seat" if open_seats else "quiet", open_seats


def rules(visit: Visit) -> Response:
    return visit.page("xarkle/rules.gmi", pace=pace, playing=listed(visit, "playing"))


def hall(visit: Visit) -> Response:
    player, rooms = visit.require_player(), visit.store.rooms
    mine = rooms.seating(player.id)
    return visit.page(
        "xarkle/hall.gmi",
        player=player,
        token=tokens.make(visit, tokens.to_open_table(player)),
        full=len(mine) >= TABLES_EACH,
        mine=mine,
        rematches=rooms.rematches_for(player.id),
        waiting=listed(visit, "waiting"),
        playing=listed(visit, "playing"),
        recent=rooms.finished(player.id, _RECENT),
    )


def choose_table(visit: Visit, size: int | None = None) -> Response:
    token = tokens.make(visit, tokens.to_open_table(visit.require_player()))
    if size is not None and size not in SIZES:
        raise NotFound
    return visit.page("xarkle/new.gmi", size=size, sizes=SIZES, paces=PACES, token=token)


def open_table(visit: Visit, token: str, move: str) -> Response:
    player, rooms, now = visit.require_player(), visit.store.rooms, visit.seconds
    link = tokens.Link(visit, token, move)
    if move not in _TERMS or not link.is_good(tokens.to_open_table(player)):
        link.turn_away()
        for room in rooms.seating(player.id):
            if link.is_reload(at_table(room.id)):
                return show(visit, room.id)
        return hall(visit)
    try:
        with visit.store.writing():
            room = hosting.empty_room(visit.store.numbers.take("xarkle_tables"), _TERMS[move], now)
            chance = rooms.chance(room.id)
            room = hosting.join(room, player.id, len(rooms.seating(player.id)), chance, now)
            if move == "computer":
                room = hosting.add_computer(room, player.id, chance, now)
            rooms.save(room)
            visit.spend_account_links()
            link.spend(player.id, at_table(room.id))
    except IllegalMove as refusal:
        visit.note = templates.explain(refusal)
        return hall(visit)
    return show(visit, room.id)


@guarded("rematch", hall)
def rematch(visit: Visit, player: Player, table_id: int) -> Response:
    """The first player to ask for a rematch opens its table, and the others join it."""
    rooms, old, now = visit.store.rooms, find(visit, table_id), visit.seconds
    room, tables = rooms.rematch_of(table_id), len(rooms.seating(player.id))
    try:
        if room is None:
            number = visit.store.numbers.take("xarkle_tables")
            room = hosting.rematch(old, number, player.id, tables, rooms.chance(number), now)
        else:
            room = hosting.join(room, player.id, tables, rooms.chance(room.id), now)
    except IllegalMove as refusal:
        visit.note = templates.explain(refusal)
        return hall(visit)
    rooms.save(room)
    visit.spend_account_links()
    return show(visit, room.id)
