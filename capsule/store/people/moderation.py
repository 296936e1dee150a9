"""Bans and voids. Each takes effect at once; the standings follow a little at a time, and
running it again finishes one that was cut short."""

from collections.abc import Iterator
from datetime import date
from itertools import chain, groupby

from capsule.rules.days import Month
from capsule.rules.xarkle import hosting
from capsule.store.figures import Figures
from capsule.store.store import Store


def set_banned(store: Store, player_id: int, banned: bool, now: int) -> None:
    with store.writing():
        store.players.change(player_id, banned=banned)
        if banned:
            for room in store.rooms.seating(player_id):
                store.rooms.save(hosting.expel(room, player_id, store.rooms.chance(room.id), now))
    store.summaries.mend_gently(_standings(store, player_id, store.games.days_played(player_id)))


def set_game_void(store: Store, day: date, player_id: int, void: bool) -> None:
    with store.writing():
        store.db.table("games").update((player_id, str(day)), {"void": void})
        store.summaries.mend(
            chain(_standings(store, player_id, [day]), store.summaries.of_player(player_id, day))
        )


def set_day_void(store: Store, day: date, void: bool) -> None:
    summaries = store.summaries
    with store.writing():
        store.closing.note(day, void=void)
        summaries.mend(summaries.of_days([day]))
    since = store.db.column("SELECT DISTINCT player_id FROM games WHERE day > ?", [str(day)])
    summaries.mend_gently(figures for each in since for figures in summaries.of_player(each, day))


def _standings(store: Store, player_id: int, days: list[date]) -> Iterator[Figures]:
    """All that rests on whether a player's games of these days are shown, newest first."""
    summaries = store.summaries
    for month, played in groupby(reversed(days), Month.of):
        yield summaries.visibility(player_id, month.first, month.last)
        yield from map(summaries.podium, played)
        yield summaries.champions(month)
        yield summaries.averages(month, player_id)
