"""What a review says before its figures. The house has 8,600."""

import random
import re
from datetime import date

import pytest

from capsule.cli.simulation import play_out
from capsule.rules.coach.goals import Marks

TODAY = "2026-12-25"
HAUL, FARKLE = "111234", "223346"


def points(local, rolls, moves, marks=None):
    local.script(local.player("Ada"), TODAY, rolls, moves, marks)
    return told(local.get(f"/games/{TODAY}/1"))


def told(page):
    return [point[2:] for point in page.text.partition("\n\n## Luck")[0].split("\n\n")[1:]]


def test_it_opens_with_the_move_that_gave_up_the_match(local):
    first, *_ = points(local, [HAUL] * 8 + [FARKLE, "234555"], ["bank"] * 9)
    assert re.fullmatch(
        r"Banking 500 in round 10 left no chance of beating the house. With 2 3 4 5 5 5, "
        r"keeping 5 5 5 and rolling three dice would have made it \d\d%. The move was right .*",
        first,
    )


def test_but_not_if_that_move_made_sure_of_a_place(local):
    first, *_ = points(local, [HAUL] * 8 + [FARKLE, "234555"], ["bank"] * 9, Marks(8500, 0))
    assert first == "The house was just too strong: this 8,500 was played with no mistakes."


def test_a_bank_that_makes_a_win_certain_is_not_marked_down(local):
    local.script(local.player("Ada"), TODAY, [HAUL] * 8 + ["234666", "122334"], ["bank"] * 10)
    page = local.get(f"/games/{TODAY}/1")
    assert told(page)[0] == "Well played: this 8,700 was played with no mistakes."
    assert "banked 100 (played to win)" in page and "gamble" not in page
    assert "* Decisions −304" in page and "accounts for 304 of that, so mistakes cost 0." in page
    assert "Mistakes 0" in local.get(f"/games/{TODAY}/1.txt")


@pytest.mark.parametrize(
    ("rolls", "moves", "openings"),
    [
        (
            [FARKLE] * 4 + ["122334", "223345", "122334", HAUL, "22334"],
            ["bank", "bank", "bank", "1"],
            [
                "Banking too soon cost 927 points over 3 moves. In round 6, with 2 2 3 3 4 5, "
                "keeping 5 and rolling five dice was better than banking 50. With five dice to "
                "roll, the risk of a farkle is 8%, and 50 is too little to stop for.",
                "Passing up points cost 596 points. In round 8, with 1 1 1 2 3 4, banking 1,000 "
                "was better than keeping 1 and rolling five dice. Count what you leave behind: "
                "the 900 passed up here is more than the extra dice win back.",
                "The dice were cruel,",
            ],
        ),
        (
            ["234666", "123", "23"],
            ["666", "1"],
            ["Rolling on too long cost 259 points over 2 moves. In round 1,", "The dice were"],
        ),
        (
            [FARKLE] * 4 + ["123345", "2334"],
            ["15"],
            ["The dice decided it: this 0 was played with only small slips.", "The dice were"],
        ),
        (
            [HAUL] * 10,
            ["bank"] * 10,
            ["Well played: this 10,000 was played with no mistakes.", "The dice were charmed,"],
        ),
    ],
)
def test_else_with_the_costliest_habit_the_dice_or_praise(local, rolls, moves, openings):
    said = points(local, rolls, moves)
    assert [point[: len(start)] for point, start in zip(said, openings, strict=True)] == openings


@pytest.mark.parametrize("slip", [0, 0.2, 0.9])
def test_every_review_is_short_and_names_only_stakes_that_were_met(local, slip):
    chance, day = random.Random(1), date.fromisoformat(TODAY)
    for number in range(8):
        daily = local.store.games.offered(local.player(f"P{number}").id, day)
        game = play_out(daily.game, daily.roller, slip, chance)
        local.store.games.record(daily, game, Marks(7000, 4000))
        if game.over:
            said = told(local.get(f"/games/{TODAY}/{daily.player_id}"))
            assert 1 <= len(said) <= 3 and len(said[0]) < 330 and not re.search(r"\.\d", said[0])
            stakes = re.findall(r"([\d,]+) at stake", " ".join(said))
            highest = max(roll.total for roll in game.rolls)
            assert all(int(stake.replace(",", "")) <= highest for stake in stakes)
