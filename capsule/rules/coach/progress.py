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
# The dice decide which choices come up, so a change of up to this share says little.
_NOISE = 0.2


class Trend(NamedTuple):
    """What mistakes cost a game, in the last `games` and before them."""

    games: int
    cost: int
    before: int | None  # None while there are too few games to compare

    @classmethod
    def of(cls, costs: Sequence[int]) -> "Trend":
        """`costs` are those of the latest games, oldest first."""
        if len(costs) < _FEWEST_TO_COMPARE:
            return cls(len(costs), _mean(costs), None)
        half = len(costs) // 2
        return cls(half, _mean(costs[-half:]), _mean(costs[-2 * half : -half]))

    @property
    def direction(self) -> Literal["down", "up", "level"] | None:
        if self.before is None:
            return None
        if abs(self.cost - self.before) <= _NOISE * max(self.cost, self.before):
            return "level"
        return "down" if self.cost < self.before else "up"


def _mean(costs: Sequence[int]) -> int:
    return int(fmean(costs) + 0.5)  # a half is rounded up, as in every other average


def costliest_habit(reviews: Sequence[Review]) -> tuple[Habit, Trend] | None:
    """It is the costliest of all these games, so that a habit which was dropped is seen to be."""
    games = [Counter({lapse.habit: lapse.cost for lapse in each.lapses}) for each in reviews]
    for habit, _ in sum(games, Counter[Habit]()).most_common(1):
        trend = Trend.of([game[habit] for game in games])
        if trend.cost or trend.before:
            return habit, trend
    return None
