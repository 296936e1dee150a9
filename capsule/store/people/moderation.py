"""Bans and voids. Each is one transaction, and the standings follow from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from capsule.rules.days import EARLIEST, Month
from capsule.rules.xarkle import hosting
from capsule.rules.xarkle.computer import the_computer
from capsule.store.store import Store


def set_banned(store: Store, player_id: int, banned: bool, now: int) -> None:
    if banned and store.rooms.seating(player_id):
        the_computer()  # it may have to move, and solving its play is too slow to do under the lock
    with correcting(store, now):
        store.players.change(player_id, banned=banned)
        if banned:
            for room in store.rooms.seating(player_id):
                store.rooms.save(hosting.expel(room, player_id, store.rooms.chance(room.id), now))
        store.attendances.forget(player_id)


def set_game_void(store: Store, day: date, player_id: int, void: bool, now: int) -> None:
    with correcting(store, now):
        store.db.table("daily_games").update((player_id, str(day)), {"void": void})
        store.attendances.forget(player_id)


def set_day_void(store: Store, day: date, void: bool, now: int) -> None:
    with store.writing():
        store.closing.note(day, void=void, corrected=now)
        store.attendances.forget()


@contextmanager
def correcting(store: Store, now: int) -> Iterator[None]:
    """Note the days whose podium this changes, as far back as feeds go, so that readers see it."""
    with store.writing():
        last = store.days.calendar().final_through
        first = Month.of(max(last, EARLIEST.date())).year_ago.first
        before = store.tournaments.top_threes(first, last)
        yield
        after = store.tournaments.top_threes(first, last)
        for day in {*before, *after}:
            if before.get(day) != after.get(day):
                store.closing.note(day, corrected=now)
