"""The daily leaderboard. A name of None is a deleted account."""

from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from capsule.rules.standings import places, points_for

_EVERY_ROW = -1
_NAME = "(SELECT name FROM players WHERE id = player_id)"


class Standing(NamedTuple):
    place: int
    player_id: int
    name: str | None
    score: int
    round: int
    finished: bool

    @property
    def points(self) -> int:
        return points_for(self.place, self.score)


class Mention(NamedTuple):
    player_id: int
    name: str | None
    figure: int


class Boards:
    def __init__(self, db: Database) -> None:
        self._db = db

    def first_day(self, today: date) -> date:
        (day,) = self._db.execute("SELECT min(day) FROM games").fetchone()
        return min(date.fromisoformat(day), today) if day else today

    def players(self, day: date, above: int = -1) -> int:
        """How many are on a day's board, or how many of them beat a score."""
        query = "SELECT total(games) FROM score_counts WHERE day = ? AND score > ?"
        return int(self._db.execute(query, [str(day), above]).fetchone()[0])

    def standings(self, day: date, skip: int = 0, most: int = _EVERY_ROW) -> tuple[Standing, ...]:
        rows = self._db.execute(
            f"""SELECT player_id, {_NAME}, score, round, finished FROM games
            WHERE day = ? AND hidden = 0 ORDER BY score DESC, player_id LIMIT ?, ?""",
            [str(day), skip, most],
        ).fetchall()
        first_place = self.players(day, above=rows[0][2]) + 1 if skip and rows else 1
        ranks = places([row[2] for row in rows], skip, first_place)
        return tuple(map(Standing, ranks, *zip(*rows, strict=True)))

    def standing(self, day: date, player_id: int) -> Standing | None:
        row = self._db.execute(
            """SELECT player_id, name, score, round, finished FROM games
            JOIN players ON id = player_id WHERE player_id = ? AND day = ? AND hidden = 0""",
            [player_id, str(day)],
        ).fetchone()
        if row is None:
            return None
        return Standing(self.players(day, above=row[2]) + 1, *row)

    def best_rival(self, day: date, player_id: int) -> Mention | None:
        return self._top(day, "score", "AND score > 0 AND player_id != ?", "score DESC", player_id)

    def sharpest(self, day: date) -> Mention | None:
        return self._top(day, "decisions", "AND finished", "decisions DESC, score DESC")

    def wildest_luck(self, day: date) -> Mention | None:
        return self._top(day, "luck", "AND finished", "abs(luck) DESC")

    def _top(self, day: date, figure: str, among: str, order: str, *values: int) -> Mention | None:
        row = self._db.execute(
            f"""SELECT player_id, {_NAME}, {figure}
            FROM games WHERE day = ? AND hidden = 0 {among} ORDER BY {order} LIMIT 1""",
            [str(day), *values],
        ).fetchone()
        return Mention._make(row) if row else None
