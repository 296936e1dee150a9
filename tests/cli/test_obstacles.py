"""Locks and damaged notes, none of which may hang a command or crash it."""

import errno
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from capsule.store.files.locks import held
from tests.support.files import load
from tests.support.live import HUNG, clean_environment
from tests.support.local import seeded

FARKLE = Path(sys.executable).with_name("farkle")


def test_a_backup_gives_up_on_a_database_that_another_program_has_locked(tmp_path):
    seeded(tmp_path / "farkle.db")
    with closing(sqlite3.connect(tmp_path / "farkle.db")) as other:
        other.execute("PRAGMA locking_mode = EXCLUSIVE")
        other.execute("BEGIN EXCLUSIVE")
        program = "import sys, pathlib; from capsule.store.upkeep.backups import snapshot\n"
        program += "snapshot(*map(pathlib.Path, sys.argv[1:]))"
        commands = {
            "Close the other program": [FARKLE, "backup", "backup.tar.gz", "--data-dir", "."],
            "database is locked": [sys.executable, "-c", program, "farkle.db", "copy.db"],
        }
        for said, command in commands.items():
            options = {"cwd": tmp_path, "env": clean_environment(), "timeout": HUNG}
            result = subprocess.run(command, capture_output=True, text=True, **options)
            assert result.returncode == 1 and said in result.stderr


@pytest.mark.parametrize("release", ["1.0.0", None])
def test_a_backup_takes_no_sqlite_lock_where_it_is_written(
    open_local, farkle, tmp_path, monkeypatch, release
):
    """A real share cannot be had here. What SQLite is asked to open shows which files it locks."""
    load(release, tmp_path / "farkle.db").close() if release else open_local()
    (share := tmp_path / "share").mkdir()
    connect, opened = sqlite3.connect, []

    def noting(name, **options):
        opened.append(str(name))
        return connect(name, **options)

    monkeypatch.setattr(sqlite3, "connect", noting)
    for _ in range(2):
        assert farkle("backup", share / "backup.tar.gz", "--data-dir", tmp_path).exit_code == 0
    assert {name.partition("?")[2] for name in opened if str(share) in name} == {
        "vfs=unix-none",
        "immutable=1",
    }


def refuse_on(share, monkeypatch, call, code):
    """Make a system call fail for whatever is in `share`, by its name or by its descriptor."""
    module, name = call.split(".")
    real = getattr(sys.modules[module], name)

    def refusing(file, *arguments):
        where = Path(f"/proc/self/fd/{file}").resolve() if isinstance(file, int) else Path(file)
        if where.is_relative_to(share):
            raise OSError(code, os.strerror(code))
        return real(file, *arguments)

    monkeypatch.setattr(call, refusing)


@pytest.mark.parametrize(
    ("call", "code"),
    [("os.fsync", errno.EINVAL), ("os.chown", errno.EPERM), ("fcntl.flock", errno.ENOLCK)],
)
def test_nor_does_it_need_syncs_owners_or_locks_there(
    local, farkle, tmp_path, monkeypatch, call, code
):
    local.player("Ada").play()
    (share := tmp_path / "share").mkdir()
    monkeypatch.setattr("os.geteuid", lambda: 0)
    refuse_on(share, monkeypatch, call, code)
    for _ in range(2):
        result = farkle("backup", share / "backup.tar.gz", "--data-dir", tmp_path)
        assert result.exit_code == 0 and "It holds 1 game" in result.stdout, result.output
    assert [each.name for each in share.iterdir()] == ["backup.tar.gz"]


def test_a_write_that_fails_is_told_with_its_files_name(local, farkle, tmp_path, monkeypatch):
    (share := tmp_path / "share").mkdir()
    refuse_on(share, monkeypatch, "os.fsync", errno.EIO)
    result = farkle("backup", backup := share / "backup.tar.gz", "--data-dir", tmp_path)
    assert result.stderr == f"Error: {backup}: Input/output error.\n" and not backup.exists()


def test_a_command_gives_up_on_a_frozen_servers_turn_to_write(local, farkle, monkeypatch):
    monkeypatch.setattr("capsule.store.files.locks._PAUSES", 2)
    with held(local.path.with_name("farkle.db-wal"), alone=True):
        result = farkle("void", "today", "--data-dir", local.path.parent)
    assert result.exit_code == 1 and "Another program has locked it" in result.stderr


DAMAGE = {
    "empty": lambda note: note.write_bytes(b""),
    "zeros": lambda note: note.write_bytes(bytes(5000)),
    "junk": lambda note: note.write_bytes(b"\xff" * 5000),
    "other JSON": lambda note: note.write_text('{"host": 1}'),
    "wrong shape": lambda note: note.write_text('{"address": "x", "port": 1, "own_keys": ["a"]}'),
    "a folder": Path.mkdir,
    "unreadable": lambda note: note.symlink_to(note),  # even to root
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_no_damaged_note_stops_a_command(start, farkle, tmp_path, damage):
    def run(*arguments):
        return farkle(*arguments, env={"FARKLE_DATA_DIR": str(live.data)})

    def spoil():
        for name in ("listening", "last-backup", "pulse"):
            note = live.data / name
            note.rmdir() if os.path.isdir(note) else note.unlink(missing_ok=True)  # noqa: PTH112
            DAMAGE[damage](note)

    (live := start(quiet=False)).stop()
    backup = tmp_path / "backup.tar.gz"
    for command in (["check-settings"], ["backup", backup], ["restore", backup], ["renew"]):
        spoil()
        assert run(*command).exit_code == 0, command
    spoil()
    assert "Accounts:" in run("status").stdout
    live.start()
    assert "You scored" in live.player("Ada").play()
