"""Daily games, roll by roll."""

from datetime import date
from itertools import starmap
from typing import NamedTuple

from capsule.rules import dice, gambles
from capsule.rules.days import Month
from capsule.rules.game import Game, Roll, Roller
from capsule.rules.goals import Marks
from capsule.rules.review import Outcome, review
from capsule.store.daily.days import Days
from capsule.store.daily.leaderboards import Leaderboards
from capsule.store.daily.summaries import Summaries
from capsule.store.database import Database
from capsule.store.figures import Figures
from capsule.store.keyring import Keyring


class DailyGame(NamedTuple):
    player_id: int
    day: date
    secret: bytes
    game: Game

    @property
    def roller(self) -> Roller:
        return dice.roller(self.secret, self.player_id)


class Games:
    def __init__(
        self,
        db: Database,
        keyring: Keyring,
        days: Days,
        leaderboards: Leaderboards,
        summaries: Summaries,
    ) -> None:
        self._db = db
        self._keyring = keyring
        self._days = days
        self._leaderboards = leaderboards
        self._summaries = summaries

    def played(self, player_id: int, day: date) -> DailyGame | None:
        """A game is stored from its first move."""
        key = [player_id, str(day)]
        # Every move reads its game, so these rows go by position, in the order of Roll's fields.
        query = f"""SELECT {", ".join(Roll._fields)} FROM rolls WHERE player_id = ? AND day = ?
            ORDER BY round, number"""
        rolls = tuple(starmap(Roll, self._db.execute(query, key)))
        if not rolls:
            return None
        draw = self._db.value("SELECT draw FROM games WHERE player_id = ? AND day = ?", key)
        return DailyGame(player_id, day, self._keyring.day_secret(day, draw), Game(rolls))

    def offered(self, player_id: int, day: date) -> DailyGame:
        """The game as it stands, or its opening roll."""
        if daily := self.played(player_id, day):
            return daily
        secret = self._keyring.day_secret(day, self._days.draws(day)[-1])
        return DailyGame(player_id, day, secret, Game.opening(dice.roller(secret, player_id)))

    def days_played(self, player_id: int) -> list[date]:
        query = "SELECT day FROM games WHERE player_id = ? ORDER BY day"
        return list(map(date.fromisoformat, self._db.column(query, [player_id])))

    def last_day(self, player_id: int, before: date) -> date | None:
        query = "SELECT max(day) FROM games WHERE player_id = ? AND day < ?"
        day = self._db.value(query, [player_id, str(before)])
        return date.fromisoformat(day) if day else None

    def marks(self, player_id: int, day: date) -> gambles.MarksByRoll:
        rows = self._db.query(
            """SELECT round, number, first_score, third_score FROM rolls
            WHERE player_id = ? AND day = ? AND first_score IS NOT NULL""",
            [player_id, str(day)],
        )
        return {(r["round"], r["number"]): Marks(r["first_score"], r["third_score"]) for r in rows}

    def outcome(self, player_id: int, day: date) -> Outcome | None:
        query = """SELECT luck, decisions + gambled AS sharpness, streak FROM games
            WHERE player_id = ? AND day = ? AND finished"""
        return self._db.row(Outcome, query, [player_id, str(day)])

    def record(self, daily: DailyGame, game: Game, marks: Marks | None = None) -> DailyGame:
        """Store `game`, which carries on from `daily` while rivals stand at `marks`."""
        player_id, day, before = daily.player_id, daily.day, daily.game
        key, score = (player_id, str(day)), game.score
        stored = before.last_decided is not None
        with self._db.writing():
            if not stored:
                self._db.execute(
                    """INSERT INTO games (player_id, day, score, round, draw, hidden)
                    SELECT id, ?, ?, ?, ?, banned FROM players WHERE id = ?""",
                    [str(day), score, game.roll.round, self._days.draws(day)[-1], player_id],
                )
            elif game.over or game.roll.round != before.roll.round:
                self._db.execute(
                    "UPDATE games SET score = ?, round = ? WHERE player_id = ? AND day = ?",
                    [score, game.roll.round, *key],
                )
            self._db.conn.executemany(
                f"""REPLACE INTO rolls (player_id, day, {", ".join(Roll._fields)},
                first_score, third_score) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                [
                    key + roll + (marks or (None, None))
                    for roll in game.rolls[len(before.rolls) - 1 if stored else 0 :]
                ],
            )
            daily, summaries = daily._replace(game=game), self._summaries
            if score != before.score and score >= self._leaderboards.lowest_medal_score(day):
                summaries.podium(day).mend(self._db)
                summaries.champions(Month.of(day)).mend(self._db)
            if game.over:
                self.figures(daily).mend(self._db)
                summaries.mend(summaries.of_player(player_id, since=day))
        return daily

    def figures(self, daily: DailyGame) -> Figures:
        """What a game's row should say, given its rolls."""
        game = daily.game
        summary, gambled = None, 0
        if game.over:
            reviewed = review(game)
            cases = gambles.cases(reviewed, self.marks(daily.player_id, daily.day))
            summary, gambled = (
                reviewed.summary,
                gambles.points_gambled(gambles.sound_gambles(cases)),
            )
        key = {"player_id": daily.player_id, "day": str(daily.day)}
        due = key | {
            "score": game.score,
            "round": game.roll.round,
            "finished": int(game.over),
            "luck": summary and summary.luck,
            "decisions": summary and summary.decisions,
            "gambled": gambled,
        }
        subject = f"player {daily.player_id} on {daily.day}"
        return Figures(
            subject, "games", tuple(key), "player_id = :player_id AND day = :day", key, [due]
        )
