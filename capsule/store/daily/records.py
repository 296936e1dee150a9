"""One player's record, and the all-time records."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from capsule.rules.coach.progress import Rating
from capsule.rules.standings.leaderboard import points_for
from capsule.store.daily.attendance import Attendances
from capsule.store.daily.cabinet import Cabinet
from capsule.store.database import Database, average


class Career(NamedTuple):
    games: int
    best: int | None
    average: int | None


class Result(NamedTuple):
    day: date
    score: int
    round: int
    finished: bool
    place: int
    players: int
    points: int


class MonthsMistakes(NamedTuple):
    month: str
    mistakes: int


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
    def __init__(self, db: Database, attendances: Attendances, cabinet: Cabinet) -> None:
        self._db = db
        self._attendances = attendances
        self._cabinet = cabinet

    def career(self, player_id: int, before: date = date.max) -> Career:
        # A game still in play would drag the average down.
        settled = "day_counts AND (finished OR day <= (SELECT final_through FROM capsule))"
        query = f"""SELECT count(*) AS games, max(score) AS best, {average("score", settled)}
            AS average FROM counted_games WHERE player_id = ? AND day < ?"""
        (career,) = self._db.rows(Career, query, [player_id, str(before)])
        return career

    def beaten_best(self, player_id: int, day: date, score: int) -> int | None:
        """The personal best that a day's score beat, if it did."""
        best = None if self.is_first_game(player_id, day) else self.career(player_id, day).best
        return best if best is not None and score > best else None

    def is_first_game(self, player_id: int, day: date) -> bool:
        """A game that was left unfinished does not count as an earlier one."""
        query = "SELECT 1 FROM counted_games WHERE player_id = ? AND day < ? AND finished LIMIT 1"
        return not self._db.value(query, [player_id, str(day)])

    def history(self, player_id: int, through: date, most: int, skip: int = 0) -> list[Result]:
        """A player's games and places, newest first."""
        that_day = "SELECT count(*) FROM counted_games WHERE day = mine.day"
        query = f"""SELECT day, score, round, finished, day_counts, ({that_day}) AS players,
                ({that_day} AND score > mine.score) + 1 AS place
            FROM counted_games AS mine WHERE player_id = ? AND day <= ?
            ORDER BY day DESC LIMIT ? OFFSET ?"""
        return self._db.rows(_result, query, [player_id, str(through), most, skip])

    def mistakes_by_month(self, player_id: int, since: date) -> list[MonthsMistakes]:
        query = f"""SELECT substr(day, 1, 7) AS month, {average("mistakes")} AS mistakes
            FROM counted_games WHERE player_id = ? AND day >= ? AND finished AND day_counts
            GROUP BY month"""
        return self._db.rows(MonthsMistakes, query, [player_id, str(since)])

    def ratings(self, player_id: int, most: int) -> list[Rating]:
        """Those of a player's latest finished games, oldest first."""
        rolls = "FROM rolls WHERE day = game.day AND player_id = game.player_id"
        query = f"""SELECT -mistakes AS cost, (SELECT count(mistake) {rolls}) AS moves,
                (SELECT count(habit) {rolls}) AS wrong_moves
            FROM counted_games AS game WHERE player_id = ? AND finished AND day_counts
            ORDER BY day DESC LIMIT ?"""
        return self._db.rows(Rating, query, [player_id, most])[::-1]

    def high_scores(self, most: int) -> Honours:
        finished = "FROM counted_games WHERE finished"
        query = f"""SELECT player_id, name, score AS figure, day {finished} AND score >= coalesce(
                (SELECT score {finished} ORDER BY score DESC LIMIT 1 OFFSET ?), 0
            ) ORDER BY score DESC, day, player_id"""
        return _honours(self._db.rows(Holder, query, [most - 1]), most)

    def most_wins(self, most: int) -> Honours:
        names, everyone = self._names(), sorted(self._cabinet.everyone().items())
        wins = [Holder(id, names[id], each.medals[0]) for id, each in everyone if each.medals[0]]
        return _honours(wins, most)

    def streaks_and_games(self, most: int) -> tuple[Honours, Honours]:
        """The longest streaks, and the most games finished."""
        names = self._names()
        everyone = self._attendances.everyone().items()
        return (
            _honours([Holder(id, names[id], each.longest_streak) for id, each in everyone], most),
            _honours([Holder(id, names[id], each.games) for id, each in everyone], most),
        )

    def _names(self) -> dict[int, str | None]:
        return dict(self._db.execute("SELECT id, name FROM accounts"))


def _result(day: str, day_counts: bool, **columns: Any) -> Result:
    points = points_for(columns["place"], columns["score"]) if day_counts else 0
    return Result(date.fromisoformat(day), points=points, **columns)


def _honours(holders: Sequence[Holder], most: int) -> Honours:
    best = sorted(holders, key=lambda holder: -holder.figure)
    return Honours(best[:most], sum(each.figure == best[most - 1].figure for each in best[most:]))
