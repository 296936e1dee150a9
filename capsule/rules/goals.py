"""What a player in mid-game can still play for."""

from typing import Literal, NamedTuple

from capsule.rules.chase import STEP, Need
from capsule.rules.game import Game

WITHIN_REACH = 0.1


class Marks(NamedTuple):
    """Rivals' scores in first and third place. 0 where there is no such rival yet."""

    first: int
    third: int


class Field(NamedTuple):
    """The scores around a player's own, as things stand."""

    first: int
    third: int
    next_up: int  # the lowest that is not yet passed
    next_name: str | None
    own_best: int

    @property
    def marks(self) -> Marks:
        return Marks(self.first, self.third)


class Goal(NamedTuple):
    kind: Literal["first", "third", "own_best", "next_up"]
    points: int
    chance: float | None  # None if it is too far off to solve


def goal(game: Game, field: Field) -> Goal | None:
    """The best that is within reach as the round starts, or else the likeliest."""
    goals, score = [], game.score
    for kind in ("first", "third", "own_best", "next_up"):
        if (to_pass := getattr(field, kind)) >= max(score, 1):
            need = Need.at(game.roll, score, to_pass + STEP)
            goals.append(Goal(kind, need.points, need.chance if need.solvable else None))
    likely = (each for each in goals if (each.chance or 0) >= WITHIN_REACH)
    return next(likely, None) or min(goals, key=lambda each: each.points, default=None)


def leads(game: Game, field: Field) -> bool:
    return game.score > field.first > 0
