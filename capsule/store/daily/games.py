"""Daily games, roll by roll."""

from datetime import date
from typing import NamedTuple

from capsule.rules import dice
from capsule.rules.coach import gambles
from capsule.rules.coach.goals import Marks
from capsule.rules.coach.review import Outcome, Review, review
from capsule.rules.days import Moment
from capsule.rules.game import Game, Roll, Roller
from capsule.store.daily.days import Days
from capsule.store.daily.house import House
from capsule.store.database import Database
from capsule.store.keyring import Keyring

_ROLL = ", ".join(Roll._fields)


class DailyGame(NamedTuple):
    player_id: int
    day: date
    draw: int
    secret: bytes
    game: Game
    counts: bool = True

    @property
    def roller(self) -> Roller:
        return dice.roller(self.secret, self.player_id)

    @property
    def takes_moves(self) -> bool:
        return self.counts and not self.game.over

    def is_closed(self, moment: Moment) -> bool:
        """Whether the score is settled. Until then, a review would be advice."""
        return self.game.over or moment.is_final(self.day)


class Games:
    def __init__(self, db: Database, keyring: Keyring, days: Days, house: House) -> None:
        self._db = db
        self._keyring = keyring
        self._days = days
        self._house = house

    def played(self, player_id: int, day: date) -> DailyGame | None:
        """A game is stored from its first move."""
        this_game, key = "player_id = :id AND day = :day", {"id": player_id, "day": str(day)}
        rolls = tuple(self._db.select(Roll, f"rolls WHERE {this_game} ORDER BY round, number", key))
        if not rolls:
            return None
        query = f"""SELECT draw, EXISTS (SELECT 1 FROM counted_games WHERE {this_game})
            FROM daily_games WHERE {this_game}"""
        draw, counts = self._db.execute(query, key).fetchone()
        secret = self._keyring.day_secret(day, draw)
        return DailyGame(player_id, day, draw, secret, Game(rolls), counts)

    def offered(self, player_id: int, day: date) -> DailyGame:
        """The game as it stands, or its opening roll."""
        if daily := self.played(player_id, day):
            return daily
        draw = self._days.draws(day)[-1]
        secret = self._keyring.day_secret(day, draw)
        return DailyGame(player_id, day, draw, secret, Game.opening(dice.roller(secret, player_id)))

    def days_played(self, player_id: int) -> list[date]:
        query = "SELECT day FROM daily_games WHERE player_id = ? ORDER BY day"
        return list(map(date.fromisoformat, self._db.column(query, [player_id])))

    def last_day(self, player_id: int, before: date) -> date | None:
        query = "SELECT max(day) FROM daily_games WHERE player_id = ? AND day < ?"
        day = self._db.value(query, [player_id, str(before)])
        return date.fromisoformat(day) if day else None

    def cases(self, daily: DailyGame, reviewed: Review) -> list[gambles.Case]:
        """Each roll of a game, with the scores that it was played against."""
        query = """SELECT round, number, first_score, third_score, coalesce(second_score, 0)
            FROM rolls WHERE player_id = ? AND day = ? AND first_score IS NOT NULL"""
        rows = self._db.execute(query, [daily.player_id, str(daily.day)])
        marks = {(round, number): Marks(*scores) for round, number, *scores in rows}
        return list(gambles.cases(reviewed, marks, self._house.score(daily.day, daily.draw)))

    def outcome(self, player_id: int, day: date) -> Outcome | None:
        query = """SELECT luck, sharpness FROM counted_games
            WHERE player_id = ? AND day = ? AND finished"""
        return self._db.row(Outcome, query, [player_id, str(day)])

    def record(self, daily: DailyGame, game: Game, marks: Marks | None = None) -> DailyGame:
        """Store `game`, which carries on from `daily` while rivals stand at `marks`."""
        player_id, day, before = daily.player_id, daily.day, daily.game
        key = {"player_id": player_id, "day": str(day)}
        is_new, daily = before.last_decided is None, daily._replace(game=game)
        rivals = marks._asdict() if marks else dict.fromkeys(Marks._fields)
        with self._db.writing():
            if is_new:
                self._db.execute(
                    """INSERT INTO daily_games (player_id, day, score, round, draw)
                    VALUES (:player_id, :day, 0, 1, :draw)""",
                    key | {"draw": daily.draw},
                )
            self._db.conn.executemany(
                f"""REPLACE INTO rolls
                    (player_id, day, {_ROLL}, first_score, second_score, third_score)
                VALUES (:player_id, :day, :{", :".join(Roll._fields)}, :first, :second, :third)""",
                [
                    key | roll._asdict() | rivals
                    for roll in game.rolls[0 if is_new else len(before.rolls) - 1 :]
                ],
            )
            if is_new or game.over or game.roll.round != before.roll.round:
                self._db.execute(
                    """UPDATE daily_games SET score = :score, round = :round, finished = :finished,
                        luck = :luck, decisions = :decisions, gambled = :gambled
                    WHERE player_id = :player_id AND day = :day""",
                    key | self.figures(daily),
                )
        return daily

    def figures(self, daily: DailyGame) -> dict[str, int | None]:
        """What a game's row should say, given its rolls."""
        game = daily.game
        progress = {"score": game.score, "round": game.roll.round, "finished": int(game.over)}
        if not game.over:
            return {**progress, "luck": None, "decisions": None, "gambled": 0}
        reviewed = review(game)
        luck, sharpness = gambles.outcome(
            reviewed, gambles.played_to_win(self.cases(daily, reviewed))
        )
        decisions = reviewed.summary.decisions
        return {**progress, "luck": luck, "decisions": decisions, "gambled": sharpness - decisions}
