"""What a player in mid-game is playing for: the house, and a place or a score of their own."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from capsule.rules.coach.chase import STEP, Need, best_chance
from capsule.rules.game import Game


class Marks(NamedTuple):
    """The scores, other than the house's, that a player had to beat when they made a move.

    A place is 0 if no rival held it yet, or none was recorded. The player's own average and best
    are None unless the play page took its goal from them.
    """

    first: int = 0
    second: int = 0
    third: int = 0
    average: int | None = None
    best: int | None = None


class Rival(NamedTuple):
    name: str | None
    score: int


def marks(rivals: Sequence[Rival]) -> Marks:
    first, second, third, *_ = [rival.score for rival in rivals] + [0, 0, 0]
    return Marks(first, second, third)


class Target(NamedTuple):
    kind: Literal["house", "place", "average", "best"]
    score: int
    place: int = 0
    holder: str | None = None

    @property
    def total(self) -> int:
        """The score that meets this target. A tie is enough for a place, but for nothing else."""
        return self.score if self.kind == "place" else (self.score // STEP + 1) * STEP


class Goal(NamedTuple):
    target: Target
    state: Literal["reached", "level", "bank_to_reach", "bank_to_level", "short"]
    short: int = 0  # the points still needed after banking now
    chance: float | None = None  # with best play; None if it is too far off to solve


def next_place(score: int, rivals: Sequence[Rival]) -> Target:
    """The next place up the podium, or the one that a leader defends. `rivals` are best first."""
    scores = [rival.score for rival in rivals]
    at = scores.index(min((each for each in scores if each > score), default=scores[0]))
    return Target("place", scores[at], at + 1, rivals[at].name)


def own_mark(score: int, marks: Marks) -> Target | None:
    """A lone player plays for their average, and once past it for their best."""
    if marks.best is None:
        return None
    if marks.average is not None and score <= marks.average < marks.best:
        return Target("average", marks.average)
    return Target("best", marks.best)


def goal(game: Game, target: Target) -> Goal:
    need = Need.at(game.roll, game.score, target.total)
    if need.points <= 0:
        return Goal(target, "level" if game.score == target.score else "reached")
    if need.points <= game.roll.bankable:
        ties = game.score + game.roll.bankable == target.score
        return Goal(target, "bank_to_level" if ties else "bank_to_reach")
    chance = best_chance(need, game.roll) if need.is_open else None
    return Goal(target, "short", need.points - game.roll.bankable, chance)
