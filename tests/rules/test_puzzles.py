"""The whole book, and what the page says of every answer in it."""

import re
from collections import Counter
from datetime import date, timedelta

import pytest

from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import Chase
from capsule.rules.coach.puzzles import daily_puzzle
from capsule.rules.moves import BANK
from capsule.rules.scoring import FARKLE

YEAR = [date(2027, 1, 1) + timedelta(days) for days in range(366)]
DICE = ["one die", "two dice", "three dice", "four dice", "five dice", "all six"]


@pytest.fixture(scope="module")
def book():
    assert daily_puzzle(YEAR[-1] + timedelta(1)) == daily_puzzle(YEAR[0])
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


def true_reasons(puzzle, worse):
    """Every sentence that would be true of this pair of moves, worked out from the table."""
    roll, need, best = puzzle.roll, puzzle.need, puzzle.best
    everything = FARKLE.best_keeps[roll.dice][-1].points
    points = {move: FARKLE.points.get(move.kept, everything) for move in (best, worse)}
    dice = {move: len(roll.dice) - len(move.kept) or 6 for move in (best, worse)}
    name = {move: DICE[dice[move] - 1] for move in dice}
    risk = {move: f"{FARKLE.risk[dice[move]]:.0%}" for move in dice}
    bank, gap = roll.stake + everything, points[best] - points[worse]
    keeping, enough = f"Keeping {' '.join(worse.kept)}", coach_for(FARKLE).bank_from(dice[worse])
    if BANK not in (best, worse):
        if gap < 0 and dice[worse] < dice[best]:
            yield (
                f"{keeping} adds {-gap:,}, but leaves {name[worse]} to roll. "
                f"That raises the risk of a farkle from {risk[best]} to {risk[worse]}."
            )
        if gap > 0 and dice[worse] > dice[best]:
            yield f"{keeping} leaves more dice to roll, but passes up {gap:,}, and here the points"
        if gap >= 0 and dice[worse] < dice[best]:
            yield f"{keeping} scores {f'{gap:,} less' if gap else 'no more'}, and leaves fewer dice"
    elif need:
        short, later = need.points - bank, ["", "the last round", "the 2 rounds to come"]
        to_get = f"leaves {short:,} to get in {later[need.rounds - 1]}"
        if need.rounds == 1 and worse == BANK and short > 0:
            yield f"Banking falls {short:,} short, with no round left to make that up."
        elif worse == BANK:
            yield f"Banking {to_get}, and that is a longer shot than rolling on."
        else:
            yield f"That {to_get}, while rolling {name[worse]} ends in a farkle {risk[worse]} of"
    elif worse == BANK:
        yield f"With {name[best]} to roll, the risk of a farkle is {risk[best]}, and {bank:,} is"
    elif roll.stake + points[worse] >= enough:
        yield f"With {name[worse]} to roll, bank once you have {enough:,} at stake."
    elif gap > 0:
        yield f"{keeping} leaves {gap:,} behind, and rolling {name[worse]} does not win that back"


def test_every_answer_is_graded_clearly_and_given_a_true_reason(book, local, clock):
    clock.move_to("2028-01-02 12:00")
    for day, puzzle in zip(YEAR, book, strict=True):
        for move, _ in puzzle.options:
            page, is_best = local.get(f"/puzzle/{day}/{move}"), move == puzzle.best
            heading, reason = re.search(r"## (.*)\nBest is to [^.]*\. (.*)", page.text).groups()
            assert heading == ("Right!" if is_best else "Not quite")
            worse = puzzle.tempting if is_best else move
            assert worse != puzzle.best and reason.startswith(tuple(true_reasons(puzzle, worse)))
