"""What every figure that summarises the games should be.

Playing, moderating, `farkle check` and its repair all go through here, so they cannot disagree.
"""

import time
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from itertools import islice

from capsule.rules import standings
from capsule.rules.days import Month
from capsule.rules.names import look, name_key
from capsule.rules.streaks import streaks
from capsule.store.daily.days import Days
from capsule.store.daily.leaderboards import Leaderboards
from capsule.store.daily.records import Records
from capsule.store.database import Database
from capsule.store.figures import Figures

_FIGURES_AT_A_TIME = 20
# Longer than SQLite sleeps between its first tries for a lock.
_PAUSE_SECONDS = 0.03


class Summaries:
    def __init__(
        self, db: Database, days: Days, leaderboards: Leaderboards, records: Records
    ) -> None:
        self._db = db
        self._days = days
        self._leaderboards = leaderboards
        self._records = records

    def mend(self, figures: Iterable[Figures]) -> None:
        with self._db.writing():
            for each in figures:
                each.mend(self._db)

    def mend_gently(self, figures: Iterator[Figures]) -> None:
        """A few at a time, so that a running server's moves get the lock in between."""
        while True:
            with self._db.writing():
                mended = [each.mend(self._db) for each in islice(figures, _FIGURES_AT_A_TIME)]
            if len(mended) < _FIGURES_AT_A_TIME:
                return
            time.sleep(_PAUSE_SECONDS)

    def everything(self) -> Iterator[Figures]:
        """In an order in which mending them works: each rests only on those before it."""
        for player_id in self._db.column("SELECT id FROM players"):
            yield self.name(player_id)
            yield self.visibility(player_id, date.min, date.max)
            yield from self.of_player(player_id)
        days = self._db.column(
            """SELECT day FROM games UNION SELECT day FROM score_counts
            UNION SELECT day FROM podiums UNION SELECT month || '-01' FROM champions
            UNION SELECT month || '-01' FROM averages"""
        )
        yield from self.of_days(set(map(date.fromisoformat, days)))

    def of_days(self, days: Collection[date]) -> Iterator[Figures]:
        for day in sorted(days):
            yield self.score_counts(day)
            yield self.podium(day)
        for month in sorted(set(map(Month.of, days))):
            yield self.champions(month)
            yield self.averages(month)

    def of_player(self, player_id: int, since: date = date.min) -> Iterator[Figures]:
        yield self.streaks(player_id, since)
        yield self.career(player_id)

    def score_counts(self, day: date) -> Figures:
        due = self._db.query(
            """SELECT day, score, count(*) AS games FROM games WHERE day = ? AND hidden = 0
            GROUP BY score""",
            [str(day)],
        )
        key = ("day", "score")
        return Figures(str(day), "score_counts", key, "day = ? AND games", [str(day)], list(due))

    def podium(self, day: date) -> Figures:
        due = [
            {
                "day": str(day),
                "place": medal.place,
                "player_id": medal.player_id,
                "score": medal.score,
                "points": medal.points,
            }
            for medal in standings.podium(day, self._leaderboards.top(day))
        ]
        return Figures(
            str(day), "podiums", ("day", "place", "player_id"), "day = ?", [str(day)], due
        )

    def champions(self, month: Month) -> Figures:
        due = self._db.query(
            """WITH totals AS (
                SELECT :month AS month, player_id, sum(points) AS points FROM podiums
                WHERE day BETWEEN :first AND :last GROUP BY +player_id
            ) SELECT * FROM totals WHERE points = (SELECT max(points) FROM totals)""",
            {"month": str(month), "first": str(month.first), "last": str(month.last)},
        )
        key = ("month", "player_id")
        return Figures(str(month), "champions", key, "month = ?", [str(month)], list(due))

    def averages(self, month: Month, player_id: int | None = None) -> Figures:
        """Everyone's, or one player's."""
        values = {"month": str(month), "id": player_id, "least": standings.GAMES_TO_QUALIFY}
        whose = " AND player_id = :id" if player_id else ""
        due = self._db.query(
            f"""SELECT :month AS month, player_id, count(*) AS games, sum(finished) AS finished,
                count(*) >= :least AS qualified, round(avg(score)) AS average,
                round(avg(decisions)) AS decisions, round(avg(decisions + gambled)) AS sharpness
            FROM games WHERE day BETWEEN :month || '-01' AND :month || '-31' {whose}
                AND NOT hidden AND day <= (SELECT final_through FROM capsule)
                AND day NOT IN (SELECT day FROM days WHERE void)
            GROUP BY +player_id""",
            values,
        )
        key = ("month", "player_id")
        return Figures(str(month), "averages", key, f"month = :month{whose}", values, list(due))

    def visibility(self, player_id: int, first: date, last: date) -> Figures:
        where, values = "player_id = ? AND day BETWEEN ? AND ?", [player_id, str(first), str(last)]
        due = self._db.query(
            f"""SELECT player_id, day, banned OR void AS hidden FROM games
            JOIN players ON id = player_id WHERE {where}""",
            values,
        )
        key = ("player_id", "day")
        return Figures(f"player {player_id}", "games", key, where, values, list(due))

    def streaks(self, player_id: int, since: date) -> Figures:
        where, values = "player_id = ? AND day >= ?", [player_id, str(since)]
        query = (
            f"SELECT day, finished AND NOT void AS finished FROM games WHERE {where} ORDER BY day"
        )
        games = {date.fromisoformat(g["day"]): g["finished"] for g in self._db.query(query, values)}
        before = self._records.streak_before(player_id, since)
        lengths = streaks(filter(games.get, games), self._days.excused(player_id), before)
        due = [
            {"player_id": player_id, "day": str(day), "streak": lengths.get(day)} for day in games
        ]
        return Figures(f"player {player_id}", "games", ("player_id", "day"), where, values, due)

    def career(self, player_id: int) -> Figures:
        due = self._db.query(
            """SELECT :id AS id, count(*) AS finished_games,
                coalesce(max(streak), 0) AS longest_streak
            FROM games WHERE player_id = :id AND finished AND NOT void""",
            {"id": player_id},
        )
        return Figures(f"player {player_id}", "players", ("id",), "id = ?", [player_id], list(due))

    def name(self, player_id: int) -> Figures:
        name = self._db.value("SELECT name FROM players WHERE id = ?", [player_id])
        due = {"id": player_id, "name_key": name and name_key(name), "look": name and look(name)}
        return Figures(f"player {player_id}", "players", ("id",), "id = ?", [player_id], [due])
