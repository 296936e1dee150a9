"""The whole book, and what is said of every answer in it and in drills."""

import random
import re
from collections import Counter
from datetime import date, timedelta

import pytest

from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import Chase, Need, banking
from capsule.rules.coach.puzzles import Puzzle, daily_puzzle, drill
from capsule.rules.coach.verdicts import judge
from capsule.rules.game import Roll
from capsule.rules.moves import BANK
from capsule.rules.scoring import FARKLE
from tests.support.ways import reviewed

YEAR = [date(2027, 1, 1) + timedelta(days) for days in range(366)]


@pytest.fixture(scope="module")
def book():
    assert daily_puzzle(YEAR[-1] + timedelta(1)).roll == daily_puzzle(YEAR[0]).roll
    return list(map(daily_puzzle, YEAR))


def test_no_position_comes_twice_in_a_year_nor_dice_in_a_month(book):
    assert len({(each.roll.dice, each.roll.stake) for each in book}) == len(YEAR)
    twice = [each.roll.dice for each in book * 2]
    assert not any(dice in twice[day + 1 : day + 32] for day, dice in enumerate(twice))


def test_the_best_answer_is_clear_of_every_other_legal_move_that_is_offered(book):
    for puzzle in book:
        roll, need = puzzle.roll, puzzle.need
        chase, moves = Chase(filter(None, [need])), [move for move, _ in puzzle.options]
        best, *others = (
            chase.worth(need, roll, move)
            if need
            else coach_for(FARKLE).worth(roll.dice, roll.stake, move)
            for move in moves
        )
        assert len(moves) == len(roll.choices) + 1
        assert best - max(others) >= (0.03 if need else 30)


@pytest.mark.parametrize("has_target", [False, True])
def test_no_kind_of_answer_is_right_half_the_time_nor_a_fill_over_a_tenth(book, has_target):
    sort = [each for each in book if bool(each.need) == has_target]
    kinds = Counter(min(len(each.best.kept), 2) for each in sort)
    assert len(sort) == 183 and len(kinds) == 3 and max(kinds.values()) < len(sort) / 2
    assert sum(each.best.kept == each.roll.dice for each in sort) <= len(sort) / 10


@pytest.fixture(scope="module")
def mistakes():
    chance = random.Random(0)
    return [each for _ in range(40) for each in reviewed(chance, 0.5).verdicts if each.mistake]


def turns_on(puzzle, worse, reason):
    """Whether the reason's facts hold, and `worse` would be no worse if it were taken away."""
    roll, need, best, (kind, points) = puzzle.roll, puzzle.need, puzzle.best, reason
    chase = Chase([need])

    def worth(move, more=0, dice=None):
        stake = roll.stake + roll.points_of(move) + more
        if move == BANK:
            return banking(need, stake)
        return chase.rolling(need, stake, dice or roll.to_roll(move))

    gap, farkled = roll.points_of(best) - roll.points_of(worse), banking(need, 0)
    match kind:
        case "falls_short" | "too_much_to_do":  # had the bank been enough
            is_last = need.rounds == 1
            return (
                points == need.points - roll.bankable > 0
                and is_last == (kind == "falls_short")
                and worth(worse, points) > worth(best)
            )
        case "sure_win":
            return worth(best) == 1 > worth(worse)
        case "left_behind" | "more_points":  # had it scored as much
            has_more_dice = best == BANK or roll.to_roll(worse) > roll.to_roll(best)
            return points == gap and has_more_dice and worth(worse, gap) > worth(best)
        case "more_dice" | "more_of_both":  # had it left as many dice, and scored no less
            return (
                roll.to_roll(worse) < roll.to_roll(best)
                and (-points if kind == "more_dice" else points) == gap
                and worth(worse, max(gap, 0), roll.to_roll(best)) >= worth(best)
            )
        case "too_risky":  # had that roll been unable to farkle
            safe = 1 - FARKLE.risk[roll.to_roll(worse)]
            return (worth(worse) - (1 - safe) * farkled) / safe > worth(best)
        case "fills":  # had the one die filled as seldom
            seldom = FARKLE.fill_chance(roll.to_roll(worse))
            filled = worth(best) * 3 - 2 * farkled
            return roll.to_roll(best) == 1 and worth(worse) > (
                seldom * filled + (1 - seldom) * farkled
            )


def answers(puzzles):
    return [(each, each.answer(str(move))) for each in puzzles for move, _ in each.options]


def test_every_reason_is_one_that_the_answer_turns_on(book, mistakes):
    for puzzles, one_in in ((book, 10), (map(drill, mistakes), 7)):
        given = answers(puzzles)
        for puzzle, (_, _, worse, reason, _) in given:
            assert worse != puzzle.best
            assert reason is None or turns_on(puzzle, worse, reason), (puzzle, worse, reason)
        for_a_total = [answer.reason for puzzle, answer in given if puzzle.need]
        assert for_a_total.count(None) < len(for_a_total) / one_in


def test_one_die_is_kept_for_its_fills_and_not_for_fifty_points():
    answer = Puzzle.of(Roll(10, 3, 400, "255"), Need(1, 1100)).answer("5")
    assert (answer.grade, answer.reason.kind) == ("wrong", "fills")
    assert FARKLE.fill_chance(1) == pytest.approx(1 / 3) == 3 * FARKLE.fill_chance(2)


def test_a_drill_faults_the_move_that_was_made_and_every_other_that_a_review_would(mistakes):
    for verdict in mistakes:
        assert drill(verdict).answer(str(verdict.roll.move)).grade == "wrong"
        for _, answer in answers([drill(verdict)]):
            (judged,) = judge([(verdict.roll.after(answer.move), verdict.goals)])
            assert (answer.grade == "wrong") == bool(judged.mistake) or (
                answer.grade == "best" and not judged.mistake
            )


WORDS = {
    "left_behind": "leaves {} behind",
    "falls_short": "falls {} short",
    "too_much_to_do": "leaves {} to get",
    "too_risky": "too much to risk",
    "more_dice": "adds {}, but leaves",
    "more_points": "passes up {}",
    "more_of_both": "and leaves fewer dice",
    "fills": "One die scores one time in three",
}


def test_every_answer_in_the_book_is_graded_and_its_reason_worded(book, local, clock):
    clock.move_to("2028-01-02 12:00")
    for day, puzzle in zip(YEAR, book, strict=True):
        for _, (move, _, _, reason, _) in answers([puzzle]):
            page = local.get(f"/puzzle/{day}/{move}")
            heading, said = re.search(r"## (.*)\nBest is to [^.]*\.(.*)", page.text).groups()
            assert heading == ("Right!" if move == puzzle.best else "Not quite")
            assert WORDS[reason.kind].format(f"{reason.points:,}") in said if reason else not said
