"""One position to decide, with its answer and the reasons for it."""

from datetime import date
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

from capsule.rules.coach.average import Option, coach_for
from capsule.rules.coach.chase import Chase, Need
from capsule.rules.game import ROUNDS, Roll
from capsule.rules.moves import Move
from capsule.rules.scoring import FARKLE

_CLOSE_POINTS = 30
_CLOSE_CHANCE = 0.03


class Puzzle(NamedTuple):
    roll: Roll
    need: Need | None  # None when playing for the average
    options: list[Option]  # best first
    tempting: Move

    @property
    def best(self) -> Move:
        return self.options[0].move

    @property
    def cost(self) -> float:
        """What the tempting move gives up."""
        return self.options[0].worth - dict(self.options)[self.tempting]

    def grade(self, move: Move) -> Literal["best", "close", "wrong"]:
        """An answer is close if nobody could be expected to judge the difference."""
        cost = self.options[0].worth - dict(self.options)[move]
        close = _CLOSE_CHANCE if self.need else _CLOSE_POINTS
        return "best" if cost < 1e-9 else "close" if cost < close else "wrong"

    def contrast(self, answer: Move) -> tuple[Move, Move]:
        """The best move and a worse one, which is the tempting move if the answer was right."""
        return (answer, self.tempting) if self.grade(answer) == "best" else (self.best, answer)


def by_average(roll: Roll) -> list[Option]:
    return coach_for(FARKLE).options(roll.dice, roll.stake)


def for_the_average(roll: Roll) -> Puzzle:
    options = by_average(roll)
    return Puzzle(roll, None, options, tempting=options[1].move)


def for_a_target(roll: Roll, need: Need, chase: Chase) -> Puzzle:
    """The tempting move is the one with the best average."""
    roll = roll._replace(round=ROUNDS - need.rounds + 1)
    return Puzzle(roll, need, chase.options(need, roll), tempting=by_average(roll)[0].move)


def drill(played: Roll) -> Puzzle:
    """A position that someone got wrong, to be asked again."""
    assert played.move is not None
    puzzle = for_the_average(played)
    # A keep that was typed may be none of those that a puzzle offers.
    offered = played.move in dict(puzzle.options)
    return puzzle._replace(tempting=played.move) if offered else puzzle


def problem(roll: Roll) -> tuple[object, ...]:
    """A key that is equal for positions that differ only in dice that score nothing."""
    return roll.stake, FARKLE.best_keeps[roll.dice]


def daily_puzzle(day: date) -> Puzzle:
    """Links to puzzles are shared, so the book must never change. A test pins it."""
    dice, stake, *target = _book()[day.toordinal() % len(_book())].split()
    roll = Roll(1, 1, int(stake), dice)
    if not target:
        return for_the_average(roll)
    need = Need(*map(int, target))
    return for_a_target(roll, need, Chase([need]))


@cache
def _book() -> list[str]:
    """Each line has dice and a stake and, for a target, rounds and points."""
    return (files("capsule.rules.coach") / "puzzles.txt").read_text().splitlines()
