"""One position to decide, with its answer and the reason for it."""

from datetime import date
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

from capsule.rules.coach import advice, card
from capsule.rules.coach.average import Option, coach_for
from capsule.rules.coach.chase import Chase, Need
from capsule.rules.coach.reasons import Reason, reason
from capsule.rules.coach.verdicts import HOUSE, Goals, Verdict, judge
from capsule.rules.game import Roll
from capsule.rules.moves import Move
from capsule.rules.scoring import FARKLE

Grade = Literal["best", "sound", "wrong"]


class Answer(NamedTuple):
    move: Move
    grade: Grade
    worse: Move  # this answer, or the tempting one if this one is best
    reason: Reason | None = None  # why the best move is better than that, for a total
    teaching: card.Teaching | None = None  # for the average


class Puzzle(NamedTuple):
    roll: Roll
    need: Need | None  # None when playing for the average
    options: list[Option]  # best first
    tempting: Move
    chase: Chase
    goals: Goals | None = None  # those of the game that a drill comes from

    @classmethod
    def of(cls, roll: Roll, need: Need | None = None, chase: Chase | None = None) -> "Puzzle":
        """What tempts is the move that was made there, or else the best other one on average."""
        coach, solved = coach_for(FARKLE), chase or Chase(filter(None, [need]))
        by_average = coach.options(roll.dice, roll.stake)
        options = solved.options(need, roll) if need else by_average
        others = [move for move, _ in by_average if move != options[0].move]
        tempting = next((move for move in others if move == roll.move), others[0])
        return cls(roll, need, options, tempting, solved)

    @property
    def best(self) -> Move:
        return self.options[0].move

    def answer(self, text: str) -> Answer | None:
        move = next((move for move, _ in self.options if str(move) == text), None)
        if move is None:
            return None
        made, is_best, goals = self.roll.after(move), move == self.best, self.goals or {}
        verdict = None if is_best else judge([(made, goals)])[0]
        is_wrong = verdict and (self.goals is None or verdict.mistake)
        grade: Grade = "wrong" if is_wrong else "best" if is_best else "sound"
        worse = self.tempting if is_best else move
        if self.need:
            why = reason(self.roll, self.need, self.chase, self.best, worse)
            return Answer(move, grade, worse, why)
        if verdict and is_wrong:
            return Answer(move, grade, worse, teaching=verdict.teaching)
        is_exception = advice.card_teaching(made, goals.get(HOUSE)) == "exception"
        return Answer(move, grade, worse, teaching="exception" if is_exception else None)


def drill(verdict: Verdict) -> Puzzle:
    """It is asked for the average if that is how the review faulted it, or else for the house."""
    puzzle = Puzzle.of(verdict.roll)
    if verdict.kind == "threw" or verdict.other != puzzle.best:
        puzzle = Puzzle.of(verdict.roll, verdict.goals.get(HOUSE))
    return puzzle._replace(goals=verdict.goals)


def daily_puzzle(day: date) -> Puzzle:
    dice, stake, *target = _book()[day.toordinal() % len(_book())].split()
    return Puzzle.of(Roll(1, 1, int(stake), dice), Need(*map(int, target)) if target else None)


@cache
def _book() -> list[str]:
    """Each line has dice and a stake and, for a target, rounds and points."""
    return (files("capsule.rules.coach") / "puzzles.txt").read_text().splitlines()
