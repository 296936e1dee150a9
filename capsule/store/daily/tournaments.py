"""Medals and champions."""

from datetime import date
from typing import Any, NamedTuple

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
            JOIN players ON id = player_id WHERE day BETWEEN ? AND ?
            ORDER BY day, place, player_id"""
        return self._db.rows(_medal, query, [str(first), str(last)])

    def champions(self, through: Month) -> list[Champion]:
        """Newest first."""
        query = """SELECT month, player_id, name, points FROM champions
            JOIN players ON id = player_id WHERE month <= ? ORDER BY month DESC, player_id"""
        return self._db.rows(_champion, query, [str(through)])
