"""A day's standings."""

from datetime import date
from typing import NamedTuple

from capsule.rules.goals import Field
from capsule.rules.standings import Entry, Leaderboard
from capsule.store.database import Database

_RIVALS = "FROM counted_games WHERE day = ? AND player_id != ?"


class Mention(NamedTuple):
    player_id: int
    name: str | None
    figure: int


class Leaderboards:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, day: date) -> Leaderboard:
        entries = self._db.select(Entry, "counted_games WHERE day = ?", [str(day)])
        return Leaderboard.ranking(entries)

    def field(self, day: date, player_id: int) -> Field:
        rivals = f"SELECT score {_RIVALS} ORDER BY score DESC"
        scores = self._db.column(rivals, [str(day), player_id])
        return Field(scores, self.best_before(day, player_id))

    def best_before(self, day: date, player_id: int) -> int | None:
        """None until the player has finished a game."""
        query = """SELECT CASE WHEN max(finished) THEN max(score) END FROM counted_games
            WHERE day < ? AND player_id = ?"""
        best: int | None = self._db.value(query, [str(day), player_id])
        return best

    def rival_with(self, day: date, player_id: int, score: int) -> str | None:
        query = f"SELECT name {_RIVALS} AND score = ? LIMIT 1"
        name: str | None = self._db.value(query, [str(day), player_id, score])
        return name

    def sharpest(self, day: date) -> Mention | None:
        return self._best(day, "sharpness", "sharpness DESC, score DESC")

    def wildest_luck(self, day: date) -> Mention | None:
        return self._best(day, "luck", "abs(luck) DESC")

    def _best(self, day: date, figure: str, order: str) -> Mention | None:
        query = f"""SELECT player_id, name, {figure} AS figure FROM counted_games
            WHERE day = ? AND finished ORDER BY {order}, player_id LIMIT 1"""
        return self._db.row(Mention, query, [str(day)])
