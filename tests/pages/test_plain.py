"""Plain mode, for screen readers and small terminals."""

import pytest

DAY = "2026-12-25"


@pytest.fixture
def ada(local):
    ada = local.newcomer()
    first_roll = ada.follow("/play", "plain mode", "Ada")
    assert "\nYou rolled " in first_roll and "```" not in first_roll
    ada.id = 1
    return ada


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("/leaderboard", "* The house, score 8,600\n* Place 1, Ada, score 300, points +5, you\n"),
        ("/leaderboard", "* Place 2, Bob, score 100, points +3, in round 2\n"),
        ("/play/tournament", "* Bob, points 0, firsts 0, seconds 0, thirds 0, open points +3\n"),
        ("/play/averages/2026-12", "* Ada, average 100, games 1, mistakes −304, you\n"),
        ("/rules", "* Three 1s, 1,000 points\n"),
        ("/strategy", "* Dice to roll 2, risk 44%, bank from 300\n"),
        ("/play/xarkle/1", "* You, score 0, 2 cards"),
    ],
)
def test_every_figure_of_a_table_has_its_label(local, ada, path, line):
    local.score(ada, "2026-12-24", 1), local.score(ada, DAY, 3)
    local.script(local.player("Bob"), DAY, ["122334"] * 2, ["bank"])
    ada.follow("/play/xarkle", "Play the computer")
    assert line in ada.get(path)


def test_the_others_sign_up_as_before(local):
    assert "```You rolled" in local.newcomer().follow("/play", "Choose a name", "Bob")
