"""Players who do as /strategy says, on real pages, and what the coach then tells them."""

import re
from collections import Counter
from datetime import timedelta
from typing import NamedTuple

import pytest

from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import Need, best_chance
from capsule.rules.coach.verdicts import HOUSE, judge
from capsule.rules.game import Roll
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import FARKLE
from tests.support.reader import Reader

CASES = {"passing early", "passing last", "chasing", "hopeless", "beaten"}
QUOTED = re.compile("Rule of thumb|In any round|In the last round, if")


class Step(NamedTuple):
    roll: Roll
    case: str | None

    @property
    def is_the_cards(self):
        return self.case in (None, "hopeless", "beaten")


@pytest.fixture
def reader(local):
    return Reader(local.get("/strategy"))


def obey(reader, page, for_own_mark=False):
    """Decide by what the play page shows."""
    round = int(re.match(r"# Round (\d+)", page.text)[1])
    bankable = int(re.search(r"Bank ([\d,]+)", page.text)[1].replace(",", ""))
    roll = Roll(round, 1, bankable - FARKLE.best_keeps[page.dice][-1].points, page.dice)
    house = re.search(r"🏠 (.*)", page.text)[1]
    shown = re.search(r"\((under |over )?(\d+)%", house)
    is_hopeless = shown and int(shown[2]) <= reader.long_shot
    case, move = None, reader.move(roll)
    if "Banking now beats" in house:
        case, move = "passing last" if round == 10 else "passing early", BANK
    elif round == 10 and "You have beaten" in house:
        case = "beaten"
        if for_own_mark and move != BANK and re.search("🎯 Your .* now beats", page.text):
            case, move = "own mark", BANK
    elif round == 10 and is_hopeless:
        case = "hopeless"
    elif round == 10:
        case, move = "chasing", Move(reader.keep(roll.dice).dice)
    return Step(roll.after(move), case)


def play(browser, page, choose):
    """Gives each step with the page that it led to."""
    while links := re.findall(r"(?m)^=> (\S+)/bank ", page.text):
        step = choose(page)
        page = browser.open(f"{links[0]}/{step.roll.move}")
        yield step, page


def check(step, better):
    """`better` is the move that a page prefers to this one, if there is any."""
    roll = step.roll
    if better and step.is_the_cards:  # only where the card is known to miss the best move
        assert roll.move != coach_for(FARKLE).options(roll.dice, roll.stake)[0].move, step
    elif better:
        assert step.case == "chasing" and better.lower().startswith("keep"), (step, better)


def check_review(steps, review):
    lines = re.findall(r"(?m)^\* [\d ]+: ((?:banked|kept) .*)", review.text)
    for step, line in zip(steps, lines, strict=True):
        better = re.search(r"\((\w+) .*was better", line)
        check(step, better and better[1])
    assert not QUOTED.search(review.text)


def check_drills(browser, steps, review):
    link = "Drill" in review and review.link("Drill")
    while link:
        question = browser.get(link)
        round = int(re.search(r"From round (\d+)", question.text)[1])
        step = next(s for s in steps if (s.roll.round, s.roll.dice) == (round, question.dice))
        answer = browser.get(f"{link.partition('?')[0]}/{step.roll.move}")
        check(step, re.search(r"Best is to (\w+)", answer.text)[1])
        assert not QUOTED.search(answer.text)
        link = "Next drill" in answer and answer.link("Next drill")


def play_days(local, clock, names, days, choose):
    """Checks every page about each game, and counts the cases that were met."""
    players, met = [local.player(name) for name in names], Counter()
    for _ in range(days):
        clock.tick(timedelta(days=1))
        for player in players:
            steps, pages = zip(*play(player, player.board(), choose), strict=True)
            review = player.get(pages[-1].link("Review"))
            check_review(steps, review)
            check_drills(player, steps, review)
            menu = player.get("/play/practice")
            assert "costliest" not in menu and not QUOTED.search(menu.text)
            met.update(step.case for step in steps)
            met["sharp"] += "Sharp play" in pages[-1]
    return met


@pytest.mark.parametrize("names", [["Ada"], ["Ada", "Bob", "Cyd"]])
def test_the_daily_game_blames_nothing_that_was_advised(local, clock, reader, names):
    met = play_days(local, clock, names, 90 // len(names), lambda page: obey(reader, page))
    assert all(met[case] >= 5 for case in CASES) and met["sharp"] >= 80, met


def test_nor_a_lone_players_last_bank_that_beats_their_own_mark(local, clock, reader):
    met = play_days(local, clock, ["Ada"], 120, lambda page: obey(reader, page, True))
    assert met["own mark"], met


def practise(local, seed, choose):
    """Checks each page of a practice game, and gives the cases that were met."""
    browser = local.newcomer()
    steps, pages = zip(*play(browser, browser.get(f"/practice/{seed:012x}"), choose), strict=True)
    for step, page in zip(steps, pages, strict=True):
        better = re.search(r"🎓 Coach: .*?(Banking|Keeping) .*(was better|would have)", page.text)
        check(step, better and better[1])
        assert not QUOTED.search(page.text)
    check_review(steps, pages[-1])
    return {step.case for step in steps}


def test_nor_does_a_practice_game(local, reader):
    met = [practise(local, seed, lambda page: obey(reader, page)) for seed in range(32)]
    assert set().union(*met) >= CASES


@pytest.mark.parametrize(("seed", "case"), [(0x1, "beaten"), (0x1E, "hopeless")])
def test_playing_every_last_round_for_the_house_would_fail_these_checks(local, reader, seed, case):
    def wrongly(page):
        step = obey(reader, page)
        move = BANK if case == "beaten" else Move(reader.keep(page.dice).dice)
        return Step(step.roll.after(move), "wrong") if step.case == case else step

    with pytest.raises(AssertionError, match="wrong"):
        practise(local, seed, wrongly)


@pytest.mark.parametrize("points", [2000, 3500, 3950])
def test_no_chase_that_is_advised_is_blamed_for_not_banking(reader, points):
    """The closest calls are too rare for seeded games to meet, so this tries every position."""
    offers = {
        tuple((keep.points, keep.to_roll) for keep in keeps): dice
        for dice, keeps in FARKLE.best_keeps.items()
        if keeps
    }
    need = Need(1, points)
    rolls = (Roll(10, 1, stake, dice) for dice in offers.values() for stake in range(0, points, 50))
    advised = [
        (roll.after(Move(reader.keep(roll.dice).dice)), {HOUSE: need})
        for roll in rolls
        if roll.bankable < points and round(100 * best_chance(need, roll)) > reader.long_shot
    ]
    assert advised
    assert not [each for each in judge(advised) if each.mistake and each.other == BANK]
