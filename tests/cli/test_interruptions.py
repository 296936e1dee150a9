"""Backups and restores that are stopped part of the way."""

import errno
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import date

import pytest

from capsule.store.files.drafts import scratch
from capsule.store.store import Store
from tests.support.files import contents
from tests.support.live import clean_environment

# `farkle`, which sends itself a signal when it comes to check a database, or to put one in place.
SIGNALLED = """
import signal, sys
from pathlib import Path
from capsule.cli.main import farkle
from capsule.store.upkeep import backups
number, step = int(sys.argv[1]), sys.argv[2]
owner = {"damage": backups, "replace": Path}[step]
carry_on = getattr(owner, step)

def signal_first(*arguments):
    if step == "damage" or arguments[1].match("data/farkle.db"):
        signal.raise_signal(number)
    return carry_on(*arguments)

setattr(owner, step, signal_first)
farkle(sys.argv[3:])
"""


@pytest.fixture
def run(farkle, tmp_path):
    (tmp_path / "data/pages").mkdir(parents=True)
    Store(tmp_path / "data/farkle.db").close()
    (tmp_path / "data/pages/notice.gmi").write_text("Hello")

    def run_one(command, stop_with=None, at="damage"):
        arguments = [command, tmp_path / "backup.tar.gz", "--data-dir", tmp_path / "data"]
        arguments += ["--yes"] * (command == "restore")
        if stop_with is None:
            return farkle(*arguments)
        program = [sys.executable, "-c", SIGNALLED, str(stop_with.value), at, *arguments]
        return subprocess.run(program, env=clean_environment(), capture_output=True)

    assert run_one("backup").exit_code == 0
    return run_one


def hidden(folder):
    return list(folder.rglob(".*"))


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_sigterm_leaves_nothing_behind(run, tmp_path, command):
    before = contents(tmp_path)
    assert run(command, stop_with=signal.SIGTERM).returncode == 1
    assert contents(tmp_path) == before


@pytest.mark.parametrize("killed", ["backup", "restore"])
def test_the_next_backup_clears_what_a_kill_left(run, tmp_path, killed):
    assert run(killed, stop_with=signal.SIGKILL).returncode == -signal.SIGKILL
    assert hidden(tmp_path)
    assert run("backup").exit_code == 0
    assert not hidden(tmp_path)


def test_the_next_start_clears_what_a_killed_restore_left(run, start, tmp_path):
    run("restore", stop_with=signal.SIGKILL)
    assert hidden(tmp_path)
    start()
    assert not hidden(tmp_path)


def test_a_copy_that_is_still_in_use_is_left_alone(run, tmp_path):
    with scratch(tmp_path) as folder:
        (folder / "farkle.db").touch()
        assert run("backup").exit_code == 0
        assert (folder / "farkle.db").exists()


def test_a_restore_that_cannot_write_the_pages_changes_nothing(run, tmp_path, monkeypatch):
    with closing(Store(tmp_path / "data/farkle.db")) as store:
        store.players.sign_up("Ada", date(2026, 12, 25))
    before, pages, make = contents(tmp_path), tmp_path / "data/pages", tempfile.mkdtemp

    def refuse_in_pages(suffix, prefix, folder):  # root, whom CI runs as, can write anywhere
        if folder == pages:
            raise PermissionError(errno.EACCES, "Permission denied")
        return make(suffix, prefix, folder)

    monkeypatch.setattr(tempfile, "mkdtemp", refuse_in_pages)
    assert run("restore").stderr == f"Error: Nothing was restored. {pages}: Permission denied.\n"
    assert contents(tmp_path) == before


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_restore_that_has_come_to_its_renames_finishes(run, farkle, tmp_path, number):
    assert b"Restored the database" in run("restore", stop_with=number, at="replace").stdout
    assert farkle("check", "--data-dir", tmp_path / "data").exit_code == 0


@pytest.fixture
def killed(live, farkle, tmp_path):
    """A crash has left a ban and a game in the log, and a restore was killed as it removed that."""
    ada, _ = live.player("Ada"), live.player("Bob")
    restore = ["restore", "--yes", tmp_path / "backup.tar.gz", "--data-dir", live.data]
    farkle("backup", *restore[2:])
    live.stop()
    live.start()
    ada.play(), farkle("player", "ban", "Bob", "--data-dir", live.data)
    live.stop(signal.SIGKILL)
    for _ in range(2):
        program = [sys.executable, "-c", SIGNALLED, str(signal.SIGKILL.value), "replace", *restore]
        subprocess.run(program, env=clean_environment(), capture_output=True)
        assert not (live.data / "farkle.db-wal").exists()
    return restore


def test_the_next_attempt_compares_with_the_database_as_it_was_whole(killed, live, farkle):
    said = farkle(*killed).stdout
    assert "Bob (id:2): banned here" in said and f"{live.today} becomes void" in said
    assert "may have lost" not in said
    kept = re.search(r"before is in (.*)\.", said)[1]
    farkle("restore", "--yes", f"{kept}/farkle.db", "--data-dir", live.data)
    assert "banned" in farkle("player", "list", "--data-dir", live.data).stdout


def test_or_says_that_it_cannot_if_that_is_gone(killed, live, farkle):
    for kept in live.data.glob("replaced-*"):
        shutil.rmtree(kept)
    said = farkle(*killed).stdout
    assert "may have lost its latest changes" in said and "their dice come again" in said


def test_a_restore_killed_among_its_renames_must_be_run_again(run, farkle, tmp_path):
    run("restore", stop_with=signal.SIGKILL, at="replace")
    assert "restore that was cut short" in farkle("check", "--data-dir", tmp_path / "data").stderr
    assert "It holds no games" in run("restore").stdout
    assert farkle("check", "--data-dir", tmp_path / "data").exit_code == 0
    assert not hidden(tmp_path)
