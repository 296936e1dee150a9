"""One position to decide, with its answer and the reason for it."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

from capsule.rules.coach.average import Option, coach_for
from capsule.rules.coach.chase import Chase, Need
from capsule.rules.coach.reasons import Reason, reason
from capsule.rules.coach.verdicts import Verdict
from capsule.rules.game import Roll
from capsule.rules.moves import Move
from capsule.rules.scoring import FARKLE

# Nobody could be expected to judge a smaller difference.
CLEAR_POINTS = 30
CLEAR_CHANCE = 0.03
_DRILLS = 5
_MOST_WITH_ONE_ANSWER = 2


class Answer(NamedTuple):
    move: Move
    grade: Literal["best", "close", "wrong"]
    worse: Move  # this answer, or the tempting one if this one is best
    reason: Reason  # why the best move is better than that


class Puzzle(NamedTuple):
    roll: Roll
    need: Need | None  # None when playing for the average
    options: list[Option]  # best first
    tempting: Move

    @classmethod
    def of(cls, roll: Roll, need: Need | None = None, chase: Chase | None = None) -> "Puzzle":
        """What tempts is the move that was made there, or else the best other one on average."""
        options = by_average = coach_for(FARKLE).options(roll.dice, roll.stake)
        if need:
            options = (chase or Chase([need])).options(need, roll)
        others = [move for move, _ in by_average if move != options[0].move]
        return cls(roll, need, options, next((m for m in others if m == roll.move), others[0]))

    @property
    def best(self) -> Move:
        return self.options[0].move

    def is_clear_of(self, move: Move) -> bool:
        lead = self.options[0].worth - dict(self.options)[move]
        return lead >= (CLEAR_CHANCE if self.need else CLEAR_POINTS)

    def answer(self, text: str) -> Answer | None:
        move = next((move for move, _ in self.options if str(move) == text), None)
        if move is None:
            return None
        worse = self.tempting if move == self.best else move
        why = reason(self.roll, self.need, self.best, worse)
        if move == self.best:
            return Answer(move, "best", worse, why)
        return Answer(move, "wrong" if self.is_clear_of(move) else "close", worse, why)


def problem(roll: Roll) -> tuple[object, ...]:
    """A key that is equal for positions that differ only in dice that score nothing."""
    return roll.stake, FARKLE.best_keeps[roll.dice]


def drills(verdicts: Iterable[tuple[date, Verdict]]) -> list[tuple[date, Verdict]]:
    """The costliest mistakes that make fair questions, each a different one."""
    chosen: dict[object, tuple[date, Verdict]] = {}
    answers = Counter[int]()
    for day, verdict in sorted(verdicts, key=lambda each: -each[1].mistake):
        roll, better = verdict.roll, verdict.other
        # A slip is asked for the average, so its better move must be the best one for that.
        is_clear = verdict.kind == "threw" or verdict.mistake == verdict.cost >= CLEAR_POINTS
        if better is None or roll.move is None or not is_clear or problem(roll) in chosen:
            continue
        answer = min(len(better.kept), 2)  # to bank, to keep one die, or to keep several
        answers[answer] += 1
        if answers[answer] <= _MOST_WITH_ONE_ANSWER:
            chosen[problem(roll)] = day, verdict
    return list(chosen.values())[:_DRILLS]


def drill(verdict: Verdict) -> Puzzle:
    """A move that threw a match is asked again with its target."""
    return Puzzle.of(verdict.roll, verdict.need if verdict.kind == "threw" else None)


def daily_puzzle(day: date) -> Puzzle:
    dice, stake, *target = _book()[day.toordinal() % len(_book())].split()
    return Puzzle.of(Roll(1, 1, int(stake), dice), Need(*map(int, target)) if target else None)


@cache
def _book() -> list[str]:
    """Each line has dice and a stake and, for a target, rounds and points."""
    return (files("capsule.rules.coach") / "puzzles.txt").read_text().splitlines()
