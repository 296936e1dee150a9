"""A day's standings."""

from datetime import date
from typing import NamedTuple

from capsule.rules.goals import Field
from capsule.rules.standings import Entry, Leaderboard
from capsule.store.database import Database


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

    def field(self, day: date, player_id: int, score: int) -> Field:
        rivals = "FROM counted_games WHERE day = :day AND player_id != :id"
        next_up = f"{rivals} AND score >= max(:score, 1) ORDER BY score LIMIT 1"
        (field,) = self._db.rows(
            Field,
            f"""SELECT
                coalesce((SELECT score {rivals} ORDER BY score DESC LIMIT 1), 0) AS first,
                coalesce((SELECT score {rivals} ORDER BY score DESC LIMIT 2, 1), 0) AS third,
                coalesce((SELECT score {next_up}), 0) AS next_up,
                (SELECT name {next_up}) AS next_name,
                (SELECT coalesce(max(score), 0) FROM counted_games
                    WHERE player_id = :id AND day < :day) AS own_best""",
            {"day": str(day), "id": player_id, "score": score},
        )
        return field

    def sharpest(self, day: date) -> Mention | None:
        return self._best(day, "sharpness", "sharpness DESC, score DESC")

    def wildest_luck(self, day: date) -> Mention | None:
        return self._best(day, "luck", "abs(luck) DESC")

    def _best(self, day: date, figure: str, order: str) -> Mention | None:
        query = f"""SELECT player_id, name, {figure} AS figure FROM counted_games
            WHERE day = ? AND finished ORDER BY {order}, player_id LIMIT 1"""
        return self._db.row(Mention, query, [str(day)])
