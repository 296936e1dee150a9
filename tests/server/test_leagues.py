"""Leagues, over TLS."""

import re
from datetime import date

import pytest

from capsule.rules.standings import leagues
from tests.support.browser import invitation

LEAGUE = "/play/leagues/1"
DAY_SECONDS = 24 * 60 * 60


def tables(page):
    """Each table's rows, as words."""
    return [
        [line.split() for line in block.splitlines()[2:]] for block in page.text.split("```")[1::2]
    ]


def test_a_league_through_a_months_end(start, farkle):
    live = start(today=date(2027, 1, 29))
    players = {name: live.player(name) for name in ("Ada", "Bob", "Cy", "Di", "Eve")}
    ada, bob, cy, di, eve = players.values()
    link = invitation(ada.follow("/play/leagues", "Start a league", " The\nClub "))
    for player in (bob, cy):
        assert player.follow(link, "Join").text.startswith("# The Club\n")
    scores = []
    for day in range(3):
        if day == 2:
            di.follow(link, "Join")
        results = {name: player.play() for name, player in players.items()}
        scores.append(
            {
                name: int(re.sub(r"\D", "", page.text.splitlines()[0]))
                for name, page in results.items()
            }
        )
        live.skip(DAY_SECONDS)
    assert re.search(r"In your league: \d\w\w of 4 in The Club\.", results["Di"].text)
    assert "of 4 in The Club" in ada.get("/play") and "The Club" not in results["Eve"]

    def january_is_among(*names):
        due = dict.fromkeys(names, 0)
        for day, everyone in enumerate(scores):
            counted = {name: everyone[name] for name in names if name != "Di" or day == 2}
            for name, score in counted.items():
                due[name] += (5, 3, 1, 0)[sum(other > score for other in counted.values())]
        last_day, month = tables(di.get(f"{LEAGUE}/2027-01"))
        assert {row[1] for row in last_day} == set(names)
        assert {row[1]: int(row[2]) for row in month} == {n: due[n] for n in due if due[n]}

    january_is_among("Ada", "Bob", "Cy", "Di")
    assert "The title goes to" in di.get(f"{LEAGUE}/2027-01") and "No points" in di.get(LEAGUE)
    title = re.search(r"goes to (.*) with (\d+ points)", di.get(f"{LEAGUE}/2027-01").text)
    assert f"January's title went to {title[1]}, with {title[2]}." in di.get(LEAGUE)

    assert "Remove" not in bob.get(f"{LEAGUE}/members") and "invitation/" not in bob.get(LEAGUE)
    assert ada.follow(f"{LEAGUE}/members", "Remove Cy").status == 10
    ada.follow(f"{LEAGUE}/members", "Remove Cy", "yes")
    too_late = cy.get(link).link("Join")
    assert invitation(ada.follow(f"{LEAGUE}/members", "Replace the link", "yes")) != link
    january_is_among("Ada", "Bob", "Di")

    farkle("player", "ban", "Ada", "--data-dir", live.data)
    january_is_among("Bob", "Di")
    assert "Bob, since 2027-01-29 (founder)" in bob.get(f"{LEAGUE}/members")
    bob.follow(f"{LEAGUE}/members", "Leave", "yes")
    assert "invitation/" in di.get(LEAGUE)

    paths = [LEAGUE, f"{LEAGUE}/2027-01", f"{LEAGUE}/2027-01-31", f"{LEAGUE}/members"]
    for outsider in (bob, cy, eve):
        assert {outsider.get(path).status for path in paths} == {51}
        assert (
            "The Club" not in outsider.get("/play/leagues").text + outsider.get("/players/4").text
        )
    assert "no longer works" in cy.get(too_late) and live.get(LEAGUE).status == 30


@pytest.mark.parametrize("has_rival", [False, True])
def test_last_months_champion_is_named_once_it_is_final_and_was_opposed(local, clock, has_rival):
    ada, bob = local.player("Ada"), local.player("Bob")
    bob.follow(invitation(ada.follow("/play/leagues", "Start", "Us")), "Join")
    for player, hundreds in [(ada, 2), (bob, 1)][: 1 + has_rival]:
        local.score(player, "2026-12-25", hundreds)
    for now, is_final in (("00:10", False), ("00:30", True)):
        clock.move_to(f"2027-01-01 {now}")
        assert ("December's title went to Ada" in bob.get(LEAGUE)) == (is_final and has_rival)


def test_the_founder_alone_renames_a_league(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    link = invitation(ada.follow("/play/leagues", "Start", "Us"))
    bob.follow(link, "Join")
    assert "Rename" not in bob.get(f"{LEAGUE}/members")
    rename = ada.get(f"{LEAGUE}/members").link("Rename")
    assert ada.get(rename).status == 10 and "most is 30" in ada.get(rename, "x" * 31).meta
    assert "Nothing changed" in bob.get(rename, "Mine")
    assert ada.get(rename, " All of  us").text.startswith("# All of us\n")
    assert "“All of us”" in local.get(link)


def test_limits_and_a_league_ends_with_its_last_member(local, monkeypatch):
    ada, bob, cy = map(local.player, ["Ada", "Bob", "Cy"])
    links = [invitation(ada.follow("/play/leagues", "Start", f"L{number}")) for number in range(10)]
    assert "already in 10 leagues" in ada.follow("/play/leagues", "Start", "More")
    assert "already in 10" in ada.follow(
        invitation(bob.follow("/play/leagues", "Start", "B")), "Join"
    )
    monkeypatch.setattr(leagues, "MOST_MEMBERS", 2)
    bob.follow(links[0], "Join")
    assert "is full" in cy.follow(links[0], "Join")
    ada.follow("/play/account", "Delete", "Ada")
    assert local.store.db.column("SELECT name FROM leagues") == ["L0", "B"]


@pytest.mark.parametrize(
    ("typed", "reason"), [("x" * 31, "most is 30"), (" \u200b", "nothing to see")]
)
def test_a_bad_name_is_asked_for_again(local, typed, reason):
    assert reason in local.player("Ada").follow("/play/leagues", "Start", typed).meta


def test_a_leagues_number_is_not_given_out_again(local):
    ada = local.player("Ada")
    ada.follow("/play/leagues", "Start", "First")
    ada.follow(f"{LEAGUE}/members", "Leave", "yes")
    assert (
        ada.follow("/play/leagues", "Start", "Second").path("Members") == "/play/leagues/2/members"
    )
    assert ada.get(LEAGUE).status == 51


def test_nor_is_any_number_after_a_restore(open_local, farkle, tmp_path):
    def numbers(local, name):
        player = local.player(name)
        league = player.follow("/play/leagues", "Start", "Us").path("Members")
        table = player.follow("/play/xarkle", "Play the computer").path("Resign")
        return player.id, league, table

    local = open_local()
    farkle("backup", tmp_path / "backup.tar.gz", "--data-dir", tmp_path)
    assert numbers(local, "Ada") == (1, "/play/leagues/1/members", "/play/xarkle/1/resign")
    local.app.close()
    assert (
        farkle("restore", "--yes", tmp_path / "backup.tar.gz", "--data-dir", tmp_path).exit_code
        == 0
    )
    assert numbers(open_local(), "Bob") == (2, "/play/leagues/2/members", "/play/xarkle/2/resign")
