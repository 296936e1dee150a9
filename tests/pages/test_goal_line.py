"""The two lines under the moves, which say what there is to play for."""

import random
import re

import pytest

from capsule.rules.coach.chase import Chase, Need

TODAY = "2026-12-25"
HOUSE = 8600


def goal_lines(page):
    lines = page.text.split("\n\n")[1].splitlines()
    return [line[2:] for line in lines if line[0] in "🏠🎯"]


def rivals_score(local, scores):
    for number, score in enumerate(scores):
        rival = local.player(f"R{number}")
        local.score(rival, TODAY, 1)
        query = "UPDATE daily_games SET score = ? WHERE player_id = ?"
        local.store.db.execute(query, [score, rival.id])


@pytest.mark.parametrize(
    ("rivals", "earlier", "line"),
    [
        ([1000], [], "R0 is 1st with 1,000. You need 300 more than you can bank now (32%"),
        ([650], [], "R0 is 1st with 650. Banking now beats that."),
        ([700], [9], "R0 is 1st with 700. Banking now ties that."),
        ([500], [], "You share 1st place with R0 (500)."),
        ([300, 200], [], "You are 1st, ahead of R0 (300)."),
        ([5000, 800, 400], [], "R1 is 2nd with 800. You need 100 more"),
        ([5000, 800, 800], [], "R1 is 2nd with 800."),
        ([5000, 4900, 500], [], "R1 is 2nd with 4,900."),
        ([5000, 4900, 4800, 600], [], "R2 is 3rd with 4,800. You need 4,100 more"),
        ([0], [10, 6, 6], "Your average is 733. You need 50 more than you can bank now"),
        ([], [10, 0], "Your average is 500. Banking now beats that."),
        ([], [9, 0], "Your best is 900. You need 250 more"),
        ([], [7], "Your best is 700. You need 50 more"),
        ([], [4], "You have beaten your best (400)."),
    ],
)
def test_in_the_last_round_with_500_banked_and_200_to_bank(local, rivals, earlier, line):
    ada = local.player("Ada")
    for day, hundreds in enumerate(earlier, 1):
        local.score(ada, f"2026-12-0{day}", hundreds)
    rivals_score(local, rivals)
    rolls = ["122334"] * 5 + ["223346"] * 4 + ["122334", "12334"]
    local.script(ada, TODAY, rolls, ["bank"] * 5 + ["1"])
    house, field = goal_lines(ada.board())
    assert house == (
        "The house has 8,600. You need 7,950 more than you can bank now (under 1% with best play)."
    )
    assert field[: len(line)] == line


def test_past_the_house_and_beyond_the_odds(local):
    ada = local.player("Ada")
    local.script(ada, TODAY, ["111234"] * 10, ["bank"] * 9)
    assert goal_lines(ada.board()) == ["You have beaten the house (8,600)."]
    rivals_score(local, [40_000])
    assert goal_lines(ada.board())[1].endswith("need 30,000 more than you can bank now.")


@pytest.mark.parametrize("seed", range(3))
def test_every_line_of_a_game_agrees_with_the_odds_and_the_standings(local, seed):
    chance = random.Random(seed)
    rivals = sorted((50 * each for each in chance.sample(range(10, 90), 4)), reverse=True)
    rivals_score(local, rivals)
    player, aims = local.player("Ada"), set()
    page = player.board()
    while page.moves:
        game = local.store.games.offered(player.id, local.capsule.clock().date()).game
        house, field = goal_lines(page)
        check(house, game, HOUSE + 50)
        if ahead := [score for score in rivals[:3] if score > game.score]:
            assert re.match(f"R{len(ahead) - 1} is {len(ahead)}.. with {ahead[-1]:,}", field)
            check(field, game, ahead[-1])
        aims.add(len(ahead))
        page = player.open(chance.choice(page.moves[:2]))
    assert len(aims) > 1


def check(line, game, total):
    need = Need.at(game.roll, game.score, total)
    if need.points <= game.roll.bankable:
        assert "Banking now" in line
        return
    short, percent = re.search(r"need ([\d,]+) more.*\((.*)%", line).groups()
    assert int(short.replace(",", "")) == need.points - game.roll.bankable
    exact = 100 * Chase([need]).options(need, game.roll)[0].worth
    assert percent == ("under 1" if exact < 1 else "over 99" if exact > 99 else f"{exact:.0f}")
