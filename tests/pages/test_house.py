"""The house, which gives every day a match."""

import json
import re
from datetime import timedelta

import pytest

from capsule.rules.standings import house

TODAY = "2026-12-25"
GAME = f"/games/{TODAY}/house"


def test_its_game_on_a_secret_of_zeros():
    game = house.game(bytes(32))
    assert (game.score, game.scorecard) == (4850, [800, 1100, 300, 350, 1100, 0, 0, 850, 350, 0])


def test_it_is_shown_from_midnight_and_is_no_player(local, clock):
    ada = local.player("Ada")
    assert local.get("/games/2026-12-26/house").status == 51
    clock.move_to("2026-12-26 00:00")
    score = f"{json.loads(local.get('/games/2026-12-26/house.json').text)['score']:,}"
    assert f"house scored {score}" in local.get("/") and f"house scored {score}" in ada.get("/play")
    assert re.search(f"- The house +{score}\n", local.get("/leaderboard").text)
    local.score(ada, "2026-12-26", 1)
    assert re.search(r"1 Ada +100  \+5", local.get("/leaderboard").text)
    assert "1 player so far" in local.get("/leaderboard")
    clock.tick(timedelta(days=2))
    for path in ("/leaderboard/2026-12-26.csv", "/tournament/2026-12.csv", "/averages", "/records"):
        assert "house" not in local.get(path).text.lower()
    assert "house" not in local.get("/tournament").text.partition("## Day by day")[0]


def test_its_game_is_public_and_verifies_once_the_day_is_final(local, clock, farkle, tmp_path):
    early = json.loads(local.get(f"{GAME}.json").text)
    assert (early["player_id"], early["score"], early["secret"]) == (0, 8600, None)
    assert local.get(GAME).text.count("\n* ") == len(early["rolls"])
    clock.tick(timedelta(days=1))
    (tmp_path / "house.json").write_text(local.get(f"{GAME}.json").text)
    result = farkle("verify", tmp_path / "house.json")
    assert result.exit_code == 0 and "8,600" in result.stdout


@pytest.mark.parametrize(
    ("hauls", "last", "fared", "margin", "record"),
    [
        (8, "256666", "beat", "by 450", "1 won, 0 lost\n"),
        (8, "234666", "drew with", "(8,600)", "0 won, 0 lost, 1 drawn\n"),
        (7, "234666", "lost to", "by 1,000", "0 won, 1 lost\n"),
    ],
)
def test_a_lone_player_is_told_how_the_match_went(local, clock, hauls, last, fared, margin, record):
    ada = local.player("Ada")
    local.script(ada, TODAY, ["111234"] * hauls + [last], ["bank"] * (hauls + 1))
    pages = [ada.get("/play")]
    assert f"You {fared} the house {margin}\n" in ada.get(f"/play/leaderboard/{TODAY}")
    assert f"Against the house: {record}" in local.get("/players/1")
    clock.tick(timedelta(days=1))
    pages += map(ada.get, ("/play", "/play/feed", f"/games/{TODAY}/1", f"/games/{TODAY}/1.txt"))
    for page in pages:
        assert f"{fared} the house (8,600)" in page and "1st" not in page
    assert "Yesterday Ada played alone, and scored" in local.get("/")
    assert f"Against the house: {record}" in local.get("/players/1")


def test_a_gamble_to_beat_it_is_sound(local):
    rolls = ["223346"] + ["111234"] * 7 + ["223346", "111234", "234"]
    local.script(local.player("Ada"), TODAY, rolls, ["bank"] * 7 + ["111"])
    assert "(much better for beating the house than the usual move)" in local.get(
        f"/games/{TODAY}/1"
    )


def test_a_new_secret_gives_it_a_new_game(local, clock, farkle):
    clock.tick(timedelta(days=1))
    local.player("Ada").play()
    before = local.get("/games/2026-12-26/house").text
    clock.tick(timedelta(days=2))
    local.get("/")
    clock.move_to("2026-12-26 13:00")
    assert farkle("rewind", "--yes", "--data-dir", local.path.parent).exit_code == 0
    assert local.get("/games/2026-12-26/house").text != before
    clock.tick(timedelta(days=1))
    local.get("/")
    assert "is sound" in farkle("check", "--data-dir", local.path.parent).stdout


def test_a_finished_game_keeps_the_house_that_it_was_played_against(local, clock, farkle):
    ada, bob = local.player("Ada"), local.player("Bob")
    local.script(ada, TODAY, ["111234"] * 7, ["bank"] * 7)
    paths = ["/play", f"/play/leaderboard/{TODAY}", f"/games/{TODAY}/1", f"/games/{TODAY}/1.txt"]
    before = [ada.get(path).bare for path in paths]
    clock.tick(timedelta(days=2))
    local.get("/")
    clock.move_to(f"{TODAY} 12:00")
    assert farkle("rewind", "--data-dir", local.path.parent).exit_code == 0
    assert [ada.get(path).bare for path in paths] == before
    assert "house scored 3,550" in bob.get("/play")
    assert "the house's earlier score: 8,600." in local.get("/leaderboard")
    local.script(bob, TODAY, ["111234"] * 7, ["bank"] * 7)
    clock.tick(timedelta(days=1))
    assert "0 won, 1 lost" in local.get("/players/1") and "1 won, 0 lost" in local.get("/players/2")


def test_a_tie_is_listed_below_it_and_a_win_above(local):
    for name, last in [("Ada", "234666"), ("Bob", "256666")]:
        local.script(local.player(name), TODAY, ["111234"] * 8 + [last], ["bank"] * 9)
    assert re.findall("Ada|Bob|The house ", local.get("/leaderboard").text) == [
        "Bob",
        "The house ",
        "Ada",
    ]


def test_rolling_on_is_sound_when_banking_would_only_tie_with_it(local):
    rolls = ["111234"] * 8 + ["223346", "234666", "234"]
    local.script(local.player("Ada"), TODAY, rolls, ["bank"] * 8 + ["666"])
    assert (
        "6 6 6 and rolled three dice (much better for beating the house than the usual move)"
        in local.get(f"/games/{TODAY}/1")
    )


@pytest.mark.parametrize("name", ["House", "the house", "The_House", "THE H0USE", "TheHouse"])
def test_its_name_is_reserved(local, name):
    assert "is reserved" in local.newcomer().follow("/play", "Choose a name", name).meta


def test_a_player_who_had_its_name_is_not_taken_for_it(local):
    local.score(local.player("Ada"), TODAY, 3)
    local.store.db.execute("UPDATE accounts SET name = 'The house'")
    assert "1. “The house” (player), 300" in local.get("/")
    assert re.search("- The house +8,600\n +1 “The house” +300", local.get("/leaderboard").text)


def test_no_page_holds_up_a_match_on_a_void_day(local, farkle):
    ada = local.player("Ada")
    farkle("void", "today", "--data-dir", local.path.parent)
    local.script(ada, TODAY, ["111234"] * 10, ["bank"] * 9)
    pages = [ada.get("/play"), ada.board(), ada.get("/"), ada.play(), ada.get("/play")]
    pages += map(ada.get, ("/leaderboard", f"/games/{TODAY}/1.txt", "/players/1"))
    assert not any(re.search("8,600|beat|won", page.text) for page in pages)
    assert all("no match against the house" in pages[number] for number in (0, 1, 3, 4, 5))
    assert "Ada, 10,000" in local.get("/records")


def test_a_void_game_feeds_no_drill(local, farkle):
    ada = local.player("Ada")
    local.score(ada, TODAY, 1)
    assert "Drill 1" in ada.get("/play/drills")
    farkle("void", "today", "Ada", "--data-dir", local.path.parent)
    assert "No drills" in ada.get("/play/drills")
