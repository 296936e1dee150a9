"""A player's mistakes, asked again. The house has 8,600."""

import pytest

TODAY = "2026-12-25"
HAUL, FARKLE = "111234", "223346"


def test_drills_ask_my_costliest_positions_but_none_from_a_game_in_play(local):
    ada = local.player("Ada")
    local.script(ada, TODAY, ["222333", "123"], ["222"])
    assert "No drills" in ada.get("/play/drills")
    assert local.get(f"/practice/drills/{TODAY}/1/1").status == 51
    local.script(ada, "2026-12-24", ["122334", "223345"], ["bank"] * 2)
    page = ada.get("/play/drills")
    assert "Drill 1 of 2" in page and page.dice == "223345"
    answer = ada.get(page.link("Keep 5"))
    assert "Right!" in answer and "In the game, you banked 50." in answer
    assert ada.get(answer.link("Next drill")).dice == "122334"


def test_they_are_different_problems_and_mostly_of_the_habit_that_is_named(local):
    ada = local.player("Ada")
    rolls = ["122334", "123346", "223345", "144566", "113466", HAUL, "22334"]
    local.script(ada, "2026-12-24", rolls, ["bank"] * 5 + ["1"])
    assert "has been banking too soon" in ada.get("/play/practice")
    pages = [ada.get(f"/play/drills/{number}") for number in range(1, 6)]
    assert [page.dice for page in pages] == ["223345", HAUL, "122334", "144566", "113466"]


def test_a_review_drills_its_own_game_from_its_costliest_mistake(local):
    ada = local.player("Ada")
    local.script(ada, "2026-12-23", ["222333", "122"], ["222"])
    local.script(ada, "2026-12-24", ["122334", HAUL, "22334"], ["bank", "1"])
    local.script(ada, TODAY, [HAUL] * 10, ["bank"] * 10)
    assert "Drill" not in local.get(f"/games/{TODAY}/1")
    page = local.get(local.get("/games/2026-12-24/1").link("Drill"))
    assert "Drill 1 of 2\nFrom round 2 of Ada's game on Thursday 24" in page and page.dice == HAUL
    last = local.get(local.get(page.link("Bank")).link("Next drill"))
    assert last.dice == "122334" and "Next drill" not in last
    assert last.path("Back to the review") == "/games/2026-12-24/1"
    assert local.get("/practice/drills/2026-12-24/1/3").status == 51


def test_a_move_that_threw_the_match_is_not_praised_by_its_drill(local):
    rolls = [HAUL] * 7 + ["234555", FARKLE, HAUL, "155", "123334", "15"]
    local.script(local.player("Ada"), TODAY, rolls, ["bank"] * 8 + ["111", "155", "1333", "15"])
    review = local.get(f"/games/{TODAY}/1")
    assert "1 5: kept 1 5 and rolled all six, a fill (banking 1,750 was better for" in review
    pages = [local.get(f"/practice/drills/{TODAY}/1/{number}") for number in range(1, 6)]
    (page,) = (each for each in pages if "You rolled 1 5\n" in each)
    assert "You need 1,150 in this, the last round, to beat the house. You have 1,600 at" in page
    assert "Not quite" in local.get(page.link("Keep 1 5"))
    assert "Right!\nBest is to bank 1,750. That reaches the target" in local.get(page.link("Bank"))


def test_a_move_that_threw_a_match_is_drilled_with_its_target(local):
    ada = local.player("Ada")
    local.script(ada, TODAY, ["111234"] * 8 + ["223346", "234555"], ["bank"] * 9)
    page = ada.get("/play/drills")
    assert "You need 650 in this, the last round, to beat the house." in page
    assert "Not quite" in ada.get(page.link("Bank"))
    assert "Right!" in ada.get(page.link("Keep 5 5 5"))


@pytest.mark.parametrize(
    ("rolls", "moves", "answer"),
    [
        (
            ["234666", "123", "23"],
            ["666", "1"],
            "Not quite\nBest is to bank 700.\nRule of thumb 3: Count the dice",
        ),
        (
            ["222333", "133455", "22334"],
            ["222333", "1"],
            "Not quite\nBest is to bank 2,700.\nThis is an exception to the rules of thumb.\n\n*",
        ),
    ],
)
def test_an_answer_gives_a_reason_before_its_figures(local, rolls, moves, answer):
    ada = local.player("Ada")
    local.store.db.execute("UPDATE capsule SET house_from = '2026-12-25'")
    local.script(ada, "2026-12-24", rolls, moves)
    assert answer in ada.get(ada.get("/play/drills").link("Keep 1,"))


def test_an_answer_that_a_review_would_not_blame_is_told_so(local):
    ada = local.player("Ada")
    local.script(ada, TODAY, [HAUL] * 7 + ["234666", FARKLE, "134446"], ["bank"] * 9)
    page = ada.get("/play/drills")
    assert "## No mistake" in ada.get(page.link("Keep 4 4 4,"))


def test_the_practice_menu_judges_no_finished_game_again(local, monkeypatch):
    ada = local.player("Ada")
    local.script(ada, "2026-12-24", ["122334"] * 10, ["bank"] * 10)
    monkeypatch.delattr("capsule.store.daily.games.review")
    assert "has been banking too soon" in ada.get("/play/practice")


def test_a_close_call_is_counted_but_not_drilled(local):
    ada = local.player("Ada")
    local.store.db.execute("UPDATE capsule SET house_from = '2026-12-25'")
    local.script(ada, "2026-12-24", ["244466"] * 10, ["bank"] * 10)
    review = local.get("/games/2026-12-24/1")
    assert "was better by 4" in review and "Drill" not in review
    assert "Drills" not in ada.get("/play/practice") and "No drills" in ada.get("/play/drills")
    local.script(ada, TODAY, ["122334"], ["bank"])
    assert "Drill 1 of 1" in ada.follow("/play/practice", "Drills")
