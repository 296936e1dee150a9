"""Finding or opening a table, and the public rules."""

from typing import Final

from capsule.pages.gemini import NotFound, Response
from capsule.pages.visit import Visit
from capsule.pages.xarkle.view import show
from capsule.rules.refusal import IllegalMove
from capsule.rules.xarkle import pace, table
from capsule.store.keyring import same_token
from capsule.store.rooms import Room
from capsule.store.tables import TABLES_EACH

PACES: Final = {"5m": 5 * 60, "1d": 24 * 60 * 60, "3d": 3 * 24 * 60 * 60}

_SIZES = range(table.FEWEST_SEATS, table.MOST_SEATS + 1)
# Seats, seconds a turn and whether it is listed, by the last part of the link that opens it.
_KINDS: Final = {
    f"{size}-{name}-{access}": (size, seconds, access == "listed")
    for size in _SIZES
    for name, seconds in PACES.items()
    for access in ("listed", "invited")
} | {"computer": (2, max(PACES.values()), False)}
_SHOWN = 15
_RECENT = 3


def _listed(visit: Visit, status: str) -> list[Room]:
    return visit.store.tables.still_open(visit.store.rooms.listed(status, _SHOWN), visit.seconds)


def _token(visit: Visit) -> str:
    return visit.store.keyring.token("open table", visit.player.id, visit.player.revision)


def rules(visit: Visit) -> Response:
    return visit.page("xarkle/rules.gmi", pace=pace, playing=_listed(visit, "playing"))


def hall(visit: Visit) -> Response:
    player, store = visit.player, visit.store
    mine = store.tables.seated(player.id, visit.seconds)
    waiting, playing = (
        [room for room in _listed(visit, status) if room.seat_of(player.id) is None]
        for status in ("waiting", "playing")
    )
    return visit.page(
        "xarkle/hall.gmi",
        player=player,
        token=_token(visit),
        full=len(mine) >= TABLES_EACH,
        mine=mine,
        waiting=waiting,
        playing=playing,
        recent=list(map(store.rooms.stored, store.rooms.finished(player.id, _RECENT))),
    )


def choose_table(visit: Visit, size: int | None = None) -> Response:
    token = _token(visit)
    if size is not None and size not in _SIZES:
        raise NotFound
    return visit.page("xarkle/new.gmi", size=size, sizes=_SIZES, paces=PACES, token=token)


def open_table(visit: Visit, token: str, move: str) -> Response:
    player, store, now = visit.player, visit.store, visit.seconds
    link = f"{token}/{move}"
    if not same_token(token, _token(visit)) or move not in _KINDS:
        reloaded = store.rooms.reached_by(player.id, link)
        return show(visit, reloaded) if reloaded else visit.notice("spent_link", "/play/xarkle")
    try:
        with store.writing():
            size, seconds, listed = _KINDS[move]
            room = store.tables.sit(store.tables.open(size, seconds, listed, now), player.id, now)
            if move == "computer":
                store.tables.sit(room, None, now)
            store.tables.remember_link(room.id, player.id, link)
            store.players.spend_links(player.id)
    except IllegalMove as refusal:
        return visit.notice(refusal.reason, "/play/xarkle", **refusal.details)
    visit.reread_visitor()
    return show(visit, room.id)
