"""The three rules of thumb, read off /strategy and played as they are worded."""

import random
import re
from datetime import date, timedelta

import pytest

from capsule.rules.coach import card, progress
from capsule.rules.coach.average import coach_for
from capsule.rules.coach.puzzles import daily_puzzle, drill
from capsule.rules.game import Roll
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import FARKLE
from tests.support.reader import Reader
from tests.support.ways import carelessly, playing, reviewed

EXCEPTION = "This is an exception to the rules of thumb."
DAYS = [date(2027, 1, 1) + timedelta(number) for number in range(366)]


@pytest.fixture
def reader(local):
    return Reader(local.get("/strategy"))


def best(roll):
    return coach_for(FARKLE).options(roll.dice, roll.stake)[0].move


def test_played_as_worded_it_averages_what_the_page_says_within_one_percent_of_best(reader):
    assert round(reader.average()) == reader.promised == 5978
    assert 0.99 < reader.promised / (10 * coach_for(FARKLE).round_par) < 1


def test_the_wording_and_the_code_make_the_same_move(reader):
    for dice in filter(FARKLE.keeps.get, FARKLE.keeps):
        for stake in [*range(0, 1100, 50), 30_000]:
            assert reader.move(roll := Roll(1, 1, stake, dice)) == card.move(roll)


def test_it_stops_sooner_with_three_dice_only_because_of_points_left_behind(reader):
    exact, as_worded = coach_for(FARKLE).bank_from(3), reader.bank_from[3]

    def averages():
        found = []
        for reader.bank_from[3] in (as_worded, exact):
            found.append(reader.average())
        return found

    sooner, later = averages()
    assert as_worded < exact and sooner > later
    reader.small = 0  # so that no keep leaves anything behind
    sooner, later = averages()
    assert sooner < later


def check(reader, roll, text, is_wrong=True):
    """Gives whether `text`, which is said of this move, cites a rule."""
    cited = re.findall(r"Rule of thumb (\d): (.*)", text)
    misses = reader.move(roll) != best(roll)
    assert (EXCEPTION in text) == misses and len(cited) == (is_wrong and not misses), text
    for number, words in cited:
        words, _, rest = words.partition(" Here that leaves ")
        assert words == reader.rules[int(number)] and int(number) in reader.broken(roll), text
        due = "too few" if best(roll) == BANK else "enough" if roll.move == BANK else ""
        assert rest.removesuffix(" dice to roll on.") == (due if number == "2" else ""), text
    return bool(cited)


def test_every_puzzle_cites_a_rule_only_where_that_was_broken_and_is_right(reader, local, clock):
    clock.move_to("2028-01-02 12:00")
    cited = 0
    for day in DAYS:
        puzzle = daily_puzzle(day)
        for move, _ in puzzle.options:
            page = local.get(f"/puzzle/{day}/{move}")
            if puzzle.need:
                assert "of thumb" not in page
                continue
            cited += check(reader, puzzle.roll.after(move), page.text, move != puzzle.best)
            assert re.search(r"\nBest is to [^.]*\.\n", page.text)  # with no threshold of its own
            assert ("=> /strategy" in page) == ("of thumb" in page)
    assert cited > 100


@pytest.mark.parametrize("way", ["careless", "random", "by the card"])
def test_so_does_every_drill(reader, way):
    chance, said = random.Random(way), set()
    choose = carelessly if way == "careless" else reader.move
    for _ in range(40):
        game = reviewed(chance, 0.5) if way == "random" else playing(choose, chance)
        for verdict in (each for each in game.verdicts if each.mistake):
            puzzle = drill(verdict)
            for answer in (puzzle.answer(str(move)) for move, _ in puzzle.options):
                roll, taught = puzzle.roll.after(answer.move), answer.teaching
                if puzzle.need or reader.move(roll) != best(roll):
                    assert taught in (None, None if puzzle.need else "exception")
                elif taught:
                    assert answer.grade == "wrong" and taught in reader.broken(roll)
                if answer.move == puzzle.roll.move:
                    assert taught == verdict.teaching
                    said.add(taught)
    assert said - {None} == ({"exception"} if way == "by the card" else {1, 2, 3, "exception"})


def test_so_does_a_practice_game(reader, local):
    chance, said = random.Random(1), []
    for seed in range(12):
        page = local.get(f"/practice/{seed:012}")
        while moves := re.findall(r"(?m)^=> (\S+) . (Bank|Keep)", page.text):
            stake = re.search(r"([\d,]+) at stake", page.text.partition("```")[0])
            roll = Roll(1, 1, int(stake[1].replace(",", "")) if stake else 0, page.dice)
            page = local.get(link := chance.choice(moves)[0])
            coach = re.search(r"(?s)🎓 Coach: (.*?)\n(.*?)\n", page.text)
            if "of thumb" in coach[2]:
                assert "was better by" in coach[1]
                made = roll.after(Move.parse(link.rpartition("/")[2]))
                said.append(check(reader, made, coach[2]))
    assert set(said) == {False, True}


def play_days(player, clock, choose, days):
    """Play through the pages, and give the reviews."""

    def tap(page):
        roll = player.capsule.store.games.offered(player.id, clock().date()).game.roll
        return f"{page.moves[0].rpartition('/')[0]}/{choose(roll)}"

    for _ in range(days):
        clock.tick(timedelta(days=1))
        yield player.get(player.play(tap).link("Review"))


def test_a_careless_player_is_given_the_rule_and_is_told_once_it_has_stuck(reader, local, clock):
    ada = local.player("Ada")
    for review in play_days(ada, clock, carelessly, 6):
        if habit := re.search(
            r"🎓 .* points.* In round (\d+), with ([\d ]+\d).*\n(.*)", review.text
        ):
            assert review.path("three rules") == "/strategy"
            assert any(rule in habit[3] for rule in reader.rules.values())
    menu = ada.get("/play/practice")
    assert re.search(r"habit lately has been .*\nRule of thumb \d: (.*)", menu.text)[1] in (
        reader.rules.values()
    )
    assert menu.path("three rules") == "/strategy" and "mended" not in menu

    reviews = list(play_days(ada, clock, reader.move, 12))
    assert not any("Rule of thumb" in each for each in reviews)
    assert any(" was better by " in each for each in reviews)
    menu = ada.get("/play/practice")
    assert "You have mended the habit of" in menu and "Rule of thumb" not in menu


def test_a_review_that_blames_the_cards_own_move_calls_it_an_exception(reader, local):
    local.store.db.execute("UPDATE capsule SET house_from = '2026-12-25'")
    assert reader.move(Roll(1, 1, 0, "122256")) == BANK
    local.script(ada := local.player("Ada"), "2026-12-24", ["122256"] * 10, ["bank"] * 10)
    review, menu = ada.get("/games/2026-12-24/1"), ada.get("/play/practice")
    assert "Banking too soon cost" in review and EXCEPTION in review
    assert EXCEPTION in ada.get(ada.get(review.link("Drill")).link("Bank"))
    assert "Rule of thumb" not in review.text + menu.text and "habit" not in menu


@pytest.mark.parametrize("last_move", ["bank", "55"])
def test_the_last_rounds_rule_is_given_only_to_someone_who_broke_it(local, monkeypatch, last_move):
    """The house has 8,600, so the last round needs 650."""
    monkeypatch.setattr(local.store.house, "score", lambda *_: 8600)
    rolls = ["111234"] * 8 + ["223346", "234555"]
    ada = local.player("Ada")
    local.script(ada, "2026-12-25", rolls, ["bank"] * 8 + [last_move])
    assert "habit" not in ada.get("/play/practice")  # One move is not a habit.
    local.script(ada, "2026-12-26", rolls, ["bank"] * 8 + [last_move])
    menu = ada.get("/play/practice")
    assert "chances to beat the house" in menu and "Rule of thumb" not in menu
    assert ("would not beat the house, roll on" in menu) == (last_move == "bank")


def test_a_hopeless_last_round_is_played_by_the_card_on_every_page(local):
    rolls = ["223346"] * 9 + ["111235", "23"]
    ada = local.player("Ada")
    for day in ("2026-12-24", "2026-12-25"):
        local.script(ada, day, rolls, ["1115"])
    review, menu = ada.get("/games/2026-12-25/1"), ada.get("/play/practice")
    assert "banking 1,050 was better" in review
    drill = ada.get(ada.get(review.link("Drill")).link("Keep 1 1 1 5"))
    assert "Rule of thumb 3" in review and "Rule of thumb 3" in drill and "Rule of thumb 3" in menu


@pytest.mark.parametrize("clean", [5, 9, 10])
def test_a_habit_that_is_gone_is_not_called_the_costliest(local, clean):
    ada = local.player("Ada")
    local.store.db.execute("UPDATE capsule SET house_from = '2026-12-25'")
    local.script(ada, "2026-12-01", ["112346", "2346"] * 3, ["11"] * 3)
    assert "has been keeping too many dice.\nRule of thumb 2" in ada.get("/play/practice")
    for day in range(2, 2 + clean):
        local.script(ada, f"2026-12-{day:02}", ["111234"] * 10, ["bank"] * 10)
    menu = ada.get("/play/practice")
    assert "mended the habit of keeping too many dice" in menu and "costliest" not in menu
    drills = ada.get("/play/drills")
    assert ("No drills" in drills) == (clean == 10) and "yet" not in drills


def test_a_habit_is_not_mended_while_a_review_names_it(local):
    ada = local.player("Ada")
    local.store.db.execute("UPDATE capsule SET house_from = '2026-12-25'")
    local.script(ada, "2026-12-01", ["122334"] * 10, ["bank"] * 10)
    for day in range(2, 8):
        local.script(ada, f"2026-12-{day:02}", ["111234"] * 10, ["bank"] * 10)
    assert "mended the habit of banking too soon" in ada.get("/play/practice")
    local.script(ada, "2026-12-08", ["122256"] * 10, ["bank"] * 10)  # which breaks no rule
    assert "Banking too soon cost" in ada.get("/games/2026-12-08/1")
    assert "mended" not in ada.get("/play/practice")


def test_the_costliest_habit_is_that_of_the_last_ten_games(local):
    ada = local.player("Ada")
    local.store.db.execute("UPDATE capsule SET house_from = '2026-12-25'")
    local.script(ada, "2026-12-01", ["122334"] * 10, ["bank"] * 10)
    for day in range(2, 10):
        local.script(ada, f"2026-12-{day:02}", ["111234"] * 10, ["bank"] * 10)
    local.script(ada, "2026-12-10", ["122334", *["112346", "2346"] * 3], ["bank", *["11"] * 3])
    assert "lately has been banking too soon" in ada.get("/play/practice")
    local.script(ada, "2026-12-11", ["111234"] * 10, ["bank"] * 10)
    assert "lately has been keeping too many dice" in ada.get("/play/practice")


@pytest.mark.parametrize("share", [0.03, 0.1, 0.3])
def test_someone_who_has_not_changed_is_seldom_told_that_they_have(share):
    chance = random.Random(share)
    games = [(day, reviewed(chance, share).blames) for day in DAYS[:220]]
    told = [progress.Habits(dict(games[at : at + 20])).mended for at in range(200)]
    assert sum(map(bool, told)) <= len(told) / 10


def test_the_daily_game_gets_no_link_to_it(local):
    ada = local.player("Ada")
    assert "/strategy" not in ada.get("/play").text + ada.board().text
