"""Backups and restores that are stopped part of the way."""

import signal
import subprocess
import sys

import pytest

from capsule.store.store import Store
from capsule.store.upkeep.drafts import scratch
from tests.support.live import clean_environment

# `farkle`, which sends itself a signal once it has a copy of the database to check.
SIGNALLED = """
import signal, sys
from capsule.cli.main import farkle
from capsule.store.upkeep import backups
backups.damage = lambda _: signal.raise_signal(int(sys.argv[1]))
farkle(sys.argv[2:])
"""


@pytest.fixture
def run(farkle, tmp_path):
    (tmp_path / "data").mkdir()
    Store(tmp_path / "data/farkle.db").close()

    def run_one(command, stop_with=None):
        arguments = [command, tmp_path / "backup.tar.gz", "--data-dir", tmp_path / "data"]
        if stop_with is None:
            return farkle(*arguments).exit_code
        program = [sys.executable, "-c", SIGNALLED, str(stop_with.value), *arguments]
        return subprocess.run(program, env=clean_environment(), capture_output=True).returncode

    assert run_one("backup") == 0
    return run_one


def hidden(folder):
    return list(folder.rglob(".*"))


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_sigterm_leaves_nothing_behind(run, tmp_path, command):
    before = set(tmp_path.rglob("*"))
    assert run(command, stop_with=signal.SIGTERM) == 1
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("killed", ["backup", "restore"])
def test_the_next_backup_clears_what_a_kill_left(run, tmp_path, killed):
    assert run(killed, stop_with=signal.SIGKILL) == -signal.SIGKILL
    assert hidden(tmp_path)
    assert run("backup") == 0
    assert not hidden(tmp_path)


def test_the_next_start_clears_what_a_killed_restore_left(run, start, tmp_path):
    run("restore", stop_with=signal.SIGKILL)
    assert hidden(tmp_path)
    start()
    assert not hidden(tmp_path)


def test_a_copy_that_is_still_in_use_is_left_alone(run, tmp_path):
    with scratch(tmp_path) as folder:
        (folder / "farkle.db").touch()
        assert run("backup") == 0
        assert (folder / "farkle.db").exists()
