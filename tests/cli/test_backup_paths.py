"""A backup saves the right things, and its path means what its user meant."""

import errno
import os
import sqlite3
import tarfile
from contextlib import closing

import pytest

from tests.support.files import contents
from tests.support.identities import Identity


@pytest.fixture
def run(farkle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return farkle


def test_it_says_what_it_saved_and_saves_the_key_that_is_served(start, run, tmp_path):
    start().stop()  # which leaves a key that visitors no longer get
    own = Identity(tmp_path, name="localhost")
    live = start("--certfile", own.certfile.name, "--keyfile", own.keyfile.name, cwd=tmp_path)
    live.player("Ada").play()
    for _ in ("while it runs", "and after"):
        said = run("backup", "backup.tar.gz").stdout
        assert f"a backup of {live.data}.\nIt holds 1 game," in said and str(own.keyfile) in said
        with tarfile.open("backup.tar.gz") as archive:
            assert archive.extractfile("server.key").read() == own.keyfile.read_bytes()
        live.stop()
    assert run("renew").stdout.startswith(f"{own.certfile} is good")
    run("forget-key")
    start().stop()
    assert str(live.data / "server.key") in run("backup", "backup.tar.gz").stdout


@pytest.mark.parametrize("command", ["backup", "restore"])
@pytest.mark.parametrize("path", ["-", "new/", "pipe"])
def test_what_is_not_a_file_is_refused(local, run, tmp_path, command, path):
    os.mkfifo("pipe")
    before = contents(tmp_path)
    (line,) = run(command, path, "--data-dir", ".").stderr.splitlines()
    assert "Name a file" in line and contents(tmp_path) == before


def test_links_stay_links(start, run, tmp_path):
    live, elsewhere = start(), tmp_path / "elsewhere"
    live.player("Ada")
    live.stop()
    elsewhere.mkdir()
    (live.data / "pages/notice.gmi").write_text("Hello")
    links = [live.data / name for name in ("farkle.db", "server.key", "pages/notice.gmi")]
    for link in links:
        link.symlink_to(link.rename(elsewhere / link.name))
    (latest := tmp_path / "latest").symlink_to(elsewhere / "backup.tar.gz")
    assert run("backup", latest).exit_code == run("backup", latest).exit_code == 0
    links[-1].write_text("Changed")
    live.start()
    live.player("Bob")
    live.process.kill()  # which leaves Bob in the log beside the real file
    live.stop()
    assert run("restore", "--yes", latest).exit_code == 0
    assert all(link.is_symlink() for link in [latest, *links]) and links[-1].read_text() == "Hello"
    assert "Bob" not in run("player", "list").stdout


def test_a_bare_database_is_read_without_writing_beside_it(local, run, tmp_path):
    local.player("Ada")
    (shelf := tmp_path / "shelf").mkdir()
    with closing(sqlite3.connect(shelf / "copy.db")) as copy:
        local.store.db.conn.backup(copy)
    os.utime(shelf, (1, 1))  # root can write in a read-only folder, but not without a trace
    assert run("restore", shelf / "copy.db", "--data-dir", "a/new").exit_code == 0
    assert shelf.stat().st_mtime == 1
    assert "Ada" in run("player", "list", "--data-dir", "a/new").stdout


def test_a_page_that_cannot_be_read_is_named_and_the_rest_is_saved(local, run, tmp_path):
    (tmp_path / "pages/notice.gmi").write_text("Hello")
    (tmp_path / "pages/footer.gmi").symlink_to("/proc/self/mem")  # which even root cannot read
    result = run("backup", "backup.tar.gz", "--data-dir", ".")
    assert result.exit_code == 0 and "not in the backup. pages/footer.gmi: " in result.stderr
    with tarfile.open("backup.tar.gz") as archive:
        assert archive.getnames() == ["farkle.db", "pages/notice.gmi"]


def test_a_backup_in_a_folder_that_cannot_be_entered_is_not_called_missing(local, run, monkeypatch):
    (local.path.parent / "locked").mkdir()
    run("backup", "locked/backup.tar.gz", "--data-dir", ".")
    stat = os.stat

    def refuse(path, **options):  # root, whom CI runs as, can enter any folder
        if "locked/" in str(path):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return stat(path, **options)

    monkeypatch.setattr(os, "stat", refuse)
    said = run("restore", "locked/backup.tar.gz").stderr
    assert said == "Error: locked/backup.tar.gz: Permission denied.\n"
    assert "no longer" not in run("status", "--data-dir", ".").stdout
