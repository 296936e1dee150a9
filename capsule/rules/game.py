"""The ten-round solo game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from capsule.rules.moves import BANK, Move
from capsule.rules.refusal import IllegalMove
from capsule.rules.scoring import ALL_DICE, FARKLE, Dice

ROUNDS = 10

# The round, the roll's number within it and how many dice, to the dice that fall.
Roller = Callable[[int, int, int], Dice]


class Roll(NamedTuple):
    """One throw and what became of it. `stake` is what was at risk when it was thrown."""

    round: int
    number: int
    stake: int
    dice: Dice
    outcome: Literal["open", "keep", "bank", "farkle"] = "open"
    kept: Dice = ""
    points: int = 0

    @property
    def total(self) -> int:
        return self.stake + self.points

    @property
    def fills(self) -> bool:
        return self.kept == self.dice

    @property
    def move(self) -> Move | None:
        """What the player chose here, if they chose anything."""
        if self.outcome == "keep":
            return Move(self.kept)
        return BANK if self.outcome == "bank" else None


@dataclass(frozen=True)
class Game:
    """Every roll so far. Until the game is over, the last one awaits a move."""

    rolls: tuple[Roll, ...]

    @classmethod
    def opening(cls, roller: Roller) -> "Game":
        return cls(_throw(roller, 1))

    def after(self, move: Move, roller: Roller) -> "Game":
        if self.over:
            raise IllegalMove("game_over")
        roll = self.roll
        if move == BANK:
            keep = FARKLE.best_keeps[roll.dice][-1]
            played = roll._replace(outcome="bank", kept=keep.dice, points=keep.points)
            thrown = _throw(roller, roll.round + 1)
        else:
            keep = FARKLE.keep(roll.dice, move.kept)
            played = roll._replace(outcome="keep", kept=keep.dice, points=keep.points)
            thrown = _throw(roller, roll.round, roll.number + 1, played.total, keep.to_roll)
        return Game((*self.rolls[:-1], played, *thrown))

    @property
    def roll(self) -> Roll:
        return self.rolls[-1]

    @property
    def over(self) -> bool:
        return self.rolls[-1].outcome != "open"

    @property
    def scorecard(self) -> list[int]:
        """The points of each round that has ended; 0 is a farkle."""
        return [
            roll.total if roll.outcome == "bank" else 0
            for roll in self.rolls
            if roll.outcome in ("bank", "farkle")
        ]

    @property
    def score(self) -> int:
        return sum(self.scorecard)

    @property
    def last_decided(self) -> Roll | None:
        return next((roll for roll in reversed(self.rolls) if roll.move is not None), None)

    @property
    def fresh_farkles(self) -> list[Roll]:
        """The rolls that have busted since the last move. Opening rolls can, several running."""
        farkles: list[Roll] = []
        for roll in reversed(self.rolls):
            if roll.outcome == "farkle":
                farkles.insert(0, roll)
            elif roll.outcome != "open":
                break
        return farkles


def _throw(
    roller: Roller, round: int, number: int = 1, stake: int = 0, count: int = ALL_DICE
) -> tuple[Roll, ...]:
    """Roll on, through any farkles, to the next decision or the end of the game."""
    if round > ROUNDS:
        return ()
    dice = roller(round, number, count)
    if FARKLE.best_keeps[dice]:
        return (Roll(round, number, stake, dice),)
    return (Roll(round, number, stake, dice, "farkle"), *_throw(roller, round + 1))
