"""Daily games, roll by roll."""

from datetime import date
from typing import NamedTuple

from capsule.rules import dice
from capsule.rules.coach.goals import Marks
from capsule.rules.coach.review import Blame, Review, review
from capsule.rules.days import Moment
from capsule.rules.game import Game, Roll, Roller
from capsule.store.daily.days import Days
from capsule.store.daily.house import House
from capsule.store.database import Database
from capsule.store.keyring import Keyring

_ROLL = ", ".join(Roll._fields)
# A roll is stored when it is thrown, and again with its move. The player's own marks stay if a
# first rival has come in between, since they were on the page where the move was chosen.
_STORE_ROLL = f"""INSERT INTO rolls
        (player_id, day, {_ROLL}, first_score, second_score, third_score, own_average, own_best)
    VALUES (:player_id, :day, :{", :".join(Roll._fields + Marks._fields)})
    ON CONFLICT DO UPDATE SET outcome = :outcome, kept = :kept, points = :points,
        first_score = :first, second_score = :second, third_score = :third,
        own_average = coalesce(:average, own_average), own_best = coalesce(:best, own_best)"""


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

    def review(self, daily: DailyGame, afresh: bool = False) -> Review:
        """Each move is judged by facts that cannot change, such as the rivals' scores just then.

        The game's stored figure for mistakes stands, unless it is to be judged `afresh`.
        """
        key, marks = [daily.player_id, str(daily.day)], [Marks()]
        query = """SELECT first_score, coalesce(second_score, 0), third_score, own_average, own_best
            FROM rolls WHERE player_id = ? AND day = ? ORDER BY round, number"""
        for scores in self._db.execute(query, key):
            marks.append(marks[-1] if scores[0] is None else Marks(*scores))
        query = "SELECT mistakes FROM daily_games WHERE player_id = ? AND day = ? AND finished"
        rated = None if afresh else self._db.value(query, key)
        house = self._house_faced(daily.player_id, daily.day)
        return review(daily.game, house, tuple(marks[1:]), rated)

    def _house_faced(self, player_id: int, day: date) -> int | None:
        query = "SELECT draw, begun_void FROM daily_games WHERE player_id = ? AND day = ?"
        draw, begun_void = self._db.execute(query, [player_id, str(day)]).fetchone()
        return None if begun_void else self._house.score(day, draw)

    def blames(self, player_id: int, day: date) -> list[Blame]:
        """What is stored of each move's verdict. Games judged before 1.4.0 have none."""
        query = f"""SELECT mistake, habit, {_ROLL} FROM rolls
            WHERE player_id = ? AND day = ? AND mistake IS NOT NULL ORDER BY round, number"""
        rows = self._db.execute(query, [player_id, str(day)])
        moves = [(Roll(*roll), mistake, habit) for mistake, habit, *roll in rows]
        return list(Blame.each_of(moves, self._house_faced(player_id, day)))

    def store_blames(self, daily: DailyGame, reviewed: Review) -> None:
        self._db.conn.executemany(
            """UPDATE rolls SET mistake = ?, habit = ?
            WHERE player_id = ? AND day = ? AND round = ? AND number = ?""",
            [
                (mistake, habit, daily.player_id, str(daily.day), roll.round, roll.number)
                for roll, mistake, habit, _ in reviewed.blames
            ],
        )

    def latest_blames(self, player_id: int, most: int) -> dict[date, list[Blame]]:
        """Those of the player's latest games that are settled and in their average."""
        query = """SELECT day FROM counted_games WHERE player_id = ? AND day_counts
            AND (finished OR day <= (SELECT final_through FROM capsule))
            ORDER BY day DESC LIMIT ?"""
        return {
            day: self.blames(player_id, day) or self.review(self.offered(player_id, day)).blames
            for day in map(date.fromisoformat, self._db.column(query, [player_id, most]))
        }

    def first_day(self, player_id: int) -> date:
        query = "SELECT min(day) FROM daily_games WHERE player_id = ?"
        return date.fromisoformat(self._db.value(query, [player_id]) or str(date.max))

    def has_finished(self, player_id: int, day: date) -> bool:
        query = "SELECT finished FROM counted_games WHERE player_id = ? AND day = ?"
        return bool(self._db.value(query, [player_id, str(day)]))

    def record(self, daily: DailyGame, game: Game, marks: Marks | None = None) -> DailyGame:
        """Store `game`, which carries on from `daily` with `marks` to beat."""
        player_id, day, before = daily.player_id, daily.day, daily.game
        key = {"player_id": player_id, "day": str(day)}
        is_new, daily = before.last_decided is None, daily._replace(game=game)
        to_beat = marks._asdict() if marks else dict.fromkeys(Marks._fields)
        with self._db.writing():
            if is_new:
                self._db.execute(
                    """INSERT INTO daily_games (player_id, day, score, round, draw, begun_void)
                    VALUES (:player_id, :day, 0, 1, :draw, :void)""",
                    key | {"draw": daily.draw, "void": self._days.is_void(day)},
                )
            self._db.conn.executemany(
                _STORE_ROLL,
                [
                    key | roll._asdict() | to_beat
                    for roll in game.rolls[0 if is_new else len(before.rolls) - 1 :]
                ],
            )
            if reviewed := self.review(daily) if game.over else None:
                self.store_blames(daily, reviewed)
            if is_new or game.over or game.roll.round != before.roll.round:
                self._db.execute(
                    """UPDATE daily_games SET score = :score, round = :round, finished = :finished,
                        luck = :luck, decisions = :decisions, mistakes = :mistakes
                    WHERE player_id = :player_id AND day = :day""",
                    key | figures(game, reviewed),
                )
        return daily


def figures(game: Game, reviewed: Review | None) -> dict[str, int | None]:
    """What a game's row says. Only a finished game has been reviewed."""
    return {
        "score": game.score,
        "round": game.roll.round,
        "finished": int(game.over),
        "luck": reviewed.luck if reviewed else None,
        "decisions": reviewed.decisions if reviewed else None,
        "mistakes": reviewed.mistakes if reviewed else 0,
    }
