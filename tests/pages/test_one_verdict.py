"""Seeded games, by several ways of playing, with every page about them held against the solver."""

import random
import re
from datetime import date, timedelta

import pytest

from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import Chase, Need
from capsule.rules.coach.goals import marks
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import FARKLE

DAYS = 40
COACH = coach_for(FARKLE)


def for_the_average(game, *_):
    return COACH.options(game.roll.dice, game.roll.stake)[0].move


def chasing(game, total):
    need = Need.at(game.roll, game.score, total)
    if game.roll.round < 7 or not need.is_open:
        return for_the_average(game)
    return Chase([need]).options(need, game.roll)[0].move


def from_300(game, *_):
    keep = game.roll.choices[-1].keep
    return BANK if game.roll.bankable >= 300 and not keep.fills else Move(keep.dice)


WAYS = {
    "Average": for_the_average,
    "Chaser": lambda game, house, *_: chasing(game, house + 50),
    "Climber": lambda game, house, first, _: chasing(game, first or house + 2000),
    "Ordinary": from_300,
    "Banker": lambda *_: BANK,
    "Wild": lambda game, *rest: (
        rest[-1].choice(COACH.options(game.roll.dice, game.roll.stake)).move
    ),
}


def figure(pattern, text):
    return int(re.search(f"{pattern} ([+−]?[\\d,]+)", text)[1].replace(",", "").replace("−", "-"))


def chances(game, house):
    """For each roll, the chance of beating the house after its move, and after the best one."""
    needs = {
        roll: Need.at(roll, sum(game.scorecard[: roll.round - 1]), house + 50)
        for roll in game.rolls
    }
    needs = {roll: need for roll, need in needs.items() if roll.move is not None and need.is_open}
    chase = Chase(needs.values())
    return {
        roll: (chase.worth(need, roll, roll.move), chase.options(need, roll)[0].worth)
        for roll, need in needs.items()
    }


def check(local, player, daily, house):
    """Gives the kinds of thing that were said."""
    game, path = daily.game, f"/games/{daily.day}/{player.id}"
    review, shared = local.get(path).text, local.get(f"{path}.txt").text
    result = player.get(f"/play/leaderboard/{daily.day}").text
    story, _, rest = review.partition("## Luck and decisions")
    opening, mistakes, margin = (
        story.split("\n\n")[1],
        figure("Mistakes", shared),
        house - game.score,
    )
    lines = dict(zip(game.rolls, re.findall(r"(?m)^\* [\d ]+: .*", rest), strict=True))
    blamed = {roll for roll, line in lines.items() if " was better " in line}
    odds = chances(game, house)
    thrown = {roll for roll, (made, best) in odds.items() if best - made >= 0.1}

    par, luck, decisions, score = (figure(f"\\* {word}", rest) for word in SUM)
    stored = local.store.db["daily_games"].get((player.id, str(daily.day)))
    costs = sum(
        COACH.options(roll.dice, roll.stake)[0].worth
        - COACH.worth(roll.dice, roll.stake, roll.move)
        for roll in game.rolls
        if roll.move is not None
    )
    assert par + luck + decisions == score == game.score
    priced = re.findall(r"(?:was better by|so this cost) ([\d,]+)\)", rest)
    assert figure("Mistakes", rest) == mistakes == -sum(int(n.replace(",", "")) for n in priced)
    assert ("counts for more than its points" in rest) == (mistakes < decisions)
    for roll, line in lines.items():
        best = COACH.options(roll.dice, roll.stake)[:1]
        gave_up = best and round(best[0].worth - COACH.worth(roll.dice, roll.stake, roll.move))
        assert line.endswith(")") if gave_up and gave_up >= 30 else "no mistake" not in line, line
    assert mistakes >= decisions or "so this cost" in rest
    assert mistakes <= decisions or any(
        COACH.options(roll.dice, roll.stake)[0].move != roll.move
        and (roll not in blamed or "was better by" in lines[roll])
        for roll in game.rolls
        if roll.move is not None
    )
    assert ("Drill" in story) == any(int(n.replace(",", "")) >= 30 for n in priced)
    assert (luck, decisions, mistakes) == (stored["luck"], stored["decisions"], stored["mistakes"])
    assert decisions == -round(costs) and luck == figure("Luck", shared)

    assert all(roll in blamed or "(a fair " in lines[roll] for roll in thrown)
    if thrown and margin >= 0:
        told = int(
            re.search(r" in round (\d+) (was a fair|cut|left no)", opening.split(". ")[0])[1]
        )
        assert any(made < best for roll, (made, best) in odds.items() if roll.round == told)
        assert len(re.findall(r"\d%|no chance|certain", opening)) >= 2
    assert not any(made >= best for roll, (made, best) in odds.items() if roll in blamed)

    assert bool(blamed) == (mistakes < 0)
    is_scolded = bool(re.search(r"points.* was better than|would have made it", story))
    assert not (is_scolded and "Sharp play" in result)
    assert ("with no mistakes" in story) == (not blamed)
    if "dice decided" in story or "too strong" in story:
        assert margin > 0 and not thrown and not is_scolded and -mistakes <= margin
        assert (
            score - luck > house
            if "dice decided" in story
            else house > max(par - 1, par - luck - 1, score - luck - 1)
        )
    assert "to win)" not in review and len(re.findall("(?m)^[🎓🎲]", story)) <= 3

    said = {"thrown": thrown and margin >= 0, "credit": "much better for" in review}
    return {kind for kind in said if said[kind]} | {each for each in PHRASES if each in story}


SUM = ("Par", "Luck", "Decisions", "Score")
PHRASES = ("dice decided", "too strong", "no mistakes", "was a fair", "was better than")


@pytest.mark.parametrize("with_rivals", [False, True])
def test_every_page_words_the_same_verdict(local, clock, farkle, with_rivals):
    store, chance, said = local.store, random.Random(0), {name: [] for name in WAYS}
    players = {name: local.player(name) for name in WAYS}
    for day in (date(2026, 12, 25) + timedelta(days) for days in range(DAYS)):
        clock.move_to(f"{day} 12:00")
        house = store.house.score(day)
        for name in chance.sample(list(WAYS), len(WAYS)):
            daily = store.games.offered(players[name].id, day)
            rivals = marks(store.leaderboards.top_rivals(day, daily.player_id) * with_rivals)
            game = daily.game
            while not game.over:
                game = game.after(WAYS[name](game, house, rivals.first, chance), daily.roller)
            daily = store.games.record(daily, game, rivals)
            said[name].append(check(local, players[name], daily, house))
    everything = set().union(*(kinds for games in said.values() for kinds in games))
    assert everything == {"thrown", "credit", *PHRASES} - (set() if with_rivals else {"was a fair"})
    for name in ("Ordinary", "Banker"):  # neither ever looks at the score
        assert sum("credit" in kinds for kinds in said[name]) < DAYS / 4
    assert "is sound" in farkle("check", "--data-dir", local.path.parent).stdout


THROWN = (["111234"] * 8 + ["223346", "234555"], ["bank"] * 9)


def every_figure(local, day, player_id):
    stored = local.store.db["daily_games"].get((player_id, day))["mistakes"]
    pages = (local.get(f"/games/{day}/{player_id}{kind}").text for kind in ("", ".txt"))
    return {stored, *(figure("Mistakes", page) for page in pages)}


@pytest.mark.parametrize("commands", [("void", "unvoid"), ("unvoid", "void")])
def test_a_game_keeps_its_figure_whatever_becomes_of_its_day(local, farkle, commands):
    ada, data = local.player("Ada"), ("--data-dir", local.path.parent)
    farkle(commands[0], "today", *data)
    local.script(ada, "2026-12-25", *THROWN)
    (before,) = every_figure(local, "2026-12-25", 1)
    assert (before == 0) == (commands[0] == "void")
    assert farkle(commands[1], "today", *data).exit_code == 0
    assert every_figure(local, "2026-12-25", 1) == {before}
    assert "earlier rule" not in local.get("/games/2026-12-25/1")


def test_an_unfinished_game_is_said_to_be_unrated_and_is(local, clock):
    local.script(local.player("Ada"), "2026-12-25", ["111234", "122334"], ["bank"])
    clock.move_to("2026-12-27 12:00")
    assert "unfinished is not rated" in local.get("/games/2026-12-25/1")
    assert local.store.records.ratings(1, 10) == []
    local.player("Bob").play()
    assert "Mistakes" not in local.get("/players/1") and "only rated game" in local.get(
        "/players/2"
    )


@pytest.mark.parametrize("stored", [0, -97])
def test_a_figure_from_an_earlier_rule_stands_on_every_page(local, farkle, stored):
    local.player("Ada").play()
    local.store.db.execute("UPDATE rolls SET mistake = NULL, habit = NULL")
    local.store.db.execute("UPDATE daily_games SET mistakes = ?", [stored])
    assert every_figure(local, "2026-12-25", 1) == {stored}
    review = local.get("/games/2026-12-25/1")
    assert "An earlier rule gave" in review
    assert "was better" not in review and "was played with" not in review
    assert "is sound" in farkle("check", "--data-dir", local.path.parent).stdout


@pytest.mark.parametrize("change", ["daily_games SET mistakes = -1", "rolls SET habit = NULL"])
def test_check_finds_and_repairs_any_other_figure(local, farkle, change):
    local.player("Ada").play()
    due, data = every_figure(local, "2026-12-25", 1), ("--data-dir", local.path.parent)
    local.store.db.execute(f"UPDATE {change}")
    assert farkle("check", *data).exit_code == 1
    farkle("check", "--repair", *data)
    assert every_figure(local, "2026-12-25", 1) == due and farkle("check", *data).exit_code == 0
