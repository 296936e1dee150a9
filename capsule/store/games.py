"""Daily games, roll by roll."""

from collections.abc import Iterable
from datetime import date
from itertools import starmap
from typing import NamedTuple

from sqlite_utils import Database

from capsule.rules.coach import Coach
from capsule.rules.days import DAY
from capsule.rules.game import Game, Roll, Roller
from capsule.rules.review import review
from capsule.store.database import writing
from capsule.store.keyring import Keyring, same_token
from capsule.store.podiums import Podiums


class DailyGame(NamedTuple):
    player_id: int
    day: date
    game: Game


class Games:
    def __init__(self, db: Database, keyring: Keyring, podiums: Podiums, coach: Coach) -> None:
        self._db = db
        self._keyring = keyring
        self._podiums = podiums
        self._coach = coach

    def played(self, player_id: int, day: date) -> DailyGame | None:
        """A game is stored from its first move."""
        rows = self._db.execute(
            """SELECT round, number, stake, dice, outcome, kept, points FROM rolls
            WHERE day = ? AND player_id = ? ORDER BY round, number""",
            [str(day), player_id],
        )
        rolls = tuple(starmap(Roll, rows))
        return DailyGame(player_id, day, Game.of(rolls)) if rolls else None

    def offered(self, player_id: int, day: date) -> DailyGame:
        """The game as it stands, or its opening roll."""
        return self.played(player_id, day) or DailyGame(
            player_id, day, Game.opening(self._keyring.roller(day, player_id))
        )

    def days_played(self, player_id: int) -> list[date]:
        query = "SELECT day FROM games WHERE player_id = ? ORDER BY day"
        return [date.fromisoformat(day) for (day,) in self._db.execute(query, [player_id])]

    def token(self, daily: DailyGame, roll: Roll) -> str:
        return self._keyring.token(
            "move", daily.player_id, daily.day, roll.round, roll.number, roll.stake, roll.dice
        )

    def linked(
        self, player_id: int, days: Iterable[date], token: str
    ) -> tuple[DailyGame, Roll] | None:
        """The game and roll that a token stands for, if it is the open or last decided roll."""
        for day in days:
            daily = self.offered(player_id, day)
            for roll in (daily.game.roll, daily.game.last_decided):
                if roll and roll.outcome != "farkle" and same_token(token, self.token(daily, roll)):
                    return daily, roll
        return None

    def roller(self, daily: DailyGame) -> Roller:
        return self._keyring.roller(daily.day, daily.player_id)

    def record(self, daily: DailyGame, game: Game) -> DailyGame:
        """Store `game`, which carries on from `daily`."""
        player_id, day, before = daily
        key = (player_id, str(day))
        stored = before.last_decided is not None
        score = game.score
        with writing(self._db):
            if not stored:
                self._db.execute(
                    """INSERT INTO games (player_id, day, score, round, hidden)
                    SELECT id, ?, ?, ?, banned FROM players WHERE id = ?""",
                    [str(day), score, game.roll.round, player_id],
                )
            elif game.over or game.roll.round != before.roll.round:
                self._db.execute(
                    "UPDATE games SET score = ?, round = ? WHERE player_id = ? AND day = ?",
                    [score, game.roll.round, *key],
                )
            self._db.conn.executemany(
                """INSERT OR REPLACE INTO rolls
                (player_id, day, round, number, stake, dice, outcome, kept, points)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                [key + roll for roll in game.rolls[len(before.rolls) - 1 if stored else 0 :]],
            )
            if score != before.score:
                self._podiums.follow(day, score)
            if game.over:
                self._finish(player_id, day, game)
        return DailyGame(player_id, day, game)

    def _finish(self, player_id: int, day: date, game: Game) -> None:
        summary = review(game, self._coach).summary
        self._db.execute(
            """UPDATE games SET finished = 1, luck = ?, decisions = ?
            WHERE player_id = ? AND day = ?""",
            [summary.luck, summary.decisions, player_id, str(day)],
        )
        # Just after midnight, the next day's game may have been finished first.
        for extended in (day, day + DAY):
            self._db.execute(
                """UPDATE games SET streak = 1 + coalesce(
                    (SELECT streak FROM games WHERE player_id = :id AND day = :eve), 0)
                WHERE player_id = :id AND day = :day AND finished""",
                {"id": player_id, "day": str(extended), "eve": str(extended - DAY)},
            )
        self._db.execute(
            """UPDATE players SET finished_games = finished_games + 1,
                longest_streak = max(longest_streak,
                    (SELECT max(streak) FROM games WHERE player_id = :id AND day >= :day))
            WHERE id = :id""",
            {"id": player_id, "day": str(day)},
        )
