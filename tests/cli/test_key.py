"""The server's key never changes unnoticed."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from capsule.app import create_app
from tests.support.files import contents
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


MISHAPS = {
    "is missing": Path.unlink,
    "is damaged": lambda key: key.write_bytes(b""),
    "is damaged or": lambda key: key.write_bytes(key.read_bytes()[:100]),
}


def members(backup):
    with tarfile.open(backup) as archive:
        return archive.getnames()


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_key_lost_while_serving_fails_status_and_the_backup(live, run, tmp_path, mishap):
    run("backup", backup := tmp_path / "backup.tar.gz")
    MISHAPS[mishap](live.data / "server.key")
    said = refusal(run).removeprefix("Error: ")
    for _ in range(2):
        result = run("backup", backup)
        assert result.exit_code == 1 and said in result.stderr and members(backup) == ["farkle.db"]
        assert "server.key" in members(f"{backup}.with-key")
    for _ in ("while it runs", "and after"):
        result = run("status")
        assert result.exit_code == 1 and said in result.stdout
        live.stop()


def test_so_does_a_link_to_your_own_key_that_leads_nowhere(start, run, tmp_path):
    own = Identity(tmp_path, name="localhost")
    (link := tmp_path / "link").symlink_to(own.keyfile)
    start("--certfile", own.certfile, "--keyfile", link)
    own.keyfile.unlink()
    said = run("check-settings", certfile=own.certfile, keyfile=link).stderr.removeprefix("Error: ")
    for number, settings in enumerate([{}, {"certfile": own.certfile, "keyfile": link}]):
        result = run("backup", backup := tmp_path / f"{number}.tar.gz", **settings)
        assert result.exit_code == 1 and f"holds no key. {link}" in result.stderr
        assert members(backup) == ["farkle.db"]
        assert "does not exist" in said and said in run("status", **settings).stdout


@pytest.mark.parametrize("setting", ["", "FARKLE_TIMEZONE=Mars", "FARKLE_SITE=/usr"])
def test_status_refuses_the_settings_that_a_start_would(start, run, tmp_path, monkeypatch, setting):
    start(*flags(Identity(tmp_path, name="localhost")))
    monkeypatch.setattr("os.environ", dict(os.environ))
    (file := tmp_path / "farkle.env").write_text(setting)
    checked, status = (run("--settings", file, command) for command in ("check-settings", "status"))
    assert checked.exit_code == status.exit_code == 1
    assert checked.stderr.removeprefix("Error: ") in status.stdout


@pytest.mark.parametrize("door", ["FARKLE_SCGI=nowhere/socket", "FARKLE_PORT={taken}"])
def test_or_a_new_place_where_it_cannot_listen(live, run, tmp_path, monkeypatch, door):
    monkeypatch.setattr("os.environ", dict(os.environ))
    file = tmp_path / "farkle.env"
    file.write_text(f"FARKLE_HOST=127.0.0.1\nFARKLE_PORT={live.port}\n")
    assert run("--settings", file, "status").exit_code == 0
    with socket.create_server(("127.0.0.1", 0)) as other:
        file.write_text("FARKLE_HOST=127.0.0.1\n" + door.format(taken=other.getsockname()[1]))
        status, serve = (run("--settings", file, command) for command in ("status", "serve"))
    assert "Cannot listen" in serve.stderr and serve.stderr.removeprefix("Error: ") in status.stdout


def test_a_damaged_certificate_is_made_again_with_the_same_key(live, run):
    (live.data / "server.crt").write_bytes(b"")
    for command in ("check-settings", "status", "renew"):
        said = run(command).output
        assert "server.crt is damaged, or is another key's" in said and "DER" not in said
    (live.data / "server.crt").unlink()
    assert "A restart makes a new one" in run("status").stdout
    live.stop()
    live.start()
    assert run("status").exit_code == 0


def test_no_restart_is_advised_when_your_own_certificate_is_gone(start, run, tmp_path):
    start(*flags(own := Identity(tmp_path, name="localhost")))
    own.certfile.unlink()
    result = run("status")
    assert result.exit_code == 1 and "does not exist" in result.stdout
    assert "A restart makes" not in result.stdout


def test_a_restore_beside_a_damaged_key_says_that_it_happened(live, run, tmp_path):
    live.player("Ada")
    live.stop()
    shutil.copy(live.data / "farkle.db", tmp_path / "bare.db")
    run("player", "ban", "Ada")
    (live.data / "server.key").write_text("junk")
    result = run("restore", "--yes", tmp_path / "bare.db")
    assert result.exit_code == 0 and "Restored the database to" in result.stdout
    assert "server.key is damaged" in result.stdout and "(id:1): banned here" in result.stdout


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize("upgraded", [False, True])
def test_a_lost_key_is_not_replaced_until_the_operator_says_so(live, run, upgraded, mishap):
    live.stop()
    if upgraded:
        forget_as_an_earlier_version_would(live)
    MISHAPS[mishap](live.data / "server.key")
    before = contents(live.data)
    assert f"server.key {mishap}" in refusal(run) and contents(live.data) == before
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


def test_behind_another_server_there_is_no_key_to_check(live, run, tmp_path):
    live.stop()
    (live.data / "server.key").unlink()
    assert Behind(tmp_path, "--scgi", "/farkle").stop() == 0
    assert run("backup", tmp_path / "backup.tar.gz").exit_code == 0
    assert "server.key" not in run("status").stdout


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
    result = run("backup", backup)
    assert result.exit_code == 1 and "is not the key" in result.stderr
    assert members(backup) == ["farkle.db"]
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


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize("kind", ["made", "named", "Ed25519"])
def test_a_sound_key_is_saved_whatever_becomes_of_its_certificate(
    start, run, tmp_path, kind, mishap
):
    own = Identity(tmp_path, name="localhost")
    if kind == "Ed25519":
        files = ["-keyout", own.keyfile, "-out", own.certfile]
        making = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=x"]
        subprocess.run([*making, "-days", "400", *files], check=True, capture_output=True)
    (live := start(*() if kind == "made" else flags(own))).stop()
    key = live.data / "server.key" if kind == "made" else own.keyfile
    known = key.read_bytes()
    MISHAPS[mishap](key.with_suffix(".crt"))
    result = run("backup", backup := tmp_path / "backup.tar.gz")
    assert result.exit_code == 0 and "with a new certificate" in result.stderr
    shutil.rmtree(live.data)
    start().stop()  # as on a new server, which first makes a key of its own
    assert "and server key" in run("restore", backup).stdout
    assert start().get("/").status == 20 and (live.data / "server.key").read_bytes() == known
    with tarfile.open(backup) as archive:
        assert archive.getmember("server.key").mode & 0o077 == 0


@pytest.mark.parametrize("has_settings", [False, True])
@pytest.mark.parametrize("was_named", [False, True])
def test_a_game_that_is_now_mounted_needs_no_key(
    start, run, tmp_path, monkeypatch, was_named, has_settings
):
    own = Identity(tmp_path, name="localhost")
    (live := start(*flags(own) * was_named)).stop()
    (own.keyfile if was_named else live.data / "server.key").unlink()
    monkeypatch.setattr("os.environ", dict(os.environ))
    (file := tmp_path / "farkle.env").touch()
    settings, backup = ("--settings", file) * has_settings, tmp_path / "backup.tar.gz"
    with closing(create_app(live.data)):
        assert run(*settings, "backup", backup).exit_code == 0
        assert run(*settings, "status").exit_code == 0
    assert "will not start" not in run(*settings, "restore", backup).stdout
    refusal(run)


def test_a_mount_beside_a_running_server_does_not_hide_the_loss_of_its_key(live, run, tmp_path):
    create_app(live.data).close()
    (live.data / "server.key").unlink()
    assert run("backup", tmp_path / "backup.tar.gz").exit_code == 1


def test_forget_key_also_forgets_one_that_was_named(start, run, tmp_path):
    start(*flags(own := Identity(tmp_path, name="localhost"))).stop()
    own.keyfile.unlink()
    assert run("backup", backup := tmp_path / "backup.tar.gz").exit_code == 1
    run("forget-key")
    assert run("backup", backup).exit_code == 0 and "does not exist" not in run("status").stdout


@pytest.mark.parametrize("is_new_server", [False, True])
def test_a_restore_behind_another_server_asks_for_no_key(live, run, tmp_path, is_new_server):
    live.stop()
    (live.data / "server.key").unlink()
    Behind(tmp_path, "--scgi", "/farkle").stop()
    run("backup", backup := tmp_path / "backup.tar.gz")
    if is_new_server:
        shutil.rmtree(live.data)
    said = run("restore", backup, **{"scgi": tmp_path / "socket"} if is_new_server else {}).stdout
    assert "Restored the database" in said and "will not start" not in said
    assert Behind(tmp_path, "--scgi", "/farkle").stop() == 0
