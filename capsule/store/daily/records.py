"""One player's record, and the all-time records."""

from datetime import date
from typing import Literal, NamedTuple

from capsule.rules.days import DAY, Moment, Month
from capsule.rules.streaks import NO_STREAK, Streak
from capsule.store.daily.days import Days
from capsule.store.daily.leaderboards import NAME
from capsule.store.database import Database


class Career(NamedTuple):
    games: int
    best: int | None
    average: float | None
    longest_streak: int
    gold: int
    silver: int
    bronze: int


class Result(NamedTuple):
    day: str
    score: int
    round: int
    finished: bool
    medal: int | None


class Placing(NamedTuple):
    day: str
    score: int
    place: int
    players: int
    points: int | None


class Quality(NamedTuple):
    month: str
    decisions: float


class Holder(NamedTuple):
    player_id: int
    name: str | None
    figure: int
    day: str | None = None


class Honours(NamedTuple):
    """The first few holders of a record, and how many more equal the last of them."""

    holders: list[Holder]
    also_tied: int


class Records:
    def __init__(self, db: Database, days: Days) -> None:
        self._db = db
        self._days = days

    def career(self, player_id: int, moment: Moment) -> Career:
        # A game still in play would drag the average down.
        (career,) = self._db.rows(
            Career,
            """SELECT * FROM (
                SELECT count(*) AS games, max(score) AS best,
                    avg(score) FILTER (WHERE finished OR day <= :final) AS average
                FROM games WHERE player_id = :id AND NOT hidden
            ), (SELECT longest_streak FROM players WHERE id = :id), (
                SELECT count(*) FILTER (WHERE place = 1) AS gold,
                    count(*) FILTER (WHERE place = 2) AS silver,
                    count(*) FILTER (WHERE place = 3) AS bronze
                FROM podiums WHERE player_id = :id AND +day <= :final
            )""",
            {"id": player_id, "final": str(moment.last_final)},
        )
        return career

    def titles(self, player_id: int, through: Month) -> list[str]:
        query = "SELECT month FROM champions WHERE month <= ? AND player_id = ? ORDER BY month"
        return self._db.column(query, [str(through), player_id])

    def streak_before(self, player_id: int, day: date) -> Streak:
        row = self._db.execute(
            """SELECT day, coalesce(streak, 0) FROM games WHERE player_id = ? AND day < ?
            AND finished AND NOT void ORDER BY day DESC LIMIT 1""",
            [player_id, str(day)],
        ).fetchone()
        return Streak(date.fromisoformat(row[0]), row[1]) if row else NO_STREAK

    def streak(self, player_id: int, moment: Moment) -> int:
        """A streak lasts until a day becomes final without a finished game."""
        latest = self.streak_before(player_id, moment.today + DAY)
        return (
            latest.length
            if latest.lasts_through(moment.last_final, self._days.excused(player_id))
            else 0
        )

    def best_before(self, player_id: int, day: date) -> int | None:
        query = "SELECT max(score) FROM games WHERE player_id = ? AND day < ? AND NOT hidden"
        best: int | None = self._db.value(query, [player_id, str(day)])
        return best

    def history(self, player_id: int, skip: int, most: int) -> list[Result]:
        """Newest first."""
        query = """SELECT day, score, round, finished,
                (SELECT place FROM podiums WHERE player_id = :id AND day = games.day) AS medal
            FROM games WHERE player_id = :id AND NOT hidden ORDER BY day DESC LIMIT :skip, :most"""
        return self._db.rows(Result, query, {"id": player_id, "skip": skip, "most": most})

    def placings(self, player_id: int, first: date, last: date) -> list[Placing]:
        """Newest first."""
        games = "SELECT coalesce(sum(games), 0) FROM score_counts WHERE day = mine.day"
        query = f"""SELECT day, score, ({games} AND score > mine.score) + 1 AS place,
                ({games}) AS players,
                (SELECT points FROM podiums WHERE day = mine.day AND player_id = :id) AS points
            FROM games AS mine WHERE player_id = :id AND day BETWEEN :first AND :last
            AND NOT hidden ORDER BY day DESC"""
        values = {"id": player_id, "first": str(first), "last": str(last)}
        return self._db.rows(Placing, query, values)

    def decisions_by_month(self, player_id: int, since: date) -> list[Quality]:
        query = """SELECT substr(day, 1, 7) AS month, avg(decisions) AS decisions FROM games
            WHERE player_id = ? AND day >= ? AND finished AND NOT hidden GROUP BY month"""
        return self._db.rows(Quality, query, [player_id, str(since)])

    def high_scores(self, today: date, most: int) -> Honours:
        games = """SELECT player_id, score AS figure, day FROM games
            WHERE hidden = 0 AND finished AND +day <= ?"""
        return self._honours(games, "day", most, str(today))

    def leaders(self, column: Literal["finished_games", "longest_streak"], most: int) -> Honours:
        players = f"""SELECT id AS player_id, {column} AS figure FROM players
            WHERE banned = 0 AND {column} > 0"""
        return self._honours(players, "player_id", most)

    def most_wins(self, last_final: date, most: int) -> Honours:
        wins = """SELECT player_id, count(*) AS figure FROM podiums WHERE place = 1 AND +day <= ?
            GROUP BY player_id"""
        return self._honours(wins, "player_id", most, str(last_final))

    def _honours(self, source: str, then_by: str, most: int, *values: str) -> Honours:
        best = f"SELECT * FROM ({source}) ORDER BY figure DESC, {then_by} LIMIT ?"
        query = f"SELECT *, {NAME} FROM ({best}) ORDER BY figure DESC, {then_by}"
        holders = self._db.rows(Holder, query, [*values, most])
        if len(holders) < most:
            return Honours(holders, 0)
        query = f"SELECT count(*) FROM ({source}) WHERE figure >= ?"
        return Honours(holders, self._db.value(query, [*values, holders[-1].figure]) - most)
