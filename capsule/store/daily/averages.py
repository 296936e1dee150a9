"""A month's average scores, over its final days."""

from typing import NamedTuple

from capsule.rules.days import Month
from capsule.rules.standings import GAMES_TO_QUALIFY, places
from capsule.store.daily.leaderboards import NAME, Mention
from capsule.store.database import Database

_EVERY_ROW = -1
_ROWS = f"""SELECT qualified, player_id, {NAME}, games, average, decisions FROM averages
    WHERE month = ?"""


class Average(NamedTuple):
    place: int | None  # None while still qualifying
    player_id: int
    name: str | None
    games: int
    average: int
    decisions: int | None  # None with no finished game


class Averages:
    def __init__(self, db: Database) -> None:
        self._db = db

    def players(self, month: Month) -> int:
        return int(self._db.value("SELECT count(*) FROM averages WHERE month = ?", [str(month)]))

    def standings(self, month: Month, skip: int = 0, most: int = _EVERY_ROW) -> list[Average]:
        query = f"{_ROWS} ORDER BY qualified DESC, average DESC, player_id LIMIT ?, ?"
        return self._ranked(month, query, [skip, most], skip)

    def standing(self, month: Month, player_id: int) -> Average | None:
        return next(iter(self._ranked(month, f"{_ROWS} AND player_id = ?", [player_id], 0)), None)

    def _ranked(self, month: Month, query: str, values: list[int], skip: int) -> list[Average]:
        rows = list(self._db.query(query, [str(month), *values]))
        better = "SELECT count(*) FROM averages WHERE month = ? AND qualified = 1 AND average > ?"
        first = self._db.value(better, [str(month), rows[0]["average"]]) + 1 if rows else 1
        found = places([row["average"] for row in rows], skip, first)
        return [
            Average(place if row.pop("qualified") else None, **row)
            for place, row in zip(found, rows, strict=True)
        ]

    def sharpest(self, month: Month) -> Mention | None:
        query = f"""SELECT player_id, {NAME}, sharpness AS figure FROM averages
            WHERE month = ? AND finished >= ? ORDER BY sharpness DESC, average DESC LIMIT 1"""
        return self._db.row(Mention, query, [str(month), GAMES_TO_QUALIFY])
