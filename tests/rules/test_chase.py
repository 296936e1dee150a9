import random
from collections import Counter
from functools import cache
from importlib.resources import files
from itertools import combinations, product

import numpy as np
import pytest

from bench.tables import solve_odds, solve_percents
from capsule.pages.kit import templates
from capsule.rules.coach import chase
from capsule.rules.coach.chase import Chase, Need
from capsule.rules.game import ROUNDS, Game, Roll
from capsule.rules.refusal import Refusal
from capsule.rules.scoring import FARKLE, in_order
from capsule.rules.text import totals


def say_percent(chance):
    return templates.environment().get_template("parts/words.txt").module.percent(chance)


@pytest.mark.parametrize(
    ("rounds", "points", "playing_for_it", "on_average"),
    [
        (1, 50, "97.69%", "78.27%"),
        (1, 2000, "10.76%", "4.13%"),
        (5, 5000, "15.29%", "8.96%"),
        (10, 6000, "54.31%", "46.27%"),
        (10, 10_000, "6.61%", "3.60%"),
    ],
)
def test_known_odds(rounds, points, playing_for_it, on_average):
    need = Need(rounds, points)
    assert (f"{need.chance:.2%}", f"{need.chance_on_average:.2%}") == (playing_for_it, on_average)


def test_the_shipped_table_is_what_the_solver_gives():
    playing_for_it, on_average = solve_odds()
    for rounds in range(ROUNDS + 1):
        needs = [Need(rounds, points) for points in range(0, 20_001, 50)]
        assert [n.chance for n in needs] == pytest.approx(playing_for_it[rounds], abs=1e-12)
        assert [n.chance_on_average for n in needs] == pytest.approx(on_average[rounds], abs=1e-12)


@cache
def throws(dice):
    """Every throw, counted by the legal keeps that it allows. Shares only the scoring table."""
    found = Counter()
    for faces, ways in Counter(map(in_order, product("123456", repeat=dice))).items():
        parts = {"".join(part) for size in range(dice) for part in combinations(faces, size + 1)}
        keeps = {(FARKLE.points[part], len(part)) for part in parts if part in FARKLE.points}
        found[frozenset(keeps)] += ways / 6**dice
    return found


@cache
def brute_force(rounds, needed, stake=0, dice=6):
    if needed <= 0 or not rounds:
        return float(needed <= 0)
    chance = 0
    for keeps, likelihood in throws(dice).items():
        outcomes = [brute_force(rounds - 1, needed - stake - points) for points, _ in keeps]
        outcomes += [
            brute_force(rounds, needed, stake + points, dice - kept or 6)
            for points, kept in keeps
            if stake + points < needed
        ]
        chance += likelihood * max(outcomes or [brute_force(rounds - 1, needed)])
    return chance


@pytest.mark.parametrize("rounds", [1, 2, 3])
def test_the_solver_agrees_with_brute_force(rounds):
    needs = [Need(rounds, points) for points in (50, 350, 700)]
    chase = Chase(needs)
    for need in needs:
        assert need.chance == pytest.approx(brute_force(*need))
        for stake, dice in product(range(0, need.points + 200, 150), range(1, 7)):
            assert chase.rolling(need, stake, dice) == pytest.approx(
                brute_force(*need, stake, dice)
            )


def test_the_solver_wins_as_often_as_it_says():
    source, total, games = random.Random(1), 2000, 3000
    chase = Chase(Need(rounds, points) for rounds in (1, 2) for points in range(50, total + 1, 50))

    def roller(round, number, dice):
        return in_order(source.choices("123456", k=dice))

    best = cache(lambda need, roll: chase.options(need, roll)[0].move)
    wins = 0
    for _ in range(games):
        game = Game((Roll(8, 1, 0, "122334"),)).after(
            best(Need(1, 50), Roll(8, 1, 0, "122334")), roller
        )
        while not game.over and game.score - 100 < total:
            game = game.after(best(Need.at(game.roll, game.score - 100, total), game.roll), roller)
        wins += game.score - 100 >= total
    chance = Need(2, total).chance
    assert wins / games == pytest.approx(chance, abs=3 * (chance * (1 - chance) / games) ** 0.5)
    assert wins / games > Need(2, total).chance_on_average + 0.03


@pytest.mark.parametrize(
    "typed",
    [
        *("3 2000", "3 2,000", "3 2 000", "3, 2.000", "3/2000", "3,2000", "３　２０００", "3 2k"),
        *("2,000 in 3 rounds", "3\n2\u202f000\n", "3 rounds, 2'000 points", "2 000 3", "٣ ٢٠٠٠"),
    ],
)
def test_two_numbers_typed_any_ordinary_way(typed):
    assert totals.rounds_and_points(typed) == (3, 2000)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("3 500 points", (3, 500)),
        ("3 2.5k", (3, 2500)),
        ("10 10 000", (10, 10_000)),
        ("10 6000", (10, 6000)),
        ("3 2 k", (3, 2000)),
        ("1 round, 1,500", (1, 1500)),
        ("rounds: 8, need 2000", (8, 2000)),
        ("4", (4, None)),
    ],
)
def test_numbers_that_could_be_misread(typed, read):
    assert totals.rounds_and_points(typed) == read


@pytest.mark.parametrize(
    "typed", ["", "many", "1,500", "0 500", "11 500", "3 -50", "2 000", "10 000", "2.5k", "1 2 3"]
)
def test_what_is_not_rounds_and_points(typed):
    with pytest.raises(Refusal):
        totals.rounds_and_points(typed)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        *[
            (each, "that is 3.")
            for each in ("round 8, need 2000", "2000 in Round #8", "r8 2k", "turn 8 2000")
        ],
        ("8th round, 2000", "that is 3."),
        ("3 rounds, 2 thousand", "write the points in full"),
        ("3 20 hundred", "write the points in full"),
    ],
)
def test_what_could_mean_something_else_is_asked_again(local, typed, why):
    page = local.get("/odds", typed)
    assert page.status == 10 and why in page.meta


def test_the_shipped_percents_are_the_solvers():
    shipped = np.load(files("capsule.rules.coach") / "percents.npz")["arr_0"]
    assert np.array_equal(shipped, solve_percents())


@pytest.mark.parametrize("stake", [0, 450, 2850, 2900, 6000])
@pytest.mark.parametrize("need", [Need(1, 7000), Need(4, 6500), Need(10, 20_000)])
def test_the_percent_is_the_best_moves_at_any_stake(need, stake):
    roll = Roll(1, 1, stake, "123345")
    exact = Chase([need]).options(need, roll)[0].worth
    assert chase.best_chance(need, roll) == pytest.approx(exact, abs=0.01)
    assert say_percent(chase.best_chance(need, roll)) == say_percent(exact)


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (0, "0%"),
        (0.009, "under 1%"),
        (0.01, "1%"),
        (0.336, "34%"),
        (0.991, "over 99%"),
        (1, "100%"),
    ],
)
def test_a_chance_is_a_whole_percent_and_certain_only_when_it_is(chance, words):
    assert say_percent(chance) == words
