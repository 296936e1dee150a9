"""A month's medals and averages, and the champions."""

from datetime import date
from typing import Any, NamedTuple

from capsule.rules.averages import Average, ranked_averages
from capsule.rules.days import Month
from capsule.rules.standings import Medal
from capsule.store.database import Database


class Champion(NamedTuple):
    month: Month
    player_id: int
    name: str | None
    points: int


def _medal(day: str, **columns: Any) -> Medal:
    return Medal(date.fromisoformat(day), **columns)


def _champion(month: str, **columns: Any) -> Champion:
    return Champion(Month.parse(month), **columns)


class Tournaments:
    def __init__(self, db: Database) -> None:
        self._db = db

    def medals(self, first: date, last: date) -> list[Medal]:
        """Podiums from the first day to the last, each from the top."""
        query = """SELECT day, place, points, player_id, name, score FROM podiums
            JOIN accounts ON id = player_id WHERE day BETWEEN ? AND ?
            ORDER BY day, place, player_id"""
        return self._db.rows(_medal, query, [str(first), str(last)])

    def champions(self, through: Month) -> list[Champion]:
        """Each month's champions, newest first."""
        query = """SELECT month, player_id, name, points FROM champions
            JOIN accounts ON id = player_id WHERE month <= ? ORDER BY month DESC, player_id"""
        return self._db.rows(_champion, query, [str(through)])

    def averages(self, month: Month) -> list[Average]:
        """Everyone's average over the month's final days."""
        # Naming every player has SQLite read each one's month in one run, with no sorting.
        query = """SELECT player_id, name, count(*) AS games, sum(finished) AS finished,
                CAST(round(avg(score)) AS INTEGER) AS average,
                CAST(round(avg(decisions)) AS INTEGER) AS decisions,
                CAST(round(avg(sharpness)) AS INTEGER) AS sharpness
            FROM counted_games WHERE player_id IN (SELECT id FROM accounts) AND day_counts
                AND day BETWEEN ? AND min(?, (SELECT final_through FROM capsule))
            GROUP BY player_id"""
        return ranked_averages(self._db.rows(Average, query, [str(month.first), str(month.last)]))
