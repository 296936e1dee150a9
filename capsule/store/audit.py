"""Checks that the database is sound and that every stored figure follows from the rolls."""

from collections.abc import Iterator
from datetime import date

from sqlite_utils import Database

from capsule.rules.days import Month
from capsule.rules.replay import first_difference
from capsule.rules.review import review
from capsule.store.store import Store


def damage(db: Database) -> list[str]:
    found = [row[0] for row in db.execute("PRAGMA integrity_check") if row[0] != "ok"]
    found += [
        f"a row of {table} refers to a missing row of {parent}"
        for table, _, parent, _ in db.execute("PRAGMA foreign_key_check")
    ]
    return [" ".join(problem.split()) for problem in found]


def game_count(store: Store) -> int:
    return int(store.db.execute("SELECT count(*) FROM games").fetchone()[0])


def replay_games(store: Store) -> Iterator[str | None]:
    """For each game in turn, what is wrong with it, if anything."""
    games = store.db.execute(
        """SELECT player_id, day, score, round, finished, luck, decisions FROM games
        ORDER BY day, player_id"""
    )
    for player_id, day, *figures in games:
        problem = _replay(store, player_id, date.fromisoformat(day), figures)
        yield problem and f"game {day} of player {player_id}: {problem}"


def _replay(store: Store, player_id: int, day: date, stored: list[object]) -> str | None:
    daily = store.games.played(player_id, day)
    if daily is None:
        return "it has no rolls"
    game = daily.game
    if difference := first_difference(game.rolls, store.games.roller(daily)):
        return str(difference)
    summary = review(game, store.coach).summary if game.over else None
    replayed = {
        "score": game.score,
        "round": game.roll.round,
        "finished": int(game.over),
        "luck": summary and summary.luck,
        "decisions": summary and summary.decisions,
    }
    for (column, due), found in zip(replayed.items(), stored, strict=True):
        if found != due:
            return f"{column} is stored as {found}, but the rolls give {due}"
    return None


def stale_boards(store: Store) -> list[str]:
    """Where the tables that summarise the games disagree with them."""
    db = store.db
    days = db.execute("SELECT day FROM games UNION SELECT day FROM score_counts").fetchall()
    dates = [date.fromisoformat(day) for (day,) in days]
    due = {
        "score_counts WHERE games": set(
            db.execute("SELECT day, score, count(*) FROM games WHERE NOT hidden GROUP BY 1, 2")
        ),
        "podiums": {row for day in dates for row in store.podiums.due(day)},
        "champions": {
            row for month in set(map(Month.of, dates)) for row in store.podiums.leading(month)
        },
    }
    return [
        f"{rows.split()[0]} disagrees with the games of {period}"
        for rows, expected in due.items()
        for period in sorted(
            {row[0] for row in expected ^ set(db.execute(f"SELECT * FROM {rows}"))}
        )
    ]
