import csv
import re

import pytest
from wcwidth import wcswidth

DAY = "2026-12-24"


def rows(page):
    assert page.meta.startswith("text/csv")
    return list(csv.DictReader(page.text.splitlines()))


@pytest.mark.parametrize(
    ("scores", "places", "points"),
    [
        ([9, 8, 7, 6], [1, 2, 3, 4], [5, 3, 1, 0]),
        ([9, 9, 7, 6], [1, 1, 3, 4], [5, 5, 1, 0]),
        ([9, 9, 9, 9, 6], [1, 1, 1, 1, 5], [5, 5, 5, 5, 0]),
        ([9, 8, 8, 6], [1, 2, 2, 4], [5, 3, 3, 0]),
        ([9, 8, 7, 7, 6], [1, 2, 3, 3, 5], [5, 3, 1, 1, 0]),
        ([9, 0, 0], [1, 2, 2], [5, 0, 0]),
        ([0], [1], [0]),
    ],
)
def test_ties_at_each_place(local, scores, places, points):
    players = [local.player(f"P{number}") for number in range(len(scores))]
    for player, score in reversed(list(zip(players, scores, strict=True))):
        local.score(player, DAY, score)
    board = rows(local.get(f"/leaderboard/{DAY}.csv"))
    assert list(board[0])[:3] == ["rank", "name", "score"]
    assert [int(row["rank"]) for row in board] == places
    assert [int(row["points"]) for row in board] == points
    month = rows(local.get("/tournament/2026-12.csv"))
    assert [(int(row["rank"]), int(row["points"])) for row in month] == [
        pair for pair in zip(places, points, strict=True) if pair[1]
    ]


def test_an_abandoned_game_stands_with_what_was_banked(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    local.script(ada, DAY, ["111234", "234555", "123"], ["bank", "555"])
    local.score(bob, DAY, 9)
    assert re.search(r"1 Ada +1,000  \+5 round 2\n", local.get(f"/leaderboard/{DAY}").text)


def test_the_tournament_counts_final_days_and_shows_open_ones_beside_them(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    for day, first, second in [(20, ada, bob), (21, bob, ada), (25, bob, ada)]:
        local.score(first, f"2026-12-{day}", 5)
        local.score(second, f"2026-12-{day}", 4)
    page = local.get("/tournament")
    table = [line.split() for line in page.text.split("```")[1].splitlines()[2:]]
    assert table == [["1", "Bob", "8", "1", "1", "0", "+5"], ["1", "Ada", "8", "1", "1", "0", "+3"]]
    assert page.link("Day 25 (open): 1. Bob 2. Ada") == "/leaderboard/2026-12-25"
    assert page.link("Day 20: 1. Ada 2. Bob") == "/leaderboard/2026-12-20"


def test_fifty_rows_a_page_with_the_players_own_wherever_it_ranks(local):
    players = [local.player(f"P{number}") for number in range(53)]
    for player, score in zip(players, [9] * 48 + [5] * 4 + [1], strict=True):
        local.score(player, DAY, score)
    first = players[-1].get(f"/leaderboard/{DAY}")
    assert re.search(r"53 P52 +100 you", players[-1].get(f"/play/leaderboard/{DAY}").text)
    assert len(re.findall(r"(?m)^ +\d+ P", first.text)) == 51
    assert re.search(r"53 P52 +100 you", first.text)
    second = local.get(first.link("Next page"))
    assert re.findall(r"(?m)^ +(\d+) P", second.text) == ["49", "49", "53"]
    assert local.get(f"/leaderboard/{DAY}/3").status == 51
    assert len(rows(local.get(f"/leaderboard/{DAY}.csv"))) == 53


def test_columns_line_up_whatever_the_script(local):
    for name in ["Ada", "山田太郎", "Zoe\u0308 Ñ", "किरण", "שרה", "x" * 16]:
        local.score(local.player(name), DAY, 7)
    for path, figure in [(f"/leaderboard/{DAY}", "700"), ("/tournament", "  5 ")]:
        table = local.get(path).text.split("```")[1].splitlines()[-6:]
        assert len({wcswidth(line[: line.rindex(figure)]) for line in table}) == 1


@pytest.mark.parametrize(
    "path",
    [
        *("/leaderboard/2026-11-29", "/leaderboard/2026-12-26", "/leaderboard/2026-02-30"),
        *("/leaderboard/2026-12-26.csv", "/leaderboard/0000-01-01", "/leaderboard/9999-12-31"),
        *("/tournament/2026-10", "/tournament/2027-01", "/tournament/2026-13"),
        *("/tournament/9999-12.csv", "/games/2026-12-26", f"/games/{DAY}/1", "/players/2"),
        *("/players/99999999999999999999", "/fair/2026-12-26", "/fair/2", "/nowhere"),
    ],
)
def test_crawlers_find_an_end(local, path):
    local.score(local.player("Ada"), "2026-11-30", 1)
    assert local.get(path).status == 51


def test_empty_days_look_intended(local):
    assert "Nobody has rolled yet" in local.get("/leaderboard")
    assert "Previous day" not in local.get("/leaderboard")
    local.score(local.player("Ada"), "2026-10-31", 1)
    assert "nobody played" in local.get(f"/leaderboard/{DAY}")
    assert "A quiet month" in local.get("/tournament/2026-11")


def test_boards_follow_every_change_at_once(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    paths = ("/", "/leaderboard", "/tournament")
    local.score(bob, DAY, 1)
    assert not any("Ada" in local.get(path) for path in paths)
    ada.get(ada.board().moves[0])
    assert all("Ada" in local.get(path) for path in paths)
    ada.get(ada.board().moves[0])
    assert "round 3" in local.get("/leaderboard")
    ada.follow("/play/account", "Change your name", "Grace")
    assert all("Grace" in local.get(path) for path in paths)
    bob.follow("/play/account", "Change your name", "Robert")
    assert "Robert" in local.get("/")
    assert "Robert" in local.get("/tournament")
    assert " you\n" in ada.get("/leaderboard")
    assert " you\n" not in local.get("/leaderboard")


def test_most_days_won_counts_only_final_days(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    local.score(ada, DAY, 3), local.score(bob, DAY, 1)
    local.score(ada, "2026-12-25", 1), local.score(bob, "2026-12-25", 3)
    wins = local.get("/records").text.partition("## Most days won\n")[2].partition("\n\n")[0]
    assert wins == "=> /players/1 Ada, 1 day"


def test_a_list_that_is_cut_short_counts_those_who_are_tied(local):
    for number in range(7):
        player = local.player(f"P{number}")
        for day in (DAY, "2026-12-25") if number < 6 else ():
            local.score(player, day, 3)
    assert re.findall(r"And (\d) more, tied", local.get("/records").text) == ["7", "1", "1", "1"]
    assert local.get("/").text.count("And 3 more, tied.") == 2


def test_a_right_to_left_name_is_fenced_on_every_page_and_bare_in_files(local):
    names = ["שרה", "محمد", "ދިވެހި"]
    players = [local.player(name) for name in names]
    for score, player in enumerate(players, 1):
        local.score(player, DAY, score)
    players[0].follow("/play/xarkle/new/3", "Listed, 1 day")
    paths = ["/", "/tournament", f"/leaderboard/{DAY}", f"/games/{DAY}", f"/games/{DAY}/1"]
    paths += [f"/games/{DAY}/1.txt", "/players/1", "/records", "/feed", "/atom.xml", "/play"]
    for path in [*paths, "/play/account", "/play/xarkle", "/play/xarkle/1"]:
        text = players[0].get(path).text
        unfenced = re.sub("\u200e[^\u200e\n]+\u200e", "", text)
        assert unfenced != text and not any(name in unfenced for name in names), path
    assert [row["name"] for row in rows(local.get(f"/leaderboard/{DAY}.csv"))] == names[::-1]
    assert "\u200e" not in local.get(f"/games/{DAY}/1.json")
