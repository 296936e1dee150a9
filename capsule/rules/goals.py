"""What a player in mid-game can still play for, and what they have passed."""

from bisect import bisect
from collections.abc import Sequence
from operator import neg
from typing import Literal, NamedTuple

from capsule.rules.chase import STEP, Need, best_percent
from capsule.rules.game import Game

PERCENT_WITHIN_REACH = 10


class Marks(NamedTuple):
    """Rivals' scores in first and third place. 0 where there is no such rival yet."""

    first: int
    third: int


class Field(NamedTuple):
    """The scores that a player is up against."""

    rivals: Sequence[int]  # best first
    own_best: int | None  # None in a player's first game

    @property
    def marks(self) -> Marks:
        first, _, third = [*self.rivals[:3], 0, 0, 0][:3]
        return Marks(first, third)

    def neighbours(self, score: int) -> tuple[int, int]:
        """The nearest rivals' scores: one not yet passed, and one passed. 0 for none."""
        ahead = bisect(self.rivals, -score, key=neg)
        return self.rivals[ahead - 1] if ahead else 0, next(iter(self.rivals[ahead:]), 0)


class Target(NamedTuple):
    kind: Literal["first", "shared_first", "house", "third", "player", "own_best"]
    score: int

    @property
    def total(self) -> int:
        """The score that it takes. Equal scores share a place, but the others must be passed."""
        return self.score if self.kind in ("first", "third") else self.score + STEP

    def reached_with(self, score: int) -> "Target":
        shared = self.kind == "first" and score == self.score
        return self._replace(kind="shared_first") if shared else self


class Goal(NamedTuple):
    target: Target
    short: int  # points still needed after banking now
    percent: int | None  # the chance with best play from this roll; None if too far off to solve


class Progress(NamedTuple):
    passed: Target | None
    goal: Goal | None


def progress(game: Game, field: Field, house: int | None) -> Progress:
    """The best target that is passed, and the best within reach or else the nearest."""
    score, (first, third) = game.score, field.marks
    above, below = field.neighbours(score)
    targets = [
        Target("first", first),
        Target("house", house or 0),
        Target("third", third),
        Target("player", above),
        Target("own_best", field.own_best or 0),
    ]
    ahead = [each for each in targets if each.score and each.total > score]
    passed = [each.reached_with(score) for each in targets if each.score and each.total <= score]
    if below:
        passed.append(Target("player", below))
    return Progress(next(iter(passed), None), _goal(game, ahead))


def _goal(game: Game, ahead: list[Target]) -> Goal | None:
    too_far = []
    for target in ahead:
        goal = _aiming_at(game, target)
        if (goal.percent or 0) >= PERCENT_WITHIN_REACH:
            return goal
        too_far.append(goal)
    return min(too_far, key=lambda each: each.target.total, default=None)


def _aiming_at(game: Game, target: Target) -> Goal:
    need = Need.at(game.roll, game.score, target.total)
    short = max(0, need.points - game.roll.bankable)
    if not short:
        return Goal(target.reached_with(game.score + game.roll.bankable), 0, 100)
    return Goal(target, short, best_percent(need, game.roll) if need.solvable else None)
