"""The ten-round solo game."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from capsule.rules.moves import BANK, Move
from capsule.rules.refusal import IllegalMove
from capsule.rules.scoring import ALL_DICE, FARKLE, Dice, Keep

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

    def decided(self, outcome: Literal["keep", "bank"], keep: Keep) -> "Roll":
        return Roll(self.round, self.number, self.stake, self.dice, outcome, keep.dice, keep.points)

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


class Game(NamedTuple):
    """Every roll so far, and what follows from them. Make one with `of` or `opening`."""

    rolls: tuple[Roll, ...]
    roll: Roll  # the latest, which awaits a move unless the game is over
    over: bool
    scorecard: tuple[int, ...]  # each ended round's points; 0 is a farkle
    score: int
    last_decided: Roll | None

    @classmethod
    def of(cls, rolls: tuple[Roll, ...]) -> "Game":
        return cls._extended((), (), None, rolls)

    @classmethod
    def _extended(
        cls,
        past: tuple[Roll, ...],
        card: tuple[int, ...],
        decided: Roll | None,
        new: tuple[Roll, ...],
    ) -> "Game":
        for roll in new:
            if roll.outcome == "keep":
                decided = roll
            elif roll.outcome == "bank":
                decided, card = roll, (*card, roll.stake + roll.points)
            elif roll.outcome == "farkle":
                card = (*card, 0)
        return cls(past + new, new[-1], new[-1].outcome != "open", card, sum(card), decided)

    @classmethod
    def opening(cls, roller: Roller) -> "Game":
        return cls.of(_throw(roller, 1))

    def after(self, move: Move, roller: Roller) -> "Game":
        if self.over:
            raise IllegalMove("game_over")
        roll = self.roll
        if move == BANK:
            keep = FARKLE.best_keeps[roll.dice][-1]
            played = roll.decided("bank", keep)
            thrown = _throw(roller, roll.round + 1)
        else:
            keep = FARKLE.keep(roll.dice, move.kept)
            played = roll.decided("keep", keep)
            thrown = _throw(roller, roll.round, roll.number + 1, played.total, keep.to_roll)
        return self._extended(self.rolls[:-1], self.scorecard, played, (played, *thrown))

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
