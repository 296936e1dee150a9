"""The line under the moves, which says what there is to play for."""

import random
import re

import pytest

from capsule.rules.chase import Chase, Need

TODAY = "2026-12-25"
HOUSE = 8600


def goal_line(page):
    return page.text.partition("\n\n")[2].partition("\n")[0]


def rivals_score(local, scores):
    for number, score in enumerate(scores):
        rival = local.player(f"R{number}")
        local.score(rival, TODAY, 1)
        query = "UPDATE daily_games SET score = ? WHERE player_id = ?"
        local.store.db.execute(query, [score, rival.id])


@pytest.mark.parametrize(
    ("rivals", "own_best", "line"),
    [
        ([1000, 900, 800], 0, "First place takes 300 more than you can bank now (32% chance)."),
        ([650], 0, "Banking now takes first place."),
        ([700], 0, "Banking now ties for first place."),
        ([500], 0, "You share first place, and banking now passes R0."),
        ([300], 4, "You hold first place, and beating the house"),
        ([5000, 4900, 800], 0, "Third place takes 100 more than you can bank now ("),
        ([5000, 4900, 4800, 700], 10, "Passing R3 takes 50 more"),
        ([5000, 4900, 4800, 600, 300], 0, "You have passed R4, and banking now passes R3."),
        ([5000, 4900, 4800], 10, "Beating your own best takes 350 more"),
        ([5000, 4900, 4800], 0, "Third place takes 4,100 more than you can bank now (under 1%"),
        ([5000, 4900, 400], 0, "You have reached the top three, and passing R1 takes 4,250"),
        ([400], 6, "You hold first place, and banking now beats your own best."),
        ([], 0, "Beating the house takes 7,950 more"),
    ],
)
def test_in_the_last_round_with_500_banked_and_200_to_bank(local, rivals, own_best, line):
    ada = local.player("Ada")
    if own_best:
        local.score(ada, "2026-12-01", own_best)
    rivals_score(local, rivals)
    rolls = ["122334"] * 5 + ["223346"] * 4 + ["122334", "12334"]
    local.script(ada, TODAY, rolls, ["bank"] * 5 + ["1"])
    assert goal_line(ada.board())[: len(line)] == line


def test_past_the_house_and_beyond_the_odds(local):
    ada = local.player("Ada")
    local.script(ada, TODAY, ["111234"] * 10, ["bank"] * 9)
    assert goal_line(ada.board()) == "You have beaten the house."
    rivals_score(local, [40_000])
    assert goal_line(ada.board()).endswith("first place takes 30,000 more than you can bank now.")


@pytest.mark.parametrize("seed", range(3))
def test_every_line_of_a_game_agrees_with_the_odds(local, seed):
    chance = random.Random(seed)
    rivals = sorted((50 * chance.randrange(20, 160) for _ in range(4)), reverse=True)
    rivals_score(local, rivals)
    totals = {"first place": rivals[0], "house": HOUSE + 50, "third place": rivals[2]}
    totals |= {f"r{number}": score + 50 for number, score in enumerate(rivals)}
    totals["top three"] = rivals[2]
    aims = set()
    for number in range(3):
        player = local.player(f"P{number}")
        page = player.board()
        while page.moves:
            game = local.store.games.offered(player.id, local.capsule.clock().date()).game
            aims.add(check(goal_line(page).lower(), game.roll, game.score, totals))
            page = player.open(chance.choice(page.moves[:2]))
        local.store.db.execute("UPDATE accounts SET banned = 1 WHERE id = ?", [player.id])
    assert len(aims) > 1


def check(line, roll, score, totals):
    """Holds one line to the odds, and gives the total that it aims at."""

    def named(clause):
        return totals[re.search("|".join(totals), clause)[0]]

    def odds(total):
        need = Need.at(roll, score, total)
        return Chase([need]).options(need, roll)[0].worth

    *passed, step = line.split(", and ")
    assert all(named(clause) <= score for clause in passed)
    if step.startswith("you "):
        assert score >= max(totals.values())
        return None
    aim = named(step)
    if step.startswith("banking now"):
        assert score < aim <= score + roll.bankable
    else:
        short, percent = re.search(r"takes ([\d,]+) more.*\((.*)% chance", step).groups()
        assert int(short.replace(",", "")) == aim - score - roll.bankable > 0
        shown = {"under 1": 0, "over 99": 100}.get(percent, percent)
        assert int(shown) == round(100 * odds(aim))
    in_order = [totals[name] for name in ("first place", "house", "third place")]
    in_reach = [total for total in in_order if total > score and round(100 * odds(total)) >= 10]
    assert aim == (in_reach[0] if in_reach else min(t for t in totals.values() if t > score))
    return aim
