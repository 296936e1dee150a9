"""Odds, sound gambles, beating the winner, puzzles and drills."""

import re
from datetime import timedelta
from itertools import product

import pytest

from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import Chase, Need
from capsule.rules.coach.goals import Marks
from capsule.rules.game import Roll
from capsule.rules.moves import BANK
from capsule.rules.scoring import FARKLE

TODAY = "2026-12-25"
# Nine rounds of 1,000, then three 1s again: the average coach banks them.
NINE_HAULS = ["111234"] * 10


def test_odds(local):
    page = local.get("/odds/1/2000")
    assert "Playing for it: 10.76%" in page and "Playing for the average: 4.13%" in page
    assert "1,951 rounds up" in local.get("/odds/1/1951") and "10.76%" in local.get("/odds/1/1951")
    assert local.get("/odds").status == 10
    assert local.get("/odds", "1 2,000").text == local.get("/odds/1/2%20000").text == page.text
    assert local.get(local.get("/odds", "1").meta, "2 000").text == page.text
    assert "from 1 to 10" in local.get("/odds", "11 500").meta
    assert "up to 20,000" in local.get("/odds/10/20001")
    ends = {"10/20000": "under 1%", "10/1000": "over 99%", "10/50": "over 99%", "1/0": "100%"}
    assert all(
        local.get(f"/odds/{path}").text.count(f": {end}\n") == 2 for path, end in ends.items()
    )
    assert local.get("/strategy").link("odds") == "/odds"
    assert all(f"Disallow: {path}\n" in local.get("/robots.txt") for path in ("/odds", "/players/"))


@pytest.mark.parametrize(("marks", "sound"), [(Marks(10_200), True), (Marks(9000), False)])
def test_a_gamble_is_sound_only_when_it_is_needed(local, marks, sound):
    ada, bob = local.player("Ada"), local.player("Bob")
    local.script(ada, TODAY, [*NINE_HAULS, "234"], ["bank"] * 9 + ["111"], marks)
    local.script(bob, TODAY, ["111234"] * 9 + ["123455"], ["bank"] * 10, marks)
    local.score(local.player("Cy"), TODAY, 9)
    page = local.get(f"/games/{TODAY}/1")
    assert ("rolled three dice (much better for 1st place than the usual move)" in page) == sound
    assert ("Rolling on too long" in page) != sound
    assert ("Mistakes 0\n" in local.get(f"/games/{TODAY}/1.txt")) == sound
    assert ("* 2026-12: 0 a game\n" in local.get("/players/1")) == sound
    assert re.search(r"\* Decisions −1\d\d", page.text)
    assert ("Sharp play" in ada.get(f"/play/leaderboard/{TODAY}")) == sound
    assert local.get("/leaderboard").link("Sharpest play: Ada")
    assert ("No drills" in ada.get("/play/drills")) == sound


@pytest.mark.parametrize(
    ("marks", "place"), [(Marks(40_000, 30_000, 10_200), "3rd"), (Marks(40_000, 10_200), "2nd")]
)
def test_a_gamble_for_second_or_third_place_is_sound_too(local, marks, place):
    local.script(local.player("Ada"), TODAY, [*NINE_HAULS, "234"], ["bank"] * 9 + ["111"], marks)
    assert f"(much better for {place} place" in local.get(f"/games/{TODAY}/1")


def test_each_move_keeps_the_rivals_scores_of_its_moment(local):
    ada = local.player("Ada")
    for number, hundreds in enumerate([9, 5, 7, 8]):
        ada.get(ada.board().moves[0])
        local.score(local.player(f"R{number}"), TODAY, hundreds)
    ada.get(ada.board().moves[0])
    query = """SELECT first_score, second_score, third_score FROM rolls
        WHERE player_id = 1 AND outcome = 'bank'"""
    assert local.store.db.execute(query).fetchall() == [
        (0, 0, 0),
        (900, 0, 0),
        (900, 500, 0),
        (900, 700, 500),
        (900, 800, 700),
    ]


def test_beating_yesterdays_winner(local, clock):
    ada, bob = local.player("Ada"), local.player("Bob")
    opening = ada.board().dice
    score = int(re.search(r"scored ([\d,]+)", ada.play().text)[1].replace(",", ""))
    clock.tick(timedelta(days=1))
    assert "Beat yesterday" not in ada.get("/play/practice")
    page = bob.follow("/play/practice", "Beat yesterday's only player")
    assert page.dice == opening and f"{score + 50:,} more beats Ada's {score:,}" in page
    while "Practice over" not in page:
        hint = bob.get(page.link("Hint")).text
        move = re.search(r"Hint: (keep[ \d]+\d|bank)", hint)[1].capitalize()
        assert ("% chance.\n" in hint) == ("more beats" in page)
        page = bob.get(page.link(move if move == "Bank" else f"{move},"))
        assert "That was the best move" in page


def test_the_puzzle_is_the_same_for_everyone_and_stays_at_its_address(local, clock):
    page = local.get("/puzzle")
    assert local.newcomer().get("/puzzle").bare == page.text
    answers = [local.get(url).text for url, _ in page.links if f"/puzzle/{TODAY}/" in url]
    assert sum("Right!" in answer for answer in answers) == 1
    assert all(answer.count("\n* ") == len(answers) for answer in answers)
    assert local.get("/puzzle/2026-12-26").status == 51
    assert local.get(f"/puzzle/{TODAY}/222333").text == page.text
    clock.tick(timedelta(days=400))
    assert local.get(f"/puzzle/{TODAY}").text == page.text != local.get("/puzzle").text


def test_the_strategy_pages_last_round_is_the_solvers(local):
    text = local.get("/strategy").text.partition("## Beating the house")[2]
    needs = [Need(1, points) for points in (50, 300, 350, 700, 1000, 2500, 9000)]
    chase = Chase(needs)
    for need, dice, stake in product(needs, FARKLE.best_keeps, (0, 250, 2000)):
        if FARKLE.best_keeps[dice]:
            roll = Roll(10, 1, stake, dice)
            assert (chase.options(need, roll)[0].move == BANK) == (roll.bankable >= need.points)
    examples = re.findall(r"\* ([\d ]+), needing ([\d,]+): keep ([\d ]+) and .* of (\d+%)", text)
    assert len(examples) == 3
    for dice, points, kept, chance in examples:
        roll, need = Roll(10, 1, 0, dice.replace(" ", "")), Need(1, int(points.replace(",", "")))
        move, worth = chase.options(need, roll)[0]
        assert (" ".join(move.kept), f"{worth:.0%}") == (kept, chance)


def test_its_table_banks_exactly_when_the_solver_would_after_keeping_all(local):
    (table,) = local.get("/strategy").text.split("```")[1::2]
    rows = [line.replace(",", "").split() for line in table.splitlines()[2:]]
    assert len(rows) == 6
    for (dice, _, figure), stake in product(rows, range(50, 20_000, 50)):
        assert (stake >= int(figure)) == (stake >= coach_for(FARKLE).rolling(int(dice), stake))


def test_todays_game_is_offered_only_to_someone_known_to_have_it_still(local):
    ada = local.player("Ada")
    ada.follow("/play/leagues", "Start", "Us")
    paths = ["/puzzle", "/play/leagues/1", "/practice/000000000000" + ".bank" * 9 + "/bank"]
    assert all("Play today's game" in ada.get(path) for path in paths)
    ada.play()
    assert not any("Play today" in ada.get(path).text + local.get(path).text for path in paths)
