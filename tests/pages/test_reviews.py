"""Reviews, practice, provable dice, records and feeds."""

import json
import re
from datetime import date, timedelta

import feedparser
import pytest

from tests.support.browser import Browser, bold

TODAY = "2026-12-25"


def summary(page):
    found = re.findall(r"(?m)^\* (Par|Luck|Decisions|Score) ([+−]?[\d,]+)$", page.text)
    return {word: int(figure.replace(",", "").replace("−", "-")) for word, figure in found}


def test_the_figures_on_a_review_add_up_finished_or_abandoned(local, clock):
    players = [local.player(f"P{number}") for number in range(12)]
    for moves, player in enumerate(players):
        page = player.board()
        for _ in range(1 + 3 * moves):
            page = player.open(bold(page)) if page.moves else page
    clock.tick(timedelta(days=1))
    reviews = [local.get(f"/games/{TODAY}/{player.id}") for player in players]
    assert {"left the game unfinished" in page for page in reviews} == {True, False}
    for page in reviews:
        figures = summary(page)
        assert figures["Par"] == 6016
        assert figures["Par"] + figures["Luck"] + figures["Decisions"] == figures["Score"]


def test_a_costly_choice_in_plain_words_and_the_days_mentions(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    local.script(ada, TODAY, ["111234", "22334"], ["1"])
    local.script(bob, TODAY, ["111234"] * 10, ["bank"] * 10)
    page = local.get(f"/games/{TODAY}/1")
    assert "* 1 1 1 2 3 4: kept 1 and rolled five dice (banking 1,000 was better by 596)" in page
    assert not re.search("Sharpest|Cruellest|Kindest", local.get("/leaderboard").text)
    local.script(local.player("Cy"), TODAY, ["122334"] * 10, ["bank"] * 10)
    board = local.get("/leaderboard")
    assert board.link("Sharpest play: Bob") == f"/games/{TODAY}/2"
    assert board.link("Cruellest dice: Ada") == f"/games/{TODAY}/1"
    assert "Bob scored 10,000, 1st of 3 so far, and beat the house (8,600)" in local.get(
        f"/games/{TODAY}/2.txt"
    )


def test_the_coach_is_silent_during_a_ranked_game(local):
    ada = local.player("Ada")
    board = ada.get(ada.board().moves[1])
    for page in (board, ada.get(f"/games/{TODAY}/1"), ada.get(f"/play/leaderboard/{TODAY}")):
        assert not re.search("better|best move|Hint|Luck|Decisions", page.text)
    assert ada.get(f"/games/{TODAY}/1.txt").status == 51


def test_practice_needs_nobody_and_stores_nothing(local):
    visitor, before = Browser(local), local.store.db.conn.total_changes
    page = visitor.follow("/", "Practice")
    while "Practice over" not in page:
        hint = re.search(r"Hint: (keep[ \d]+\d|bank)", visitor.get(page.link("Hint")).text)[1]
        page = visitor.get(page.link(hint.capitalize() + ("" if hint == "bank" else ",")))
        assert "That was the best move" in page
    assert "played with no mistakes" in page
    assert local.store.db.conn.total_changes == before
    assert visitor.get("/practice").links != visitor.get("/practice").links


def test_a_fresh_practice_game_has_a_house_of_its_own(local):
    pages = [local.get(f"/practice/00000000000{seed}") for seed in "0012"]
    houses = [re.search(r"The house has ([\d,]+)\. You need", page.text)[1] for page in pages]
    assert houses[0] == houses[1] and len(set(houses)) == 3 and pages[0].dice == "113666"
    over = local.get("/practice/000000000000" + ".bank" * 9 + "/bank")
    assert re.search(rf"You (beat|lost to) the house \({houses[0]}\)", over.text)


def test_a_typed_keep_in_practice(local):
    assert "Choose dice yourself" not in local.get("/practice/000000000000")  # 1 1 3 6 6 6
    page = local.get("/practice/000000000001")
    link = page.link("Choose dice yourself")
    assert local.get(link).status == local.get(link, "9").status == 10
    assert (
        local.get(link, page.links[1][0].rpartition("/")[2]).text
        == local.get(page.links[1][0]).text
    )


@pytest.mark.parametrize(
    "state",
    ["x", "00000000000", "000000000000.7", "000000000000..", "000000000000" + ".bank" * 11,
     "000000000000.2.2.2", "2026-02-30-1", "2026-12-25-1"],
)  # fmt: skip
def test_a_mangled_practice_link_gets_a_clear_answer(local, state):
    local.player("Ada").play()
    page = local.get(f"/practice/{state}/bank")
    assert "practice link is broken" in page
    assert page.link("Continue") == "/practice"


def test_playing_the_winners_dice(local, clock):
    ada = local.player("Ada")
    opening = ada.board().dice
    score = summary(ada.open(ada.play().link("Review")))["Score"]
    assert "Play these dice" not in local.get(f"/games/{TODAY}/1")
    clock.tick(timedelta(days=1))
    page = Browser(local).follow(f"/games/{TODAY}/1", "Play these dice")
    assert page.dice == opening
    while "Practice over" not in page:
        page = local.get(page.link("Bank"))
    assert summary(page)["Score"] == score


def test_commitments_come_a_day_early_and_secrets_when_the_day_is_final(open_local, clock):
    clock.move_to("2026-12-24 12:00")
    local = open_local()
    promised = re.search(r"Tomorrow:\n(\w{64})", local.get("/fair").text)[1]
    clock.move_to("2026-12-25 12:00")
    ada = local.player("Ada")
    ada.play()
    secret = local.store.keyring.day_secret(date(2026, 12, 25), 0).hex()
    doors = [f"/fair/{TODAY}", f"/games/{TODAY}/1.json", "/play/account/data.json"]
    clock.move_to("2026-12-26 00:29:59")
    assert all(promised in ada.get(door) and secret not in ada.get(door) for door in doors)
    assert "You rolled" not in local.get(f"/practice/{TODAY}-1")
    clock.tick(1)
    assert all(secret in ada.get(door) for door in doors)
    assert local.get("/fair").link(TODAY) == doors[0]
    assert json.loads(local.get(doors[1]).text)["commitment"] == promised


def test_a_players_record(local, clock):
    ada = local.player("Ada")
    local.score(ada, "2026-11-30", 10)
    local.score(local.player("Bob"), "2026-11-30", 0)
    for day in [*range(1, 21), 23, 24]:
        local.score(ada, f"2026-12-{day:02}", 5)
    local.script(ada, "2026-12-22", ["122334", "122334"], ["bank"])
    page = local.get("/players/1")
    assert "24 games, best 1,000, average 504" in page
    assert "Streak: 2 days, longest 21 days" in page
    assert "1 gold, 0 silver, 0 bronze" in page
    assert "Champion of 2026-11" in page
    assert "█▂██" in page
    assert re.search(r"\* 2026-11: [\d,]+ a game\n\* 2026-12: [1-9]", page.text)
    assert local.get(page.link("Older games")).link("1,000") == "/games/2026-11-30/1"
    records = local.get("/records")
    for line in ("Ada, 1,000 on 2026-11-30", "Ada, 1 day", "Ada, 21 days", "Ada, 23 games"):
        assert line in records
    clock.move_to("2026-12-26 00:30")
    assert "Streak: 0 days" in local.get("/players/1")


def test_a_streak_survives_finishing_two_days_out_of_order(local):
    ada = local.player("Ada")
    for day in (23, 25, 24):
        local.score(ada, f"2026-12-{day}", 1)
    assert "Streak: 3 days, longest 3 days" in local.get("/players/1")


def test_the_feeds(local):
    assert not feedparser.parse(local.get("/atom.xml").text).bozo
    ada, bob = local.player("O'Neil"), local.player("山田")
    for player, day in [
        (ada, "2026-11-30"),
        (ada, "2026-12-24"),
        (bob, "2026-12-24"),
        (bob, TODAY),
    ]:
        local.score(player, day, 3)
    local.score(bob, "2026-11-30", 2)
    titles = [
        "2026-12-24 O'Neil and 山田 share the day with 300",
        "2026-11-30 O'Neil is champion of November 2026 with 5 points",
        "2026-11-30 O'Neil wins the day with 300",
    ]
    assert [label for _, label in local.get("/feed").links[:3]] == titles
    feed = feedparser.parse(local.get("/atom.xml").text)
    assert (feed.version, feed.bozo) == ("atom10", False)
    assert [entry.title.replace(":", "") for entry in feed.entries] == titles
    assert feed.entries[0].link == "gemini://localhost/leaderboard/2026-12-24/final"
    assert feed.entries[0].updated_parsed[:5] == (2026, 12, 25, 0, 30)


def test_a_feed_entry_has_a_url_that_did_not_exist_before_and_its_old_id(local, clock):
    local.score(local.player("Ada"), TODAY, 3)
    urls = ["/tournament/2026-12/final", f"/leaderboard/{TODAY}/final"]
    assert [local.get(url).status for url in urls] == [51, 51]
    clock.move_to("2027-01-01 00:30")
    assert [url for url, _ in local.get("/feed").links[:2]] == urls
    assert all("Ada" in local.get(url) for url in urls)
    entries = feedparser.parse(local.get("/atom.xml").text).entries
    assert [f"{entry.id}/final" for entry in entries] == [local.origin + url for url in urls]


@pytest.mark.parametrize(
    ("command", "then", "corrected"),
    [
        ("void 2026-11-30 Ada", "unvoid 2026-11-30 Ada", {"2026-11-30", "2026-11"}),
        ("void 2026-11-30", "unvoid 2026-11-30", {"2026-11-30", "2026-11"}),
        ("player ban Ada", "player unban Ada", {"2026-11-30", "2026-11", "2026-12-02"}),
        ("player rename 1 Eve", "player delete 1 --yes", {"2026-11-30", "2026-11", "2026-12-02"}),
    ],
)
def test_a_corrected_entry_is_marked_as_updated(local, clock, farkle, command, then, corrected):
    ada, bob = local.player("Ada"), local.player("Bob")
    for day in ("2026-11-29", "2026-11-30", "2026-12-01", "2026-12-02"):
        local.score(bob, day, 1)
    local.score(ada, "2026-11-30", 2), local.score(ada, "2026-12-02", 2)

    def updated():
        feed = feedparser.parse(local.get("/atom.xml").text)
        entries = {entry.id.rpartition("/")[2]: entry.updated_parsed for entry in feed.entries}
        return entries | {"feed": feed.feed.updated_parsed}

    for words in (command, then):
        before = updated()
        clock.tick(60)
        assert farkle(*words.split(), "--data-dir", local.path.parent).exit_code == 0
        after = updated()
        later = {name for name in after if after[name] > before.get(name, ())}
        assert later == (corrected | {"feed"}) & after.keys()


def test_an_average_is_rounded_the_same_way_on_every_page(local):
    ada = local.player("Ada")
    for day, score in enumerate([3450, 3500, 3500, 3480], 1):
        local.score(ada, f"2026-12-0{day}", 1)
        query = "UPDATE daily_games SET score = ?, mistakes = ? WHERE day = ?"
        local.store.db.execute(query, [score, -day, f"2026-12-0{day}"])
    for path, mistakes in {"/players/1": ": 3 a game", "/averages": "−3"}.items():
        assert "3,483" in local.get(path) and mistakes in local.get(path)
    assert "Your average is 3,483" in ada.board()
