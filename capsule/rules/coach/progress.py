"""Whether a player is getting better, and what they should work on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from math import sqrt
from statistics import fmean, variance
from typing import NamedTuple

from capsule.rules.coach.habits import Habit
from capsule.rules.coach.review import Blame
from capsule.rules.game import Roll

# The last ten games are set beside the ten before.
GAMES = 10
_FEWEST = 5
# A change is clear beyond so many standard errors, and bad news takes more than good.
# docs/coach.md says how often these are passed by chance.
_CLEAR_IN_MOVES = 1.55
_CLEAR_IN_POINTS = 2.7
_BAD_NEWS = 0.9
# A smaller change in the average would not look like one.
_WORTH_TELLING = 0.15
_DRILLS = 5
# A mistake of fewer points than this makes a poor question.
_WORTH_ASKING = 30


class Rating(NamedTuple):
    """A finished game's mistakes. `moves` is 0 if they were not counted."""

    cost: int
    moves: int
    wrong_moves: int


class Trend(NamedTuple):
    games: int
    cost: int  # of a game's mistakes, on average over so many of the latest games
    before: int | None  # None unless it has changed by more than chance would explain

    @classmethod
    def of(cls, ratings: Sequence[Rating]) -> "Trend":
        """`ratings` are oldest first."""
        half = len(ratings) // 2
        old, new = ratings[-2 * half : -half], ratings[-half:]
        if half >= _FEWEST and _has_changed(old, new):
            return cls(half, _mean(new), _mean(old))
        return cls(len(ratings[-GAMES:]), _mean(ratings[-GAMES:]), None)


def _has_changed(old: Sequence[Rating], new: Sequence[Rating]) -> bool:
    """Whether the cost of mistakes has changed by more than chance would explain.

    The average must have moved noticeably. One of two finer measures must also have moved
    clearly in the same direction: the share of moves that were wrong, or the cost of each game.
    """
    if abs(_mean(new) - _mean(old)) <= _WORTH_TELLING * _mean(old):
        return False
    sign = 1 if _mean(new) > _mean(old) else -1
    # Square roots keep one disastrous game from hiding a change in the others.
    in_points = _errors(*([sqrt(each.cost) for each in games] for games in (old, new)))
    moves = ([at < g.wrong_moves for g in games for at in range(g.moves)] for games in (old, new))
    in_moves = _errors(*moves) if all(each.moves for each in (*old, *new)) else 0
    margin = max(sign * in_points - _CLEAR_IN_POINTS, sign * in_moves - _CLEAR_IN_MOVES)
    return margin > (_BAD_NEWS if sign > 0 else 0)


def _errors(old: Sequence[float], new: Sequence[float]) -> float:
    """By how many standard errors the mean has risen."""
    error = sqrt(sum(variance(each) / len(each) for each in (old, new)))
    return (fmean(new) - fmean(old)) / max(error, 1e-9)


def _mean(ratings: Sequence[Rating]) -> int:
    return int(fmean(each.cost for each in ratings) + 0.5)  # a half is rounded up, as everywhere


def costliest_habit(games: Mapping[date, list[Blame]]) -> Habit | None:
    costs = Counter[Habit | None]()
    for each in (blame for blames in games.values() for blame in blames if blame.habit):
        costs[each.habit] += each.mistake
    return max(costs, key=lambda habit: costs[habit], default=None)


def drills(games: Mapping[date, list[Blame]]) -> list[tuple[date, Roll]]:
    """The newest mistakes, most of them of the costliest habit. The others come in between."""
    habit, found = costliest_habit(games), _questions(games)
    chosen = [(day, each.roll) for day, each in found if each.habit == habit]
    others = [(day, each.roll) for day, each in found if each.habit != habit]
    for at, other in enumerate(others[: max(0, min(len(chosen) - 1, _DRILLS // 2))]):
        chosen.insert(2 * at + 1, other)
    return chosen[:_DRILLS]


def drills_of_a_game(day: date, blames: list[Blame]) -> list[tuple[date, Roll]]:
    return [(day, each.roll) for _, each in _questions({day: blames})[:_DRILLS]]


def _questions(games: Mapping[date, list[Blame]]) -> list[tuple[date, Blame]]:
    """Each game's costliest come first, and trifles last. No problem is asked twice."""
    found = [(day, each) for day in games for each in games[day] if each.habit]
    found.sort(key=lambda q: (q[1].mistake >= _WORTH_ASKING, q[0], q[1].mistake), reverse=True)
    first: dict[object, tuple[date, Blame]] = {}
    for day, each in found:
        first.setdefault((each.roll.problem, each.habit), (day, each))
    return list(first.values())
