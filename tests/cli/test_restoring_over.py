"""A restore gives exactly the backup, asks first, and costs the players no streak."""

import os
import pty
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from capsule.app import create_app
from tests.support.browser import bold
from tests.support.live import clean_environment
from tests.support.restorable import DAY, play_days, rows


def streak(player):
    return int(re.search(r"Streak: (\d+)", player.get(f"/players/{player.id}").text)[1])


@pytest.mark.parametrize(("answer", "accounts"), [(b"y\n", 0), (b"\n", 1), (b"\x04", 1)])
def test_on_a_terminal_it_asks(capsule, answer, accounts):
    backup = capsule.back_up()
    capsule.player("Ada")
    capsule.local.app.close()
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    command = [Path(sys.executable).with_name("farkle"), "restore", backup]
    options = {"stdin": terminal, "cwd": capsule.folder.parent, "env": clean_environment()}
    result = subprocess.run(command, capture_output=True, **options)
    os.close(keyboard), os.close(terminal)
    assert b"  Only here: 1 account\nRestore it?" in result.stdout
    assert result.returncode == capsule.run("player", "list").count("Ada") == accounts


def test_it_gives_exactly_the_backup_whatever_was_restored_before(capsule, eventful):
    backup, before, _ = eventful
    after = rows(capsule)
    kept = re.search(r"before is in (.*)\.", capsule.restore(backup))[1]
    assert rows(capsule) == before and not (capsule.folder / "pages/notice.gmi").exists()
    assert Path(kept, "notice.gmi").read_text() == "Later"
    assert capsule.local.get("/leaderboard/2026-12-28/final").status == 20
    capsule.restore(Path(kept, "farkle.db"))
    assert rows(capsule) == after
    capsule.restore(backup)
    assert rows(capsule) == before


@pytest.mark.parametrize("has_account", [False, True])
def test_another_capsules_backup_is_called_that(capsule, farkle, tmp_path, has_account):
    backup = capsule.back_up()
    if has_account:
        capsule.player("Ada")
    capsule.local.store.db.execute("UPDATE capsule SET master_secret = randomblob(32)")
    capsule.local.app.close()
    result = farkle("restore", backup, "--data-dir", capsule.folder)
    assert ("backup of another capsule" in result.stdout) == result.exit_code == has_account


def harm(statement):
    def apply(path):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(statement)

    return apply


@pytest.mark.parametrize(
    ("mishap", "asks"),
    [
        (Path.unlink, False),
        (lambda path: path.write_bytes(b"junk" * 100), False),
        (harm("DROP TABLE rolls"), True),
        (harm("UPDATE capsule SET final_through = 'soon'"), True),
        (harm("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('farkle', 'x')"), True),
    ],
)
def test_a_lost_database_breaks_no_streak(capsule, clock, farkle, mishap, asks):
    ada = capsule.player("Ada")
    play_days(clock, ada, 2)
    backup = capsule.back_up()
    play_days(clock, ada, 3)
    capsule.local.app.close()
    mishap(capsule.local.path)
    result = farkle("restore", backup, "--data-dir", capsule.folder)
    assert "dated 2026-12-27 12:00" in result.stdout and "bans and deletions" in result.stdout
    assert "missing or unreadable" in result.stdout and result.exit_code == asks
    capsule.restore(backup)
    play_days(clock, ada, 1)
    assert streak(ada) == 3


@pytest.mark.parametrize("is_bare", [False, True])
def test_nor_does_a_lost_server(capsule, clock, tmp_path, is_bare):
    ada = capsule.player("Ada")
    play_days(clock, ada, 2)
    backup = tmp_path / "copy.db" if is_bare else capsule.back_up()
    capsule.local.store.db.execute("VACUUM INTO ?", [str(tmp_path / "copy.db")])
    play_days(clock, ada, 3)
    os.utime(backup, (clock().timestamp(),) * 2)
    capsule.restore(backup, into=tmp_path / "new")
    play_days(clock, ada, 1)
    assert streak(ada) == 3


@pytest.mark.parametrize("into", ["data", "new"])
@pytest.mark.parametrize(("skipped", "after"), [(0, 2), (1, 1)])
def test_only_days_that_were_final_in_the_backup_can_break_a_streak(
    capsule, clock, tmp_path, into, skipped, after
):
    ada = capsule.player("Ada")
    ada.play()
    clock.tick((1 + skipped) * DAY)
    ada.get("/")
    backup = capsule.back_up()
    ada.play()
    capsule.restore(backup, into=tmp_path / into)
    play_days(clock, ada, 1)
    assert streak(ada) == after


@pytest.mark.parametrize(("later", "void"), [(0, True), (12.25, True), (13, False)])
def test_undoing_moves_of_an_open_day_voids_it(capsule, clock, later, void):
    ada, day = capsule.player("Ada"), clock().date()
    ada.get(bold(ada.board()))
    backup = capsule.back_up()
    assert "void" not in capsule.restore(backup)
    ada.get(bold(ada.board()))
    clock.tick(timedelta(hours=later))
    assert (f"{day} becomes void" in capsule.restore(backup)) == void
    assert capsule.local.store.days.is_void(day) == void


def test_that_day_stays_void_until_a_backup_brings_all_its_moves_back(capsule, clock):
    ada, day = capsule.player("Ada"), clock().date()
    oldest, old = capsule.back_up("oldest"), capsule.back_up("old")
    ada.get(bold(ada.board()))
    midway = capsule.back_up("midway")
    ada.play()
    whole = capsule.back_up("whole")
    assert f"{day} becomes void" in capsule.restore(old)
    for backup in (oldest, midway, midway):
        said = capsule.restore(backup)
        assert f"{day} stays void" in said
        assert capsule.local.store.days.is_void(day)
    capsule.restore(whole)
    assert not capsule.local.store.days.is_void(day)


def test_nor_do_one_players_moves_stand_in_for_anothers(capsule, clock):
    ada, bob = capsule.player("Ada"), capsule.player("Bob")
    empty = capsule.back_up("empty")
    ada.play()
    adas = capsule.back_up("adas")
    capsule.restore(empty)
    bob.get(bob.board().moves[0])
    capsule.restore(empty)
    assert "stays void" in capsule.restore(adas)


def test_nor_does_another_keep_from_the_same_roll(capsule):
    players = (capsule.player(f"P{number}") for number in range(20))
    ada = next(each for each in players if len(each.board().moves) > 2)
    _, one, other, *_ = ada.board().moves
    empty = capsule.back_up("empty")
    ada.get(one)
    first = capsule.back_up("first")
    capsule.restore(empty)
    ada.get(other)
    capsule.restore(empty)
    assert "stays void" in capsule.restore(first)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE rolls SET day = '9026-12-2x' WHERE round = 1",
        "INSERT INTO days (day, void) VALUES ('x', 1)",
        "INSERT INTO redraws VALUES (1, 'x', 'y')",
        "UPDATE accounts SET name = CAST(name AS BLOB)",
    ],
)
def test_no_senseless_value_stops_the_restore_that_would_mend_it(capsule, statement):
    ada = capsule.player("Ada")
    backup = capsule.back_up()
    ada.play()
    harm(statement)(capsule.local.path)
    assert "Restored the database" in capsule.restore(backup)


def test_an_open_day_that_the_operator_voided_stays_void(capsule, clock):
    capsule.player("Ada").play()
    backup = capsule.back_up()
    capsule.run("void", "today")
    for _ in range(2):
        assert "stays void" in capsule.restore(backup)
    assert capsule.local.store.days.is_void(clock().date())


@pytest.mark.parametrize("is_installed", [False, True])
def test_a_new_server_says_that_todays_dice_come_again(capsule, clock, tmp_path, is_installed):
    ada = capsule.player("Ada")
    play_days(clock, ada, 2)
    clock.tick(DAY)
    backup = capsule.back_up()
    ada.play()
    if is_installed:
        create_app(tmp_path / "new").close()
    said = capsule.restore(backup, into=tmp_path / "new")
    assert "today after the backup was made, at 2026-12-28 12:00 UTC, their dice come again" in said
    play_days(clock, ada, 1)
    assert streak(ada) == 3


def test_a_game_whose_secret_a_fast_clock_published_voids_its_day(capsule, clock):
    ada = capsule.player("Ada")
    ada.get(ada.board().moves[0])
    backup = capsule.back_up()
    clock.tick(2 * DAY)
    ada.get("/")
    clock.tick(-2 * DAY)
    capsule.run("rewind", "--yes")
    house = ada.get("/games/2026-12-26/house.json").text, ada.get("/fair").bare
    assert "2026-12-25 becomes void" in capsule.restore(backup)
    assert (ada.get("/games/2026-12-26/house.json").text, ada.get("/fair").bare) == house


def test_the_copy_that_a_rewind_saved_undoes_it_whole(capsule, clock):
    def houses():
        return [ada.get(f"/games/2026-12-{day}/house.json").text for day in range(25, 30)]

    ada = capsule.player("Ada")
    play_days(clock, ada, 4)
    before = houses(), rows(capsule)
    clock.tick(-3 * DAY)
    copy = re.search(r"as it was is in (.*)\.", capsule.run("rewind", "--yes"))[1]
    clock.tick(3 * DAY)
    capsule.restore(copy)
    assert (houses(), rows(capsule)) == before
    clock.tick(-3 * DAY)
    capsule.run("rewind", "--yes")
    assert [redraw.draw for redraw in capsule.local.store.days.redraws()] == [2]
