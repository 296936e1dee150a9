"""One player's record, and the all-time records."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple

from capsule.rules.days import Month
from capsule.rules.standings.leaderboard import Leaderboard, Standing, points_for
from capsule.store.daily.attendance import Attendances
from capsule.store.daily.tournaments import Tournaments
from capsule.store.database import Database, average


class Career(NamedTuple):
    games: int
    best: int | None
    average: int | None


class Trophies(NamedTuple):
    medals: list[int]  # how many of gold, silver and bronze
    titles: list[Month]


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
    sharpness: int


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
    def __init__(self, db: Database, attendances: Attendances, tournaments: Tournaments) -> None:
        self._db = db
        self._attendances = attendances
        self._tournaments = tournaments

    def career(self, player_id: int, before: date = date.max) -> Career:
        # A game still in play would drag the average down.
        settled = "day_counts AND (finished OR day <= (SELECT final_through FROM capsule))"
        query = f"""SELECT count(*) AS games, max(score) AS best, {average("score", settled)}
            AS average FROM counted_games WHERE player_id = ? AND day < ?"""
        (career,) = self._db.rows(Career, query, [player_id, str(before)])
        return career

    def is_first_game(self, player_id: int, day: date) -> bool:
        """A game that was left unfinished does not count as an earlier one."""
        query = "SELECT 1 FROM counted_games WHERE player_id = ? AND day < ? AND finished LIMIT 1"
        return not self._db.value(query, [player_id, str(day)])

    def trophies(self, player_id: int, last_final: date) -> Trophies:
        months = self._tournaments.between(date.min, last_final)
        boards = (board for tournament in months.values() for board in tournament.days.values())
        places = [row.place for row in _medals(boards) if row.player_id == player_id]
        titles = [
            month
            for month, tournament in months.items()
            if month.last <= last_final
            and any(row.player_id == player_id for row in tournament.champions)
        ]
        return Trophies([places.count(place) for place in (1, 2, 3)], titles)

    def medals(self, last_final: date) -> list[Standing]:
        return _medals(self._tournaments.top_threes(date.min, last_final).values())

    def history(self, player_id: int, through: date, most: int, skip: int = 0) -> list[Result]:
        """A player's games and places, newest first."""
        that_day = "SELECT count(*) FROM counted_games WHERE day = mine.day"
        query = f"""SELECT day, score, round, finished, day_counts, ({that_day}) AS players,
                ({that_day} AND score > mine.score) + 1 AS place
            FROM counted_games AS mine WHERE player_id = ? AND day <= ?
            ORDER BY day DESC LIMIT ? OFFSET ?"""
        return self._db.rows(_result, query, [player_id, str(through), most, skip])

    def sharpness_by_month(self, player_id: int, since: date) -> list[Quality]:
        query = f"""SELECT substr(day, 1, 7) AS month, {average("sharpness")} AS sharpness
            FROM counted_games WHERE player_id = ? AND day >= ? AND finished AND day_counts
            GROUP BY month"""
        return self._db.rows(Quality, query, [player_id, str(since)])

    def high_scores(self, most: int) -> Honours:
        finished = "FROM counted_games WHERE finished"
        query = f"""SELECT player_id, name, score AS figure, day {finished} AND score >= coalesce(
                (SELECT score {finished} ORDER BY score DESC LIMIT 1 OFFSET ?), 0
            ) ORDER BY score DESC, day, player_id"""
        return _honours(self._db.rows(Holder, query, [most - 1]), most)

    def most_wins(self, last_final: date, most: int) -> Honours:
        wins = Counter(
            (row.player_id, row.name) for row in self.medals(last_final) if row.place == 1
        )
        return _honours([Holder(*player, wins[player]) for player in sorted(wins)], most)

    def streaks_and_games(self, most: int) -> tuple[Honours, Honours]:
        """The longest streaks, and the most games finished."""
        names = dict(self._db.execute("SELECT id, name FROM accounts"))
        everyone = self._attendances.everyone().items()
        return (
            _honours([Holder(id, names[id], each.longest_streak) for id, each in everyone], most),
            _honours([Holder(id, names[id], each.games) for id, each in everyone], most),
        )


def _medals(boards: Iterable[Leaderboard]) -> list[Standing]:
    return [row for board in boards for row in board.medallists]


def _result(day: str, day_counts: bool, **columns: Any) -> Result:
    points = points_for(columns["place"], columns["score"]) if day_counts else 0
    return Result(date.fromisoformat(day), points=points, **columns)


def _honours(holders: Sequence[Holder], most: int) -> Honours:
    best = sorted(holders, key=lambda holder: -holder.figure)
    return Honours(best[:most], sum(each.figure == best[most - 1].figure for each in best[most:]))
