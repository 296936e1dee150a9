"""The daily leaderboard and the monthly tournament. A name of None is a deleted account."""

from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from capsule.rules.days import Month
from capsule.rules.standings import places, points_for

_EVERY_ROW = -1


class Standing(NamedTuple):
    place: int
    player_id: int
    name: str | None
    score: int
    round: int
    finished: bool
    points: int


class Medal(NamedTuple):
    day: str
    place: int
    player_id: int
    name: str | None
    score: int


class Contender(NamedTuple):
    place: int
    player_id: int
    name: str | None
    points: int
    firsts: int
    seconds: int
    thirds: int
    provisional: int


class Champion(NamedTuple):
    month: str
    player_id: int
    name: str | None
    points: int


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

    def standings(self, day: date, skip: int = 0, most: int = _EVERY_ROW) -> list[Standing]:
        rows = self._db.execute(
            """SELECT player_id, name, score, round, finished FROM (
                SELECT player_id, score, round, finished FROM games WHERE day = ? AND hidden = 0
                ORDER BY score DESC, player_id LIMIT ?, ?
            ) JOIN players ON id = player_id ORDER BY score DESC, player_id""",
            [str(day), skip, most],
        ).fetchall()
        first_place = self.players(day, above=rows[0][2]) + 1 if skip and rows else 1
        ranks = places([row[2] for row in rows], skip, first_place)
        return [
            Standing._make((place, *row, points_for(place, row[2])))
            for place, row in zip(ranks, rows, strict=True)
        ]

    def standing(self, day: date, player_id: int) -> Standing | None:
        row = self._db.execute(
            """SELECT player_id, name, score, round, finished FROM games
            JOIN players ON id = player_id WHERE player_id = ? AND day = ? AND hidden = 0""",
            [player_id, str(day)],
        ).fetchone()
        if row is None:
            return None
        place = self.players(day, above=row[2]) + 1
        return Standing._make((place, *row, points_for(place, row[2])))

    def best_rival(self, day: date, player_id: int) -> Mention | None:
        return self._top(day, "score", "AND score > 0 AND player_id != ?", "score DESC", player_id)

    def sharpest(self, day: date) -> Mention | None:
        return self._top(day, "decisions", "AND finished", "decisions DESC, score DESC")

    def wildest_luck(self, day: date) -> Mention | None:
        return self._top(day, "luck", "AND finished", "abs(luck) DESC")

    def _top(self, day: date, figure: str, among: str, order: str, *values: int) -> Mention | None:
        row = self._db.execute(
            f"""SELECT player_id, (SELECT name FROM players WHERE id = player_id), {figure}
            FROM games WHERE day = ? AND hidden = 0 {among} ORDER BY {order} LIMIT 1""",
            [str(day), *values],
        ).fetchone()
        return Mention._make(row) if row else None

    def medals(self, first: date, last: date) -> list[Medal]:
        """Podiums from the first day to the last, each from the top."""
        rows = self._db.execute(
            """SELECT day, place, player_id, name, score FROM podiums
            JOIN players ON id = player_id WHERE day BETWEEN ? AND ?
            ORDER BY day, place, player_id""",
            [str(first), str(last)],
        )
        return list(map(Medal._make, rows))

    def tournament(self, month: Month, last_final: date) -> list[Contender]:
        rows = self._db.execute(
            """SELECT player_id, name, won, firsts, seconds, thirds, pending FROM (
                SELECT player_id,
                    sum(points * (day <= :final)) AS won,
                    sum(place = 1 AND day <= :final) AS firsts,
                    sum(place = 2 AND day <= :final) AS seconds,
                    sum(place = 3 AND day <= :final) AS thirds,
                    sum(points * (day > :final)) AS pending
                FROM podiums WHERE day BETWEEN :first AND :last GROUP BY +player_id
            ) JOIN players ON id = player_id ORDER BY won DESC, pending DESC, player_id""",
            {"first": str(month.first), "last": str(month.last), "final": str(last_final)},
        ).fetchall()
        ranks = places([row[2] for row in rows])
        return [Contender._make((place, *row)) for place, row in zip(ranks, rows, strict=True)]

    def champions(self, through: Month) -> list[Champion]:
        """Newest first."""
        rows = self._db.execute(
            """SELECT month, player_id, name, points FROM champions JOIN players ON id = player_id
            WHERE month <= ? ORDER BY month DESC, player_id DESC""",
            [str(through)],
        )
        return list(map(Champion._make, rows))
