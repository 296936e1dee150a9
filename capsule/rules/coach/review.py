"""A game's verdicts, and its score split exactly into par, luck and decisions."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from typing import Literal, NamedTuple

from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import STEP, Need
from capsule.rules.coach.goals import Marks, own_mark
from capsule.rules.coach.habits import Habit
from capsule.rules.coach.verdicts import HOUSE, TRIFLE, GoalName, Goals, Verdict, judge
from capsule.rules.game import ROUNDS, Game, Roll
from capsule.rules.scoring import FARKLE

_SHAKY = 600
# Each grade of the dice holds about a fifth of games.
_DICE_GRADES = ("cruel", "cold", "fair", "kind", "charmed")
_KIND = 400
_LUCK_BETWEEN_GRADES = (-1600, -600, _KIND, 1600)


class Lapse(NamedTuple):
    """The mistakes of a game that share a habit."""

    habit: Habit
    verdicts: list[Verdict]  # worst first

    @property
    def cost(self) -> int:
        return round(sum(each.mistake for each in self.verdicts))

    @property
    def example(self) -> Verdict:
        """The worst that a rule would have mended, or else the worst of all."""
        return min(self.verdicts, key=lambda each: each.teaching in (None, "exception"))


class Blame(NamedTuple):
    """As much of a move's verdict as it takes to follow a player over many games."""

    roll: Roll
    mistake: int
    habit: Habit | None
    need: Need | None  # what it still took to beat the house

    @classmethod
    def each_of(
        cls, moves: Iterable[tuple[Roll, int, Habit | None]], house: int | None
    ) -> Iterator["Blame"]:
        """`moves` are all those of one game, in order."""
        banked = 0
        for roll, mistake, habit in moves:
            need = None if house is None else Need.at(roll, banked, house + STEP)
            yield cls(roll, mistake, habit, need if need and need.is_open else None)
            banked += roll.banked


@dataclass(frozen=True)
class Review:
    """Its figures are whole numbers that add up: luck absorbs the rounding."""

    game: Game
    verdicts: tuple[Verdict, ...]
    mistakes: int  # the figure that players are rated by, which is zero or negative
    is_marked: bool = True  # unless an earlier rule gave a figure that the verdicts do not explain

    @property
    def par(self) -> int:
        return round(ROUNDS * coach_for(FARKLE).round_par)

    @property
    def decisions(self) -> int:
        return -round(sum(verdict.cost for verdict in self.verdicts))

    @property
    def luck(self) -> int:
        return self.game.score - self.par - self.decisions

    @property
    def play_grade(self) -> Literal["sharp", "steady", "shaky"]:
        if -self.mistakes < TRIFLE:
            return "sharp"
        return "steady" if -self.mistakes <= _SHAKY else "shaky"

    @property
    def dice_grade(self) -> str | None:
        if is_gambled_away(self.luck, self.decisions, self.mistakes):
            return None
        return _DICE_GRADES[bisect(_LUCK_BETWEEN_GRADES, self.luck)]

    @property
    def blames(self) -> list[Blame]:
        moves = (each for each in self.verdicts if each.roll.move is not None)
        return [Blame(v.roll, round(v.mistake), v.habit, v.goals.get(HOUSE)) for v in moves]

    @property
    def lapse(self) -> Lapse | None:
        if habit := habit_to_name(self.blames):
            its = (each for each in self.verdicts if each.habit == habit)
            return Lapse(habit, sorted(its, key=lambda each: -each.mistake))
        return None


def is_gambled_away(luck: int, decisions: int, mistakes: int) -> bool:
    """Whether the dice were kind, but moves that were no mistake gave that up in a chase."""
    return luck >= _KIND > luck + decisions - mistakes


def habit_to_name(blames: Iterable[Blame]) -> Habit | None:
    """The habit that a game's review names: its costliest, if its slips are worth a word."""
    costs = Counter[Habit]()
    for each in sorted(blames, key=lambda each: -each.mistake):
        if each.habit and each.habit != "threw":
            costs[each.habit] += each.mistake
    return costs.most_common(1)[0][0] if costs.total() >= TRIFLE else None


def review(
    game: Game, house: int | None = None, marks: tuple[Marks, ...] = (), rated: int | None = None
) -> Review:
    """Review a game that will get no more moves. `marks` go with its rolls, in order.

    `rated` is the figure for its mistakes, if it has been given one. That always stands.
    """
    verdicts = _verdicts(game, house, marks)
    total = round(sum(each.mistake for each in verdicts))
    if rated not in (None, -total):
        unmarked = (Verdict(each.roll, {}, "sound", each.luck, each.cost) for each in verdicts)
        return Review(game, tuple(unmarked), rated or 0, is_marked=False)
    # The costliest mistake absorbs the rounding, so that the costs add up.
    worst = max(verdicts, key=lambda each: each.mistake)
    spare = total - sum(round(each.mistake) for each in verdicts)
    whole = (v._replace(mistake=round(v.mistake) + spare * (v is worst)) for v in verdicts)
    return Review(game, tuple(whole), -total)


# A game's last move, result, review, shared text and drills come in a row.
@lru_cache(maxsize=64)
def _verdicts(game: Game, house: int | None, marks: tuple[Marks, ...]) -> list[Verdict]:
    return judge(list(_with_goals(game, house, marks)))


def last_verdict(game: Game, house: int | None) -> Verdict | None:
    """The verdict on the latest move of a game, which is the one that its review will give."""
    last = [each for each in _with_goals(game, house, ()) if each[0] == game.last_decided]
    return next(iter(judge(last)), None)


def _with_goals(
    game: Game, house: int | None, marks: tuple[Marks, ...]
) -> Iterator[tuple[Roll, Goals]]:
    banked = 0
    for roll, its in zip(game.rolls, chain(marks, repeat(Marks())), strict=False):
        totals: dict[GoalName, int] = {1: its.first, 2: its.second, 3: its.third}
        if own := own_mark(banked, its):
            totals[own.kind] = own.total
        if house is not None:
            totals[HOUSE] = house + STEP
        needs = {goal: Need.at(roll, banked, total) for goal, total in totals.items()}
        yield roll, {goal: need for goal, need in needs.items() if need.is_open}
        banked += roll.banked
