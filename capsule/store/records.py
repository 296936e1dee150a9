"""One player's record, and the all-time records."""

from datetime import date
from typing import Literal, NamedTuple

from sqlite_utils import Database

from capsule.rules.days import Moment
from capsule.store.boards import Mention


class Career(NamedTuple):
    games: int
    best: int
    average: int
    streak: int
    longest_streak: int
    medals: list[int]
    titles: list[str]


class Result(NamedTuple):
    day: str
    score: int
    round: int
    finished: bool
    medal: int | None


class HighScore(NamedTuple):
    player_id: int
    name: str | None
    score: int
    day: str


class Records:
    def __init__(self, db: Database) -> None:
        self._db = db

    def career(self, player_id: int, moment: Moment) -> Career:
        # A game still in play would drag the average down.
        games, best, average = self._db.execute(
            """SELECT count(*), max(score), avg(score) FILTER (WHERE finished OR day <= ?)
            FROM games WHERE player_id = ?""",
            [str(moment.last_final), player_id],
        ).fetchone()
        (longest,) = self._db.execute(
            "SELECT longest_streak FROM players WHERE id = ?", [player_id]
        ).fetchone()
        medals = dict(
            self._db.execute(
                "SELECT place, count(*) FROM podiums WHERE player_id = ? AND +day <= ? GROUP BY 1",
                [player_id, str(moment.last_final)],
            )
        )
        titles = self._db.execute(
            "SELECT month FROM champions WHERE month <= ? AND player_id = ? ORDER BY month",
            [str(moment.last_final_month), player_id],
        )
        return Career(
            games,
            best or 0,
            round(average or 0),
            self.streak(player_id, moment),
            longest,
            [medals.get(place, 0) for place in (1, 2, 3)],
            [month for (month,) in titles],
        )

    def streak(self, player_id: int, moment: Moment) -> int:
        """A streak lasts until a day becomes final without a finished game."""
        row = self._db.execute(
            """SELECT streak FROM games WHERE player_id = ? AND day >= ? AND finished
            ORDER BY day DESC LIMIT 1""",
            [player_id, str(moment.last_final)],
        ).fetchone()
        return int(row[0]) if row else 0

    def best_before(self, player_id: int, day: date) -> int | None:
        query = "SELECT max(score) FROM games WHERE player_id = ? AND day < ?"
        best: int | None = self._db.execute(query, [player_id, str(day)]).fetchone()[0]
        return best

    def history(self, player_id: int, skip: int, most: int) -> list[Result]:
        """Newest first."""
        rows = self._db.execute(
            """SELECT day, score, round, finished,
                (SELECT place FROM podiums WHERE player_id = :id AND podiums.day = games.day)
            FROM games WHERE player_id = :id ORDER BY day DESC LIMIT :skip, :most""",
            {"id": player_id, "skip": skip, "most": most},
        )
        return list(map(Result._make, rows))

    def decisions_by_month(self, player_id: int, since: date) -> list[tuple[str, int]]:
        rows = self._db.execute(
            """SELECT substr(day, 1, 7), avg(decisions) FROM games
            WHERE player_id = ? AND day >= ? AND finished GROUP BY 1""",
            [player_id, str(since)],
        )
        return [(month, round(average)) for month, average in rows]

    def high_scores(self, most: int) -> list[HighScore]:
        rows = self._db.execute(
            """SELECT player_id, (SELECT name FROM players WHERE id = player_id), score, day
            FROM games WHERE hidden = 0 AND finished ORDER BY score DESC, day LIMIT ?""",
            [most],
        )
        return list(map(HighScore._make, rows))

    def leaders(
        self, column: Literal["finished_games", "longest_streak"], most: int
    ) -> list[Mention]:
        rows = self._db.execute(
            f"""SELECT id, name, {column} FROM players WHERE banned = 0 AND {column} > 0
            ORDER BY {column} DESC, id LIMIT ?""",
            [most],
        )
        return list(map(Mention._make, rows))

    def most_wins(self, last_final: date, most: int) -> list[Mention]:
        rows = self._db.execute(
            """SELECT player_id, name, wins FROM (
                SELECT player_id, count(*) AS wins FROM podiums WHERE place = 1 AND +day <= ?
                GROUP BY player_id ORDER BY wins DESC, player_id LIMIT ?
            ) JOIN players ON id = player_id ORDER BY wins DESC, player_id""",
            [str(last_final), most],
        )
        return list(map(Mention._make, rows))
