"""Clocks that jump, zones that change, and time in which nobody could play."""

import json
import re
import sqlite3
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest

from capsule.rules import dice
from tests.support.live import wait_for
from tests.support.local import seeded

TODAY = "2026-12-25"
TABLE = "/play/xarkle/1"


def secret(local, day):
    found = re.search(r"Secret:\n(\w{64})", local.get(f"/fair/{day}").text)
    return found and found[1]


def restarted(open_local, *players, **settings):
    local = open_local(**settings)
    for player in players:
        player.capsule = local
    return local


@pytest.mark.parametrize("back_to", ["23:40", "12:00"])
def test_a_final_day_stays_final_across_a_restart(open_local, clock, capfd, back_to):
    local = open_local()
    ada, bob = local.player("Ada"), local.player("Bob")
    ada.play()
    offered = bob.board().moves[0]
    clock.move_to("2026-12-26 00:35")
    published, standings = secret(local, TODAY), local.get(f"/leaderboard/{TODAY}.csv").text
    clock.move_to(f"{TODAY} {back_to}")
    local = restarted(open_local, bob)
    assert "Nothing changed" in bob.get(offered)
    assert bob.play().url == "/play/leaderboard/2026-12-26"
    assert (secret(local, TODAY), local.get(f"/leaderboard/{TODAY}.csv").text) == (
        published,
        standings,
    )
    assert capfd.readouterr().err.count("run `farkle rewind`") == 1
    assert not re.search(r"3\d hours", local.get("/").text)


@pytest.mark.parametrize("days_ahead", [1, 5])
def test_rewinding_plays_today_again_on_new_dice(open_local, clock, farkle, days_ahead):
    local = open_local()
    ada, bob, cy = map(local.player, ["Ada", "Bob", "Cy"])
    ada.play()
    bob.get(bob.board().moves[0])
    clock.tick(timedelta(days=days_ahead))
    leaked, seen_early = secret(local, TODAY), cy.board().moves
    cy.play()
    clock.move_to(f"{TODAY} 13:00")
    local = restarted(open_local, ada, bob, cy)
    result = farkle("rewind", "--data-dir", local.path.parent)
    assert "Games removed, to be played afresh: 2." in result.stdout
    assert "Nothing changed" in farkle("rewind", "--data-dir", local.path.parent).stdout
    with closing(sqlite3.connect(re.search(r"is in (.*)\.", result.stdout)[1])) as before:
        assert before.execute("SELECT count(*) FROM games").fetchone() == (3,)

    assert "11 hours left" in local.get("/") and not secret(local, TODAY)
    assert "Cy" not in local.get("/records") and "Ada" in local.get("/leaderboard")
    assert f"* {TODAY} to " in local.get("/fair")
    assert bob.board().dice != dice.roller(bytes.fromhex(leaked), bob.id)(1, 1, 6)
    bob.play()
    clock.tick(timedelta(days=days_ahead))
    assert cy.board().moves != seen_early
    assert secret(local, TODAY) != leaked and leaked in local.get(f"/fair/{TODAY}")
    records = [local.get(f"/games/{TODAY}/{player.id}.json").text for player in (ada, bob)]
    assert [json.loads(each)["secret"] for each in records] == [leaked, secret(local, TODAY)]
    assert all(farkle("verify", "-", input=each).exit_code == 0 for each in records)
    assert farkle("check", "--data-dir", local.path.parent).exit_code == 0


@pytest.mark.parametrize("zone_afterwards", ["UTC", "Europe/Paris"])
def test_one_start_in_2037_mends_itself(open_local, clock, zone_afterwards):
    local = open_local()
    local.score(ada := local.player("Ada"), "2026-12-24", 1)
    clock.move_to("2037-01-01 12:00")
    open_local(timezone="Europe/Paris")
    clock.move_to(f"{TODAY} 13:00")
    local = restarted(open_local, ada, timezone=zone_afterwards)
    assert re.search("1[01] hours left", local.get("/").text)
    assert ada.play().url == f"/play/leaderboard/{TODAY}"


def test_a_slow_clock_reopens_no_day_that_was_played(open_local, clock, farkle):
    local = open_local()
    ada = local.player("Ada")
    for day in range(20, 26):
        local.score(ada, f"2026-12-{day}", 1)
    clock.move_to("2026-12-30 12:00")
    open_local()
    for wrong in (f"{TODAY} 15:00", "2026-12-20 15:00"):
        clock.move_to(wrong)
        assert "Final" in open_local().get(f"/leaderboard/{TODAY}")
    assert "6 days" in farkle("rewind", "--data-dir", local.path.parent).stderr
    assert farkle("rewind", "--yes", "--data-dir", local.path.parent).exit_code == 0


def test_a_restore_does_not_bring_back_dice_that_were_shown(open_local, clock, farkle, tmp_path):
    local = open_local()
    local.score(local.player("Ada"), "2026-12-24", 1)
    farkle("backup", tmp_path / "backup.tar.gz", "--data-dir", tmp_path)
    clock.tick(timedelta(days=5))
    leaked = secret(local, "2026-12-27")
    local.app.close()
    clock.move_to(f"{TODAY} 13:00")
    assert (
        farkle("restore", "--yes", tmp_path / "backup.tar.gz", "--data-dir", tmp_path).exit_code
        == 0
    )
    local = open_local()
    clock.tick(timedelta(days=5))
    assert secret(local, "2026-12-27") not in (None, leaked)


def test_a_backup_from_before_a_rewind_is_restored_sound(open_local, clock, farkle, tmp_path):
    local = open_local()
    local.player("Ada").play()
    clock.tick(timedelta(days=2))
    local.get("/")
    farkle("backup", tmp_path / "backup.tar.gz", "--data-dir", tmp_path)
    clock.move_to(f"{TODAY} 13:00")
    farkle("rewind", "--data-dir", tmp_path)
    local.app.close()
    farkle("restore", "--yes", tmp_path / "backup.tar.gz", "--data-dir", tmp_path)
    assert "is sound" in farkle("check", "--data-dir", tmp_path).stdout


def test_a_clock_far_in_the_past_changes_nothing(open_local, clock):
    local = open_local()
    local.score(local.player("Ada"), "2026-12-24", 3)
    published = secret(local, "2026-12-24")
    clock.move_to("1970-01-02")
    assert secret(open_local(), "2026-12-24") == published
    clock.move_to(f"{TODAY} 13:00")
    assert "New secrets" not in open_local().get("/fair")


def test_a_first_start_in_1970_leaves_no_trace(open_local, clock, capfd, tmp_path):
    seeded(tmp_path / "farkle.db")
    with closing(sqlite3.connect(tmp_path / "farkle.db")) as db:
        before = list(db.iterdump())
    clock.move_to("1970-01-01 00:01")
    local = open_local(timezone="Europe/Paris")
    page = local.newcomer().get("/play")
    assert page.status == 41 and "clock is not set" in page.meta
    assert capfd.readouterr().err == "The clock says 1970-01-01, which cannot be right. Set it.\n"
    assert list(local.store.db.iterdump()) == before
    clock.move_to(f"{TODAY} 12:00")
    assert "11 hours left" in local.get("/") and "day before" not in local.get("/puzzle")


def test_nor_does_a_later_one_of_a_capsule_without_games(open_local, clock):
    before = list(open_local().store.db.iterdump())
    clock.move_to("1970-01-01 00:01")
    local = open_local()
    assert local.get("/").status == 20 and list(local.store.db.iterdump()) == before


def test_a_capsule_dated_1970_recovers_and_keeps_a_game_played_then(local, clock):
    ada = local.player("Ada")
    local.store.db.execute("UPDATE capsule SET opened = '1970-01-01'")
    local.score(ada, "1970-01-01", 3), local.score(ada, "2026-12-24", 3)
    days = ["1970-01-02", "2026-12-23", "2026-12-24"]
    assert [local.get(f"/puzzle/{day}").status for day in days] == [51, 51, 20]
    assert "Ada" in local.get("/leaderboard/1970-01-01") and "1970" not in local.get("/fair")


@pytest.mark.parametrize(
    ("wrong", "refusal"), [("1970-01-01", "cannot be right"), ("2026-06-01", "every game would go")]
)
def test_a_slow_clock_does_not_rewind_a_young_capsule_away(local, clock, farkle, wrong, refusal):
    local.player("Ada").play()
    clock.move_to(wrong)
    assert refusal in farkle("rewind", "--data-dir", local.path.parent).stderr
    assert local.store.db.value("SELECT count(*) FROM games") == 1


@pytest.mark.parametrize(
    ("old", "new", "now"),
    [
        ("UTC", "Pacific/Auckland", "20:00"),
        ("UTC", "Pacific/Auckland", "10:50"),
        ("Pacific/Pago_Pago", "Pacific/Kiritimati", "2026-12-26 10:30"),
        ("UTC", "America/Los_Angeles", "02:00"),
        ("Pacific/Kiritimati", "Pacific/Pago_Pago", "2026-12-24 10:40"),
    ],
)
def test_a_new_zone_costs_no_game_in_progress_and_no_streak(
    open_local, clock, capfd, old, new, now
):
    clock.move_to(now if len(now) > 5 else f"{TODAY} {now}")
    local = open_local(timezone=old)
    ada, bob = local.player("Ada"), local.player("Bob")
    for player in (ada, bob):
        local.score(player, "2026-12-24", 1)
    page = ada.get(ada.board().moves[0])
    local = restarted(open_local, ada, bob, timezone=new)
    clock.tick(timedelta(minutes=50))
    assert ada.play(page=page).url == f"/play/leaderboard/{TODAY}"
    while "Play today's game" not in ada.get("/play"):
        clock.tick(timedelta(hours=3))
    ada.play(), bob.play()
    assert "Streak: 3 days" in local.get("/players/1")
    assert "Streak: 2 days" in local.get("/players/2")
    output = capfd.readouterr()
    assert f"changed from {old} to {new}" in output.out and not output.err


def test_with_no_zone_given_the_stored_one_is_kept(open_local):
    open_local(timezone="Pacific/Auckland")
    assert str(open_local().store.days.calendar().zone) == "Pacific/Auckland"
    assert str(open_local(timezone="UTC").store.days.calendar().zone) == "UTC"


def start_table(local, pace="5 minutes"):
    ada, bob = local.player("Ada"), local.player("Bob")
    ada.follow("/play/xarkle/new/2", f"Listed, {pace}")
    bob.follow(TABLE, "Join")
    return (ada, bob) if local.store.rooms.numbered(1).needs(ada.id) else (bob, ada)


def test_time_that_the_server_was_down_does_not_count(open_local, clock):
    awaited, _ = start_table(open_local())
    clock.tick(120)
    awaited.get(TABLE)
    clock.tick(1800)
    restarted(open_local, awaited)
    clock.tick(179)
    assert "# Your turn" in awaited.get(TABLE)
    clock.tick(1)
    assert "ran out of time" in awaited.get(TABLE)


def test_a_clock_that_steps_back_adds_no_hour_to_a_turn(local, clock):
    awaited, _ = start_table(local)
    clock.tick(-3600)
    assert "5 minutes to move" in awaited.get(TABLE)


def test_a_move_made_under_a_slow_clock_does_not_time_out_when_it_is_set(local, clock):
    players = start_table(local)
    local.score(players[0], TODAY, 1)
    clock.move_to("2026-03-25 12:00")
    players[0].get(players[0].get(TABLE).moves[0])
    clock.move_to(f"{TODAY} 12:01")
    assert "5 minutes to move" in players[0].get(TABLE).text + players[1].get(TABLE).text
    assert "ran out of time" not in players[0].get(TABLE).text + players[1].get(TABLE).text


def test_a_restore_starts_the_clocks_of_its_tables_afresh(open_local, clock, farkle, tmp_path):
    awaited, _ = start_table(local := open_local())
    farkle("backup", tmp_path / "backup.tar.gz", "--data-dir", tmp_path)
    clock.tick(280)
    awaited.get(TABLE)
    local.app.close()
    farkle("restore", "--yes", tmp_path / "backup.tar.gz", "--data-dir", tmp_path)
    restarted(open_local, awaited)
    assert "5 minutes to move" in awaited.get(TABLE)


@contextmanager
def locked(local):
    with closing(sqlite3.connect(local.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def test_under_anothers_lock_pages_stay_up_and_no_turn_is_lost(local, clock):
    awaited, _ = start_table(local)
    local.score(awaited, TODAY, 1)
    move = awaited.get(TABLE).moves[0]
    with locked(local):
        assert awaited.get(move).status == 41
        assert local.store.db.value("PRAGMA busy_timeout") == 0  # so nobody else waits
        clock.tick(timedelta(days=1))
        paths = ("/rules", "/xarkle", "/play", "/play/xarkle", TABLE, "/play/today")
        assert {awaited.get(path).status for path in paths} == {20}
        assert not secret(local, TODAY)
    clock.tick(1)
    assert "Nothing changed" not in awaited.get(move)
    assert secret(local, TODAY) and local.store.db.value("PRAGMA busy_timeout") == 200


def test_abandoned_tables_end_unseen_and_hide_no_other(local, clock):
    lasting = local.player("Lasting")
    lasting.follow("/play/xarkle/new/2", "Listed, 3 days")
    lasting.follow(TABLE, "Add a computer")
    for number in range(2, 18):
        host = local.player(f"Host {number}")
        host.follow("/play/xarkle/new/2", "Listed, 5 minutes")
        host.follow(f"/play/xarkle/{number}", "Add a computer")
    clock.tick(timedelta(hours=2))
    assert local.get("/xarkle").link("Watch") == "/xarkle/1"
    assert len(local.store.rooms.running()) == 1
    assert "resigned 1" in local.get(f"/players/{host.id}")


def test_a_machine_that_slept_or_whose_clock_leapt_resigns_nobody(live):
    live.player("Ada").follow("/play/xarkle", "Play the computer")
    live.step(30 * 24 * 60 * 60)
    assert "Xarkle" not in live.get("/players/1")


def test_a_running_server_ends_an_abandoned_table_with_no_request(live):
    live.player("Ada").follow("/play/xarkle", "Play the computer")
    live.skip(30 * 24 * 60 * 60)
    live.wait(1)
    with closing(sqlite3.connect(live.data / "farkle.db")) as db:
        query = "SELECT result FROM xarkle_seats WHERE player_id = 1"
        assert wait_for(lambda: db.execute(query).fetchone()[0]) == "resigned"
