"""Bans and voids. Each is one transaction, and the standings follow from it."""

from datetime import date

from capsule.rules.xarkle import hosting
from capsule.rules.xarkle.computer import the_computer
from capsule.store.store import Store


def set_banned(store: Store, player_id: int, banned: bool, now: int) -> None:
    if banned and store.rooms.seating(player_id):
        the_computer()  # it may have to move, and solving its play is too slow to do under the lock
    with store.writing():
        store.players.change(player_id, banned=banned)
        if banned:
            for room in store.rooms.seating(player_id):
                store.rooms.save(hosting.expel(room, player_id, store.rooms.chance(room.id), now))
        store.attendances.forget(player_id)


def set_game_void(store: Store, day: date, player_id: int, void: bool) -> None:
    with store.writing():
        store.db.table("daily_games").update((player_id, str(day)), {"void": void})
        store.attendances.forget(player_id)


def set_day_void(store: Store, day: date, void: bool) -> None:
    with store.writing():
        store.closing.note(day, void=void)
        store.attendances.forget()
