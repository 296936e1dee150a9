"""What a player in mid-game can still play for."""

from bisect import bisect
from collections.abc import Sequence
from operator import neg
from typing import Literal, NamedTuple, get_args

from capsule.rules.chase import STEP, Need
from capsule.rules.game import Game

WITHIN_REACH = 0.1

Kind = Literal["first", "third", "own_best", "next_up"]


class Marks(NamedTuple):
    """Rivals' scores in first and third place. 0 where there is no such rival yet."""

    first: int
    third: int


class Field(NamedTuple):
    """The scores that a player is up against."""

    rivals: Sequence[int]  # best first
    own_best: int

    @property
    def marks(self) -> Marks:
        first, _, third = [*self.rivals[:3], 0, 0, 0][:3]
        return Marks(first, third)

    def next_up(self, score: int) -> int:
        """The lowest rival's score that is not yet passed."""
        ahead = bisect(self.rivals, -max(score, 1), key=neg)
        return self.rivals[ahead - 1] if ahead else 0


class Goal(NamedTuple):
    kind: Kind
    to_pass: int
    points: int
    chance: float | None  # None if it is too far off to solve


def goal(game: Game, field: Field) -> Goal | None:
    """The best that is within reach as the round starts, or else the likeliest."""
    goals, score = [], game.score
    scores = (*field.marks, field.own_best, field.next_up(score))
    for kind, to_pass in zip(get_args(Kind), scores, strict=True):
        if to_pass >= max(score, 1):
            need = Need.at(game.roll, score, to_pass + STEP)
            goals.append(Goal(kind, to_pass, need.points, need.chance if need.solvable else None))
    likely = (each for each in goals if (each.chance or 0) >= WITHIN_REACH)
    return next(likely, None) or min(goals, key=lambda each: each.points, default=None)


def leads(game: Game, field: Field) -> bool:
    return game.score > field.marks.first > 0
