import pytest

from capsule.rules.game import Game
from capsule.rules.moves import BANK, Move
from capsule.rules.refusal import IllegalMove, MalformedMove
from tests.support.local import scripted


def play(rolls, moves):
    roller = scripted(*rolls)
    game = Game.opening(roller)
    for move in moves:
        game = game.after(Move.parse(move), roller)
    return game


def test_banking_takes_all_that_scores_with_the_stake():
    game = play(["122334", "24445", "123346"], ["1", "bank"])
    assert (game.scorecard, game.roll.round, game.roll.stake) == ([550], 2, 0)


def test_a_fill_rolls_all_six_with_the_points_at_stake():
    game = play(["123456", "222333", "122334"], ["123456", "222333"])
    assert (game.roll.round, game.roll.number, game.roll.stake) == (1, 3, 4000)


def test_a_farkle_loses_the_stake_and_opening_farkles_need_no_move():
    game = play(["111234", "234", "223346", "122334"], ["111"])
    assert (game.scorecard, game.roll.round) == ([0, 0], 3)
    assert [(roll.dice, roll.stake) for roll in game.fresh_farkles] == [
        ("234", 1000),
        ("223346", 0),
    ]


def test_the_game_ends_after_ten_rounds():
    game = play(["122334"] * 10, ["bank"] * 10)
    assert (game.over, game.score) == (True, 1000)
    with pytest.raises(IllegalMove):
        game.after(BANK, scripted())


@pytest.mark.parametrize(
    "typed",
    [
        *("155", "1 5 5", "5,1,5", "⚀⚄⚄", "１５５", "155\n", " 1, 5, 5\r\n", "1+5+5", "1-5-5"),
        *("Keep 155.", "١٥٥", "5、1、5", "⚀\ufe0f ⚄\ufe0f ⚄\ufe0f", "\ufeff155", "1\t5\xa05"),
    ],
)
def test_a_keep_typed_any_ordinary_way(typed):
    assert Move.parse(typed) == Move("155")


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("", "no_dice"),
        (" ,\n", "no_dice"),
        ("17", "not_a_die"),
        ("100", "not_a_die"),
        ("one", "not_a_die"),
        ("1111111", "too_many_dice"),
    ],
)
def test_malformed_moves(typed, reason):
    with pytest.raises(MalformedMove, match=reason):
        Move.parse(typed)
