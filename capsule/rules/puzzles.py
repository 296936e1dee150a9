"""One position to decide, with its answer."""

from typing import Literal, NamedTuple

from capsule.rules.chase import Need
from capsule.rules.coach import Option, coach_for
from capsule.rules.game import Roll
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import FARKLE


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

    def is_best(self, move: Move) -> bool:
        return any(o.move == move and o.worth > self.options[0].worth - 1e-9 for o in self.options)

    def lesson(self, answer: Move) -> Literal["bank", "roll", "fewer", "more"]:
        """How the best move differs from a wrong answer, or else from the tempting one."""
        wrong = self.tempting if self.is_best(answer) else answer
        if BANK in (self.best, wrong):
            return "bank" if self.best == BANK else "roll"
        return "fewer" if len(self.best.kept) < len(wrong.kept) else "more"


def drill(played: Roll) -> Puzzle:
    """A position that someone got wrong, to be asked again."""
    assert played.move is not None
    return Puzzle(played, None, by_average(played), played.move)


def by_average(roll: Roll) -> list[Option]:
    return coach_for(FARKLE).options(roll.dice, roll.stake)
