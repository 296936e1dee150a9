"""Whether a player is getting better, and what they should work on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from math import sqrt
from statistics import fmean, variance
from typing import NamedTuple

from capsule.rules.coach import advice
from capsule.rules.coach.habits import Habit
from capsule.rules.coach.review import Blame, habit_to_name
from capsule.rules.coach.verdicts import CLOSE_CALL, TRIFLE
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
# A habit is mended if chance would keep it away for so long less often than this.
_SELDOM = 0.01
_DRILLS = 5

Games = Mapping[date, list[Blame]]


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


class _Fault(NamedTuple):
    age: int  # the number of games played since
    blame: Blame
    rule: advice.Rule | None


class Habits:
    """A player's mistakes that threw a match or broke a rule, by habit and newest first."""

    def __init__(self, games: Games) -> None:
        self._games = len(games)
        self._faults = defaultdict[Habit, list[_Fault]](list)
        self._games_since_named: dict[Habit | None, int] = {}
        for age, day in enumerate(sorted(games, reverse=True)):
            self._games_since_named.setdefault(habit_to_name(games[day]), age)
            for each in games[day]:
                rule = each.habit and advice.broken_rule(each.roll, each.need)
                if each.habit and (rule or each.habit == "threw"):
                    self._faults[each.habit].append(_Fault(age, each, rule))

    @property
    def costliest(self) -> Habit | None:
        """The habit that cost most in the last ten games, if it is still there in the last five."""
        costs = {}
        for habit, faults in self._faults.items():
            recent = [each.blame.mistake for each in faults if each.age < GAMES]
            if faults[0].age < _FEWEST and len(recent) > 1 and sum(recent) >= TRIFLE:
                costs[habit] = sum(recent)
        return max(costs, key=lambda habit: costs[habit], default=None)

    def cure(self, habit: Habit) -> advice.Rule | None:
        """The rule that the habit's worst recent mistake is known to have broken."""
        worst = max(self._faults[habit], key=lambda each: (each.age < _FEWEST, each.blame.mistake))
        return worst.rule

    @property
    def mended(self) -> Habit | None:
        """A habit that the player has clearly dropped, if there is one.

        It has not been seen in the last five games or more, and none of their reviews names it.
        Before that it was so frequent that chance would seldom leave such a gap.
        """
        for habit, faults in self._faults.items():
            clean_games = min(faults[0].age, self._games_since_named.get(habit, self._games))
            if clean_games >= _FEWEST and (1 - clean_games / self._games) ** len(faults) < _SELDOM:
                return habit
        return None


def drills(games: Games) -> list[tuple[date, Roll]]:
    """Mistakes of the last ten games, most of them of the costliest habit, and others between."""
    found = _questions(games)
    asked, costliest = [each.habit for _, each in found], Habits(games).costliest
    habit = costliest if costliest in asked else next(iter(asked), None)
    chosen = [(day, each.roll) for day, each in found if each.habit == habit]
    others = [(day, each.roll) for day, each in found if each.habit != habit]
    for at, other in enumerate(others[: max(0, min(len(chosen) - 1, _DRILLS // 2))]):
        chosen.insert(2 * at + 1, other)
    return chosen[:_DRILLS]


def has_drills(games: Games) -> bool:
    return bool(_questions(games))


def drills_of_a_game(day: date, blames: list[Blame]) -> list[tuple[date, Roll]]:
    return [(day, each.roll) for _, each in _questions({day: blames})[:_DRILLS]]


def _questions(games: Games) -> list[tuple[date, Blame]]:
    """The newest game comes first, and its costliest mistake first. No problem is asked twice."""
    latest = sorted(games)[-GAMES:]
    found = [(day, each) for day in latest for each in games[day] if each.mistake >= CLOSE_CALL]
    found.sort(key=lambda question: (question[0], question[1].mistake), reverse=True)
    first: dict[object, tuple[date, Blame]] = {}
    for day, each in found:
        first.setdefault((each.roll.problem, each.habit), (day, each))
    return list(first.values())
