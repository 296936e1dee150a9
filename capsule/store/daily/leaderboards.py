"""A day's standings."""

from datetime import date
from typing import NamedTuple

from capsule.rules.goals import Field
from capsule.rules.standings import PODIUM_POINTS, Entry, Standing, ranked
from capsule.store.daily.days import Days
from capsule.store.database import Database

_EVERY_ROW = -1
# A subquery, so that only the rows that are shown look a name up.
NAME = "(SELECT name FROM players WHERE id = player_id) AS name"
_ENTRIES = f"""SELECT player_id, {NAME}, score, round, finished FROM games
    WHERE day = ? AND hidden = 0"""
_BEST_FIRST = "ORDER BY score DESC, player_id"


class Mention(NamedTuple):
    player_id: int
    name: str | None
    figure: int


class Leaderboards:
    def __init__(self, db: Database, days: Days) -> None:
        self._db = db
        self._days = days

    def players(self, day: date, above: int = -1) -> int:
        """How many are on a day's leaderboard, or how many of them beat a score."""
        query = "SELECT total(games) FROM score_counts WHERE day = ? AND score > ?"
        return int(self._db.value(query, [str(day), above]))

    def standings(self, day: date, skip: int = 0, most: int = _EVERY_ROW) -> list[Standing]:
        query = f"{_ENTRIES} {_BEST_FIRST} LIMIT ?, ?"
        return self._ranked(day, self._db.rows(Entry, query, [str(day), skip, most]), skip)

    def standing(self, day: date, player_id: int) -> Standing | None:
        entries = self._db.rows(Entry, f"{_ENTRIES} AND player_id = ?", [str(day), player_id])
        return next(iter(self._ranked(day, entries)), None)

    def _ranked(self, day: date, entries: list[Entry], skip: int = 0) -> list[Standing]:
        first_place = self.players(day, above=entries[0].score) + 1 if entries else 1
        return ranked(entries, self._days.is_void(day), skip, first_place)

    def top(self, day: date) -> list[Standing]:
        """The first three places, with everyone who shares one."""
        values = [str(day), self.lowest_medal_score(day)]
        entries = self._db.rows(Entry, f"{_ENTRIES} AND score >= ? {_BEST_FIRST}", values)
        return ranked(entries, self._days.is_void(day))

    def lowest_medal_score(self, day: date) -> int:
        query = (
            "SELECT score FROM games WHERE day = ? AND hidden = 0 ORDER BY score DESC LIMIT ?, 1"
        )
        return int(self._db.value(query, [str(day), len(PODIUM_POINTS) - 1]) or 0)

    def voided(self, day: date) -> list[int]:
        """The players whose games of the day the operator has voided."""
        query = "SELECT player_id FROM games WHERE day = ? AND hidden = 1 AND void"
        return self._db.column(query, [str(day)])

    def winners(self, day: date) -> list[Standing]:
        return [row for row in self.top(day) if row.place == 1 and row.points]

    def field(self, day: date, player_id: int, score: int) -> Field:
        rivals = "FROM games WHERE day = :day AND hidden = 0 AND player_id != :id"
        next_up = f"{rivals} AND score >= max(:score, 1) ORDER BY score LIMIT 1"
        row = self._db.execute(
            f"""SELECT
                coalesce((SELECT score {rivals} ORDER BY score DESC LIMIT 1), 0),
                coalesce((SELECT score {rivals} ORDER BY score DESC LIMIT 2, 1), 0),
                coalesce((SELECT score {next_up}), 0),
                (SELECT {NAME} {next_up}),
                (SELECT coalesce(max(score), 0) FROM games
                    WHERE player_id = :id AND day < :day AND NOT hidden)""",
            {"day": str(day), "id": player_id, "score": score},
        ).fetchone()
        return Field(*row)

    def sharpest(self, day: date) -> Mention | None:
        return self._best(day, "decisions + gambled", "decisions + gambled DESC, score DESC")

    def wildest_luck(self, day: date) -> Mention | None:
        return self._best(day, "luck", "abs(luck) DESC")

    def _best(self, day: date, figure: str, order: str) -> Mention | None:
        query = f"""SELECT player_id, {NAME}, {figure} AS figure FROM games
            WHERE day = ? AND hidden = 0 AND finished ORDER BY {order} LIMIT 1"""
        return self._db.row(Mention, query, [str(day)])
