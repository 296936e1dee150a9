"""The ten-round solo game."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Final, Literal, NamedTuple

from capsule.rules.moves import BANK, Move
from capsule.rules.refusal import IllegalMove
from capsule.rules.scoring import ALL_DICE, FARKLE, Dice, Keep

ROUNDS = 10
_A_HAUL = 1000

# Given the round, the roll's number within it and how many dice, a roller gives those that fall.
Roller = Callable[[int, int, int], Dice]
Ending = Literal["farkle", "banked", "haul", "unplayed"]


class Choice(NamedTuple):
    """A keep that is on offer, with what it puts at stake and the chance of losing that."""

    keep: Keep
    stake: int
    risk: float


class Roll(NamedTuple):
    """One throw and what became of it. `stake` is what was at risk when it was thrown."""

    round: int
    number: int
    stake: int
    dice: Dice
    outcome: Literal["open", "keep", "bank", "farkle"] = "open"
    kept: Dice = ""
    points: int = 0

    def after(self, move: Move) -> "Roll":
        """The same throw, with this move made."""
        keep = FARKLE.keep(self.dice, move.kept) if move.kept else FARKLE.best_keeps[self.dice][-1]
        outcome: Final = "keep" if move.kept else "bank"
        return Roll(self.round, self.number, self.stake, self.dice, outcome, keep.dice, keep.points)

    @property
    def total(self) -> int:
        return self.stake + self.points

    @property
    def banked(self) -> int:
        return self.total if self.outcome == "bank" else 0

    @property
    def is_haul(self) -> bool:
        """Whether the round has come to enough to remark on, banked or lost."""
        return self.total >= _A_HAUL

    @property
    def bankable(self) -> int:
        return self.stake + FARKLE.best_keeps[self.dice][-1].points

    @property
    def choices(self) -> list[Choice]:
        return [
            Choice(keep, self.stake + keep.points, FARKLE.risk[keep.to_roll])
            for keep in FARKLE.best_keeps[self.dice]
        ]

    @property
    def has_other_keeps(self) -> bool:
        """Whether any legal keep is not among `choices`, such as a 5 in place of a 1."""
        return len(FARKLE.keeps[self.dice]) > len(FARKLE.best_keeps[self.dice])

    @property
    def problem(self) -> tuple[object, ...]:
        """This is equal for positions that differ only in dice that score nothing."""
        return self.stake, FARKLE.best_keeps[self.dice]

    def points_of(self, move: Move) -> int:
        """The points that a move takes from this roll."""
        return self.bankable - self.stake if move == BANK else FARKLE.points[move.kept]

    def to_roll(self, move: Move) -> int:
        return FARKLE.keep(self.dice, move.kept).to_roll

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
    rolls: tuple[Roll, ...]

    @classmethod
    def opening(cls, roller: Roller) -> "Game":
        return cls(_throw(roller, 1))

    def after(self, move: Move, roller: Roller) -> "Game":
        if self.over:
            raise IllegalMove("game_over")
        played = self.roll.after(move)
        if move == BANK:
            thrown = _throw(roller, played.round + 1)
        else:
            thrown = _throw(
                roller, played.round, played.number + 1, played.total, played.to_roll(move)
            )
        return Game((*self.rolls[:-1], played, *thrown))

    @property
    def roll(self) -> Roll:
        """The latest roll, which awaits a move unless the game is over."""
        return self.rolls[-1]

    @property
    def over(self) -> bool:
        return self.roll.outcome != "open"

    @cached_property
    def scorecard(self) -> list[int]:
        """Each ended round's points; 0 is a farkle."""
        return [roll.banked for roll in self.rolls if roll.outcome in ("bank", "farkle")]

    @property
    def score(self) -> int:
        return sum(self.scorecard)

    @property
    def outline(self) -> list[Ending]:
        """A word for each of the ten rounds, which gives away no dice."""
        ended: list[Ending] = [
            "farkle" if not points else "haul" if points >= _A_HAUL else "banked"
            for points in self.scorecard
        ]
        return ended + ["unplayed"] * (ROUNDS - len(ended))

    @cached_property
    def last_decided(self) -> Roll | None:
        return next((roll for roll in reversed(self.rolls) if roll.move is not None), None)

    @property
    def fresh_farkles(self) -> list[Roll]:
        """The farkles since the last move. There are several if the next rounds opened with one."""
        since = takewhile(lambda roll: roll.move is None, reversed(self.rolls))
        return [roll for roll in since if roll.outcome == "farkle"][::-1]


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
