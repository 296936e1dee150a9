"""Whether a player is getting better."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from capsule.rules.coach.habits import Habit
from capsule.rules.coach.review import Review

# The last ten games are set beside the ten before.
GAMES = 20
_FEWEST_TO_COMPARE = 4


class Trend(NamedTuple):
    """What mistakes cost a game, to the nearest ten points, in the last `games` and before them."""

    games: int
    cost: int
    before: int | None  # None while there are too few games to compare

    @classmethod
    def of(cls, costs: Sequence[int]) -> "Trend":
        """`costs` are those of the latest games, oldest first."""
        if len(costs) < _FEWEST_TO_COMPARE:
            return cls(len(costs), _roughly(costs), None)
        half = len(costs) // 2
        return cls(half, _roughly(costs[-half:]), _roughly(costs[-2 * half : -half]))

    @property
    def direction(self) -> Literal["down", "up", "level"] | None:
        if self.before is None:
            return None
        return "level" if self.cost == self.before else "down" if self.cost < self.before else "up"


def _roughly(costs: Sequence[int]) -> int:
    return int(round(fmean(costs), -1))


def costliest_habit(reviews: Sequence[Review]) -> tuple[Habit, Trend] | None:
    """It is the costliest of all these games, so that a habit which was dropped is seen to be."""
    games = [Counter({lapse.habit: lapse.cost for lapse in each.lapses}) for each in reviews]
    for habit, _ in sum(games, Counter[Habit]()).most_common(1):
        trend = Trend.of([game[habit] for game in games])
        if trend.cost or trend.before:
            return habit, trend
    return None
