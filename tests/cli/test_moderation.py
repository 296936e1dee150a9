import re
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from capsule.rules.xarkle import computer

DAY = "2026-12-23"


@pytest.fixture
def run(farkle, local):
    return lambda *arguments: farkle(*arguments, "--data-dir", local.path.parent)


def test_a_ban_outlasts_deleting_the_account_until_it_is_lifted(local, run):
    ada, bob = local.player("Ada"), local.player("Bob")
    code = re.search(r"code is (\S+)", bob.follow("/play/account", "Link another").text)[1]
    run("player", "ban", "Ada")
    assert "scrambled fingerprint" in ada.get("/play/account")
    ada.follow("/play/account", "Delete", "Ada")
    assert "banned" in ada.get("/play") and "Choose a name" not in ada.get("/play")
    token = local.store.keyring.token("newcomer", ada.identity.fingerprint, 1)
    assert "banned" in ada.open(f"/play/name/{token}", "Ada")
    assert "banned" in ada.open(f"/play/code/{token}", code)
    assert ada.identity.fingerprint not in "".join(local.store.db.iterdump())
    run("player", "unban", "1")
    assert "# Round 1 of 10" in ada.get(f"/play/name/{token}", "Ada")


def test_a_ban_resigns_seats_and_closes_the_players_waiting_tables(local, run):
    ada, bob = local.player("Ada"), local.player("Bob")
    for number, (host, guest, size) in enumerate([(ada, bob, 2), (ada, bob, 3), (bob, ada, 3)], 1):
        host.follow(f"/play/xarkle/new/{size}", "Listed, 3 days")
        guest.follow(f"/play/xarkle/{number}", "Join")
    run("player", "ban", "Ada")
    assert [room.id for room in local.store.rooms.seating(bob.id)] == [3]
    assert "Won 1" in local.get("/players/2") and "1 of 3" in bob.get("/play/xarkle/3")


def test_a_name_that_the_operator_gave_is_locked_until_lifted(local, run):
    ada = local.player("Rude")
    run("player", "rename", "Rude", "Polite")
    assert "only they can unlock" in ada.follow("/play/account", "Change your name", "Rude")
    run("player", "unlock", "Polite")
    assert "Account · Ada" in ada.follow("/play/account", "Change your name", "Ada")


def test_deleting_an_account_gives_no_second_game_that_day(local, clock):
    ada = local.player("Ada")
    ada.get(ada.board().moves[0])
    for _ in range(2):
        ada.follow("/play/account", "Delete", "Ada")
        assert "already played today" in ada.sign_up("Ada").board()
    clock.tick(timedelta(days=1))
    assert ada.board().moves


def three_days(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    for day in (22, 23, 24):
        local.score(ada, f"2026-12-{day}", 9)
        if day != 23:
            local.score(bob, f"2026-12-{day}", 5)
    local.score(local.player("Cy"), DAY, 10)
    return ada, bob


PAGES = ["/records", "/tournament/2026-12.csv", "/averages/2026-12.csv", f"/leaderboard/{DAY}"]
PAGES += ["/players/1", "/players/2", "/players/3", "/feed"]


def test_a_void_game_leaves_every_standing(local, run):
    three_days(local)
    before = [local.get(path).text for path in PAGES]
    assert run("void", DAY, "cy").exit_code == 0
    assert not any("Cy" in local.get(path) for path in PAGES if "/players" not in path)
    assert "1,Ada,15," in local.get(PAGES[1]) and "voided 1 game" in local.get(PAGES[3])
    assert run("unvoid", "2026/12/23", "3").exit_code == 0
    assert [local.get(path).text for path in PAGES] == before
    assert "has no game" in run("void", DAY, "Bob").stderr
    assert "not a day" in run("void", "23/12/2026").stderr
    assert "before" in run("void", "2025-12-23").stderr
    assert "not begun" in run("void", "2026-12-26").stderr


def test_a_void_day_awards_no_points_and_breaks_no_streak(local, run):
    three_days(local)
    before = [local.get(path).text for path in PAGES]
    run("void", DAY)
    assert "earns no points" in local.get(PAGES[3]) and "+5" not in local.get(PAGES[3])
    assert "1,Ada,10," in local.get(PAGES[1]) and "Cy" not in local.get(PAGES[1])
    assert "Streak: 3" in local.get("/players/1") and "Streak: 2" in local.get("/players/2")
    run("unvoid", DAY)
    assert [local.get(path).text for path in PAGES] == before


@pytest.mark.parametrize("now", ["2026-12-25 13:00", "2026-12-26 00:10"])
def test_a_void_game_takes_no_more_moves(local, run, clock, now):
    ada = local.player("Ada")
    move = ada.get(ada.board().moves[0]).moves[0]
    run("void", "today", "Ada")
    before = list(local.store.db["rolls"].rows)
    clock.move_to(now)
    assert not re.search("Finish|Continue", ada.get("/play").text)
    assert "Round 2" not in ada.open(move) and "Round 2" not in ada.board()
    assert list(local.store.db["rolls"].rows) == before


@pytest.mark.parametrize("voided", [["today"], ["today", "Bob"]])
def test_a_void_last_day_promises_no_title_and_no_ranked_average(local, run, clock, voided):
    ada, bob = local.player("Ada"), local.player("Bob")
    clock.move_to("2026-12-31 12:00")
    local.score(ada, "2026-12-26", 1)
    for day in range(27, 31):
        local.score(bob, f"2026-12-{day}", 0)
    assert "ranked after 1 more game" in bob.get("/play")
    bob.get(bob.board().moves[0])
    assert "still in reach" in bob.get("/play/tournament") and "ranked once" in bob.get("/play")
    run("void", *voided)
    assert "out of reach" in bob.get("/play/tournament") and "ranked" not in bob.get("/play")


def test_a_game_played_today_is_not_also_one_still_to_play(local, clock):
    bob = local.player("Bob")
    clock.move_to("2026-12-31 12:00")
    for day in (28, 29, 30):
        local.score(bob, f"2026-12-{day}", 0)
    local.score(local.player("Ada"), "2026-12-30", 1)
    bob.get(bob.board().moves[0])
    assert "then everyone starts level" in bob.get("/play")


def test_a_void_day_is_left_out_of_a_players_own_average(local, run):
    ada = local.player("Ada")
    local.score(ada, DAY, 9), local.score(ada, "2026-12-24", 1)
    run("void", DAY)
    assert "2 games, best 900, average 100" in local.get("/players/1")


@pytest.fixture
def played(local, clock):
    players = [local.player(name) for name in ("Ada", "Bob", "Cy")]
    for day in ("2026-12-30", "2026-12-31", "2027-01-01", "2027-01-02"):
        clock.move_to(f"{day} 12:00")
        for player in players[day == "2026-12-31" :]:
            player.play()


DAYS = st.sampled_from(["2026-12-30", "2026-12-31", "2027-01-01", "today"])
PLAYERS = st.sampled_from(["Ada", "Bob", "Cy"])
VERBS = st.sampled_from(["void", "unvoid"])
COMMANDS = (
    st.tuples(VERBS, DAYS)
    | st.tuples(VERBS, DAYS, PLAYERS)
    | st.tuples(st.just("player"), st.sampled_from(["ban", "unban"]), PLAYERS)
)


@settings(max_examples=15)
@given(st.lists(COMMANDS, min_size=2, max_size=5))
def test_voids_and_bans_in_any_order_leave_the_database_sound(played, run, commands):
    for command in commands:
        run(*command)
    assert "is sound" in run("check").stdout


def test_the_player_list(local, run):
    three_days(local)
    lines = run("player", "list", "--newest").stdout.splitlines()
    assert lines[1].split() == ["3", "Cy", "2026-12-25", "1", DAY, "1"]
    assert lines[3].split()[3:] == ["3", "2026-12-24", "3"]


def test_a_ban_also_holds_if_the_account_was_deleted_first(local, run):
    ada = local.player("Ada")
    ada.follow("/play/account", "Delete", "Ada")
    run("player", "ban", "1")
    assert "banned" in ada.get("/play")


def test_joining_another_account_gives_no_second_game_either(local):
    ada, twin = local.player("Ada"), local.player("Twin")
    twin.play()
    code = re.search(r"code is (\S+)", ada.follow("/play/account", "Link another").text)[1]
    assert "already played today" in twin.follow("/play/account", "Enter a code", code)
    assert not ada.board().moves


def test_the_computers_play_is_never_solved_under_the_lock(
    open_local, farkle, clock, monkeypatch, tmp_path
):
    solved, locked = computer.the_computer(), []

    def solve():
        with closing(sqlite3.connect(tmp_path / "farkle.db", timeout=0)) as other:
            try:
                other.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                locked.append(True)
            else:
                locked.append(False)
        return solved

    local = open_local()
    ada, bob, cy = map(local.player, ["Ada", "Bob", "Cy"])
    ada.follow("/play/xarkle/new/4", "Listed, 5 minutes")
    bob.follow("/play/xarkle/1", "Join"), cy.follow("/play/xarkle/1", "Join")
    ada.follow("/play/xarkle/1", "Add a computer")
    monkeypatch.setattr(computer, "Computer", solve)
    computer.the_computer.cache_clear()
    assert farkle("player", "ban", "Ada", "--data-dir", tmp_path).exit_code == 0
    computer.the_computer.cache_clear()
    open_local(no_xarkle=True)
    assert locked == [False, False]


def test_deleting_an_account_waits_for_a_yes(local, run):
    ada = local.player("Ada")
    ada.play(), ada.follow("/play/xarkle", "Play the computer")
    refused = run("player", "delete", "Ada")
    assert refused.exit_code == 1 and "--yes" in refused.stderr and "Hello, Ada" in ada.get("/play")
    assert run("player", "delete", "Ada", "--yes").exit_code == run("check").exit_code == 0
    assert "Choose a name" in ada.get("/play") and b"Ada" not in local.path.read_bytes()
    assert "1 player" in local.get("/leaderboard")


@pytest.mark.parametrize(
    "spell",
    [str, lambda text: text[:8], lambda text: "SHA256:" + ":".join(re.findall("..", text.upper()))],
)
def test_a_certificate_is_removed_by_its_fingerprint_and_a_code_puts_it_back(local, run, spell):
    ada, bob = local.player("Ada"), local.player("Bob")
    listed = run("player", "certificates", "Ada").stdout.split()[0]
    for wrong in ("", bob.identity.fingerprint):
        assert (
            "has no certificates that" in run("player", "remove-certificate", "Ada", wrong).stderr
        )
    assert "their only" in run("player", "remove-certificate", "Ada", spell(listed)).stdout
    assert "Choose a name" in ada.get("/play") and "Hello, Bob" in bob.get("/play")
    code = re.search(r": (\S+)", run("player", "recover", "Ada").stdout)[1]
    assert "Hello, Ada" in ada.follow("/play", "Enter a code", code)
