"""Checks that the database is sound and that every stored figure follows from the rolls."""

from collections.abc import Iterator
from datetime import date

from capsule.rules.replay import first_difference
from capsule.store.database import Database
from capsule.store.figures import Figures
from capsule.store.store import Store


def damage(db: Database) -> list[str]:
    found = [problem for problem in db.column("PRAGMA integrity_check") if problem != "ok"]
    found += [
        f"a row of {row['table']} refers to a missing row of {row['parent']}"
        for row in db.query("PRAGMA foreign_key_check")
    ]
    found += db.column(
        """SELECT 'table ' || id || ' has lost a seat' FROM xarkle_tables WHERE state IS NOT NULL
        AND size != (SELECT count(*) FROM xarkle_seats WHERE table_id = id)"""
    )
    return [" ".join(problem.split()) for problem in found]


def looks_damaged(db: Database) -> bool:
    """Quicker than `damage`, and less thorough."""
    return bool(db.value("PRAGMA quick_check(1)") != "ok")


def every_game(store: Store) -> list[tuple[int, date]]:
    games = store.db.execute("SELECT player_id, day FROM games ORDER BY day, player_id")
    return [(player_id, date.fromisoformat(day)) for player_id, day in games]


def replay(store: Store, player_id: int, day: date) -> str | None:
    """What is wrong with a game, if anything."""
    daily = store.games.played(player_id, day)
    if (
        difference := first_difference(daily.game.rolls, daily.roller)
        if daily
        else "it has no rolls"
    ):
        return f"game {day} of player {player_id}: {difference}"
    return daily and store.games.figures(daily).problem(store.db)


def stale_summaries(store: Store) -> list[str]:
    return [problem for figures in _summaries(store) if (problem := figures.problem(store.db))]


def repair(store: Store, games: list[tuple[int, date]]) -> None:
    """Rebuild these games' figures, unless their rolls are what is wrong, and every summary."""
    stored = (store.games.played(player_id, day) for player_id, day in games)
    store.summaries.mend_gently(
        store.games.figures(daily)
        for daily in stored
        if daily and not first_difference(daily.game.rolls, daily.roller)
    )
    store.summaries.mend_gently(_summaries(store))


def _summaries(store: Store) -> Iterator[Figures]:
    store.days.calendar()
    yield from store.summaries.everything()
    events = "SELECT count(*) FROM xarkle_events WHERE table_id = ?"
    for table_id in store.db.column("SELECT id FROM xarkle_tables"):
        if room := store.rooms.numbered(table_id):
            yield from store.rooms.figures(room._replace(events=store.db.value(events, [table_id])))
