import hashlib
from collections import Counter
from datetime import date, timedelta

import pytest

from capsule.rules.coach.early_puzzles import early_puzzle
from capsule.rules.coach.habits import habit
from capsule.rules.coach.puzzles import daily_puzzle

TWO_YEARS = 731


def digest(puzzles):
    positions = [
        (p.roll.stake, p.roll.dice, p.need and tuple(p.need), str(p.best)) for p in puzzles
    ]
    return hashlib.sha256(repr(positions).encode()).hexdigest()[:16]


@pytest.fixture(scope="module")
def puzzles():
    """Enough days to take in every span of two years, however the book is entered."""
    book = [daily_puzzle(date(2027, 1, 1) + timedelta(days)) for days in range(1001)]
    assert book.pop() == book[0]
    return book + book[:TWO_YEARS]


def shortest_gap(things):
    last, gaps = {}, []
    for day, thing in enumerate(things):
        gaps += [day - last[thing]] if thing in last else []
        last[thing] = day
    return min(gaps)


def test_no_position_comes_twice_in_two_years_nor_dice_in_a_month(puzzles):
    assert shortest_gap((each.roll.dice, each.roll.stake) for each in puzzles) > TWO_YEARS
    assert shortest_gap(each.roll.dice for each in puzzles) > 31


@pytest.mark.parametrize("has_target", [False, True])
def test_no_kind_of_answer_is_right_half_the_time(puzzles, has_target):
    for start in range(0, 1000, 50):
        span = [each for each in puzzles[start:][:TWO_YEARS] if bool(each.need) == has_target]
        kinds = Counter(min(len(each.best.kept), 2) for each in span)
        assert len(kinds) == 3 and max(kinds.values()) < len(span) / 2


def test_every_mistake_tempts_and_is_clearly_wrong(puzzles):
    assert all(each.cost >= (0.01 if each.need else 15) for each in puzzles)
    mistakes = {habit(each.roll, each.tempting, each.best) for each in puzzles if not each.need}
    assert mistakes == {"banked_early", "pressed_on", "kept_too_much", "kept_too_little"}


def test_every_answer_is_set_beside_another_move(puzzles):
    for puzzle in puzzles[:100]:
        for option in puzzle.options:
            best, other = puzzle.contrast(option.move)
            assert (puzzle.grade(best), puzzle.grade(other) != "best") == ("best", True)
            assert option.move in (best, other)


def test_puzzles_never_change(puzzles):
    assert digest(puzzles[:1000]) == "daf396d9b51d02f1"
    early = [early_puzzle(date(2026, 12, 1) + timedelta(days)) for days in range(200)]
    assert digest(early) == "8332e058ec5ad1b2"
