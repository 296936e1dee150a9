"""Keeps the `podiums` and `champions` tables in step with the games.

They are rewritten in the transaction that changes a score, open days included. So no job has
to close a day: readers leave out what the clock says is not final yet.
"""

from datetime import date

from sqlite_utils import Database

from capsule.rules.days import Month
from capsule.rules.standings import PODIUM_POINTS, places, points_for


class Podiums:
    def __init__(self, db: Database) -> None:
        self._db = db

    def follow(self, day: date, score: int) -> None:
        """A game with this score has just risen to it, or joined or left the board."""
        if score <= 0 or score < self._lowest_medal_score(day):
            return
        self._db.execute("DELETE FROM podiums WHERE day = ?", [str(day)])
        self._db.conn.executemany("INSERT INTO podiums VALUES (?, ?, ?, ?, ?)", self.due(day))
        month = Month.of(day)
        self._db.execute("DELETE FROM champions WHERE month = ?", [str(month)])
        self._db.conn.executemany("INSERT INTO champions VALUES (?, ?, ?)", self.leading(month))

    def _lowest_medal_score(self, day: date) -> int:
        row = self._db.execute(
            "SELECT score FROM games WHERE day = ? AND hidden = 0 ORDER BY score DESC LIMIT ?, 1",
            [str(day), len(PODIUM_POINTS) - 1],
        ).fetchone()
        return max(row[0], 1) if row else 1

    def due(self, day: date) -> list[tuple[str, int, int, int, int]]:
        """The rows that `podiums` should hold for a day."""
        games = self._db.execute(
            """SELECT player_id, score FROM games WHERE day = ? AND hidden = 0 AND score >= ?
            ORDER BY score DESC, player_id""",
            [str(day), self._lowest_medal_score(day)],
        ).fetchall()
        return [
            (str(day), place, player_id, score, points_for(place, score))
            for place, (player_id, score) in zip(
                places(score for _, score in games), games, strict=True
            )
        ]

    def leading(self, month: Month) -> list[tuple[str, int, int]]:
        """The rows that `champions` should hold for a month."""
        totals = self._db.execute(
            "SELECT player_id, sum(points) FROM podiums WHERE day BETWEEN ? AND ? GROUP BY 1",
            [str(month.first), str(month.last)],
        ).fetchall()
        most = max((points for _, points in totals), default=0)
        return [(str(month), player_id, most) for player_id, points in totals if points == most]
