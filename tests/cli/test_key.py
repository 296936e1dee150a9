"""The server's key never changes unnoticed."""

import shutil
import sqlite3
import tarfile
from contextlib import closing

import pytest

from tests.support.identities import Identity
from tests.support.live import Behind


@pytest.fixture
def run(farkle, tmp_path):
    def run_one(*arguments, **settings):
        named = {f"FARKLE_{name.upper()}": str(value) for name, value in settings.items()}
        return farkle(*arguments, env={"FARKLE_DATA_DIR": str(tmp_path / "data")} | named)

    return run_one


def flags(own):
    return "--certfile", own.certfile, "--keyfile", own.keyfile


def forget_as_an_earlier_version_would(live):
    with closing(sqlite3.connect(live.data / "farkle.db")) as db, db:
        db.execute("UPDATE capsule SET key_fingerprint = NULL")


def refusal(run):
    """The check comes first, since a server that did start would never return."""
    checked = run("check-settings")
    assert checked.exit_code == 1 and "forget-key" in checked.stderr and "backup" in checked.stderr
    assert run("serve", "--port", "0").stderr == checked.stderr
    return checked.stderr


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_lost_key_is_not_replaced_until_the_operator_says_so(live, run, upgraded):
    live.stop()
    if upgraded:
        forget_as_an_earlier_version_would(live)
    (live.data / "server.key").unlink()
    assert "server.key is missing" in refusal(run) and not (live.data / "server.key").exists()
    assert run("forget-key").exit_code == 0
    live.start()
    live.stop()
    (live.data / "server.key").unlink()
    refusal(run)


@pytest.mark.parametrize("upgraded", [False, True])
@pytest.mark.parametrize("has_another", [False, True])
def test_a_start_without_the_usual_certfile_is_refused(start, run, tmp_path, has_another, upgraded):
    if has_another:
        start().stop()
    own = Identity(tmp_path, name="localhost")
    (live := start(*flags(own))).stop()
    if upgraded:
        forget_as_an_earlier_version_would(live)
    assert str(own.certfile) in refusal(run)
    assert start(*flags(Identity(tmp_path, name="localhost"))).get("/").status == 20


def test_behind_another_server_there_is_no_key_to_check(live, tmp_path):
    live.stop()
    (live.data / "server.key").unlink()
    assert Behind(tmp_path, "--scgi", "/farkle").stop() == 0


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_bare_database_gets_no_new_key_but_takes_its_old_one(live, run, tmp_path, upgraded):
    live.player("Ada")
    live.stop()
    if upgraded:
        forget_as_an_earlier_version_would(live)
    old = live.data.rename(tmp_path / "old")
    said = run("restore", old / "farkle.db").stdout
    assert "Restored the database to" in said and "server.key is missing" in said
    refusal(run)
    for name in ("server.key", "server.crt"):
        shutil.copy(old / name, live.data)
    live.start()
    assert live.get("/players/1").status == 20


@pytest.mark.parametrize("same", [False, True])
def test_a_restore_claims_the_key_only_if_it_will_be_served(start, run, tmp_path, same):
    own = Identity(tmp_path, name="localhost")
    start(*flags(own)).stop()
    run("backup", backup := tmp_path / "backup.tar.gz")
    named = own if same else Identity(tmp_path, name="localhost")
    said = run("restore", backup, certfile=named.certfile, keyfile=named.keyfile).stdout
    assert ("and server key" in said) == (f"not the one in {named.keyfile}" not in said) == same


def test_a_backup_of_the_wrong_key_is_not_taken_for_the_right_one(live, run, tmp_path):
    live.stop()
    other = Identity(tmp_path, name="localhost")
    shutil.copy(other.keyfile, live.data / "server.key")
    shutil.copy(other.certfile, live.data / "server.crt")
    backup = tmp_path / "backup.tar.gz"
    assert "is not the key" in run("backup", backup).stderr
    said = run("restore", backup).stdout
    assert "is not the key" in said and "and server key" not in said


def test_the_copy_before_an_upgrade_has_the_key_that_was_served(start, run, tmp_path):
    start().stop()
    (live := start(*flags(own := Identity(tmp_path, name="localhost")))).stop()
    with closing(sqlite3.connect(live.data / "farkle.db")) as db, db:
        db.execute("DELETE FROM _sqlite_migrations WHERE name = 'erasing'")
    assert run("check").exit_code == 0
    with tarfile.open(*live.data.glob("farkle-before-upgrade-*")) as archive:
        assert archive.extractfile("server.key").read() == own.keyfile.read_bytes()
