"""Changes to an account that reach into other parts of the store."""

from collections.abc import Iterator
from itertools import groupby

from capsule.rules.days import Month
from capsule.rules.xarkle import hosting
from capsule.store.figures import Figures
from capsule.store.store import Store


def delete(store: Store, player_id: int, now: int) -> None:
    with store.writing():
        for room in store.rooms.seating(player_id):
            store.rooms.save(hosting.leave(room, player_id, store.rooms.dealer(room.id), now))
        for device in store.devices.of(player_id):
            store.devices.remove(player_id, device.fingerprint)
        store.players.forget(player_id)


def set_banned(store: Store, player_id: int, banned: bool) -> None:
    """Takes effect at once; the standings follow month by month. Safe to run again."""
    store.players.change(player_id, banned=banned)
    store.summaries.mend_gently(_standings_with(store, player_id))


def _standings_with(store: Store, player_id: int) -> Iterator[Figures]:
    summaries = store.summaries
    for month, days in groupby(store.games.days_played(player_id)[::-1], Month.of):
        yield summaries.visibility(player_id, month.first, month.last)
        yield from map(summaries.podium, days)
        yield summaries.champions(month)
        yield summaries.averages(month, player_id)
