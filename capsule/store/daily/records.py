"""One player's record, and the all-time records."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from capsule.rules.days import Month
from capsule.rules.standings import points_for
from capsule.store.daily.attendance import Attendances
from capsule.store.database import Database


class Career(NamedTuple):
    games: int
    best: int | None
    average: float | None
    gold: int
    silver: int
    bronze: int


class Result(NamedTuple):
    day: date
    score: int
    round: int
    finished: bool
    place: int
    players: int
    points: int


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
    def __init__(self, db: Database, attendances: Attendances) -> None:
        self._db = db
        self._attendances = attendances

    def career(self, player_id: int, last_final: date) -> Career:
        # A game still in play would drag the average down.
        (career,) = self._db.rows(
            Career,
            """SELECT * FROM (
                SELECT count(*) AS games, max(score) AS best,
                    avg(score) FILTER (WHERE day_counts AND (finished OR day <= :final)) AS average
                FROM counted_games WHERE player_id = :id
            ), (
                SELECT count(*) FILTER (WHERE place = 1) AS gold,
                    count(*) FILTER (WHERE place = 2) AS silver,
                    count(*) FILTER (WHERE place = 3) AS bronze
                FROM podiums WHERE player_id = :id AND day <= :final
            )""",
            {"id": player_id, "final": str(last_final)},
        )
        return career

    def titles(self, player_id: int, through: Month) -> list[str]:
        query = "SELECT month FROM champions WHERE month <= ? AND player_id = ? ORDER BY month"
        return self._db.column(query, [str(through), player_id])

    def history(self, player_id: int, through: date, most: int, skip: int = 0) -> list[Result]:
        """A player's games and places, newest first."""
        that_day = "SELECT count(*) FROM counted_games WHERE day = mine.day"
        query = f"""SELECT day, score, round, finished, day_counts, ({that_day}) AS players,
                ({that_day} AND score > mine.score) + 1 AS place
            FROM counted_games AS mine WHERE player_id = ? AND day <= ?
            ORDER BY day DESC LIMIT ? OFFSET ?"""
        return self._db.rows(_result, query, [player_id, str(through), most, skip])

    def decisions_by_month(self, player_id: int, since: date) -> list[Quality]:
        query = """SELECT substr(day, 1, 7) AS month, avg(decisions) AS decisions FROM counted_games
            WHERE player_id = ? AND day >= ? AND finished AND day_counts GROUP BY month"""
        return self._db.rows(Quality, query, [player_id, str(since)])

    def high_scores(self, most: int) -> Honours:
        finished = "FROM counted_games WHERE finished"
        query = f"""SELECT player_id, name, score AS figure, day {finished} AND score >= coalesce(
                (SELECT score {finished} ORDER BY score DESC LIMIT 1 OFFSET ?), 0
            ) ORDER BY score DESC, day, player_id"""
        return _honours(self._db.rows(Holder, query, [most - 1]), most)

    def most_wins(self, last_final: date, most: int) -> Honours:
        query = """SELECT player_id, name, count(*) AS figure FROM podiums
            JOIN accounts ON id = player_id WHERE place = 1 AND day <= ? GROUP BY player_id"""
        return _honours(self._db.rows(Holder, query, [str(last_final)]), most)

    def streaks_and_games(self, most: int) -> tuple[Honours, Honours]:
        """The longest streaks, and the most games finished."""
        names = dict(self._db.execute("SELECT id, name FROM accounts"))
        everyone = self._attendances.everyone().items()
        return (
            _honours([Holder(id, names[id], each.longest_streak) for id, each in everyone], most),
            _honours([Holder(id, names[id], each.games) for id, each in everyone], most),
        )


def _result(day: str, day_counts: bool, **columns: Any) -> Result:
    points = points_for(columns["place"], columns["score"]) if day_counts else 0
    return Result(date.fromisoformat(day), points=points, **columns)


def _honours(holders: Sequence[Holder], most: int) -> Honours:
    best = sorted(holders, key=lambda holder: -holder.figure)
    return Honours(best[:most], sum(each.figure == best[most - 1].figure for each in best[most:]))
