import random
from statistics import mean, stdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsule.rules import dice
from capsule.rules.coach.average import Coach
from capsule.rules.coach.review import review
from capsule.rules.game import Game
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import FARKLE, XARKLE, every_roll
from tests.support.local import scripted

COACH = Coach(FARKLE)


@pytest.mark.parametrize(
    ("table", "average", "bank_from"),
    [
        (FARKLE, 601.5587, [350, 300, 450, 1050, 3100, 18400]),
        (XARKLE, 542.0632, [300, 250, 400, 950, 2800, 16800]),
    ],
)
def test_figures_that_other_solvers_agree_on(table, average, bank_from):
    coach = Coach(table)
    assert round(coach.round_par, 4) == average
    assert [coach.bank_from(count) for count in range(1, 7)] == bank_from


@pytest.mark.parametrize("stake", [0, 300, 3050, 18350, 18400, 18450, 50_000, 10**7])
@pytest.mark.parametrize("count", range(1, 7))
def test_no_legal_move_beats_the_solution_at_any_stake(count, stake):
    def best(roll):
        moves = [Move(keep.dice) for keep in FARKLE.keeps[roll]]
        return max(COACH.worth(roll, stake, move) for move in [BANK, *moves]) if moves else 0

    average = sum(ways * best(roll) for roll, ways in every_roll(count).items()) / 6**count
    assert COACH.rolling(count, stake) == pytest.approx(average, rel=1e-12)


def test_its_play_averages_what_it_predicts():
    source = random.Random(1)

    def roller(round, number, count):
        return "".join(sorted(source.choices("123456", k=count)))

    scores = []
    for _ in range(4000):
        game = Game.opening(roller)
        while not game.over:
            game = game.after(COACH.options(game.roll.dice, game.roll.stake)[0].move, roller)
        scores.append(game.score)
    assert mean(scores) == pytest.approx(10 * COACH.round_par, abs=3 * stdev(scores) / 4000**0.5)
    assert stdev(scores) == pytest.approx(1950, rel=0.05)
    assert review(game).decisions == 0


@given(st.binary(max_size=8), st.lists(st.integers(0, 30), max_size=40), st.booleans())
def test_par_luck_and_decisions_add_up_to_the_score(secret, choices, finish):
    roller = dice.roller(secret, 1)
    game = Game.opening(roller)
    for choice in choices + [0] * 10 * finish:
        if not game.over:
            moves = [BANK, *(Move(keep.dice) for keep in FARKLE.keeps[game.roll.dice])]
            game = game.after(moves[choice % len(moves)], roller)
    reviewed = review(game)
    luck, cost = (
        sum(getattr(each, part) for each in reviewed.verdicts) for part in ("luck", "cost")
    )
    assert 10 * COACH.round_par + luck - cost == pytest.approx(game.score, abs=1e-6)
    assert all(verdict.cost >= 0 for verdict in reviewed.verdicts)
    assert (reviewed.par, reviewed.decisions) == (6016, -round(cost))
    assert abs(luck - reviewed.luck) <= 1


def test_a_bad_choice_is_named_with_the_better_one():
    roller = scripted("111234", "22334")
    game = Game.opening(roller).after(Move("1"), roller)
    lapse = review(game).lapse
    (mistake,) = lapse.verdicts
    assert mistake.other == BANK
    assert mistake.cost == pytest.approx(1000 - COACH.rolling(5, 100))
