import json
import os
import signal
import sqlite3
import subprocess
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from cryptography import x509

from capsule.server import probe
from capsule.store.files.folder import DataFolder
from capsule.store.files.listening import Listening
from tests.support.identities import Identity
from tests.support.live import HUNG, Behind


@pytest.fixture
def run(farkle, tmp_path):
    return lambda *arguments: farkle(*arguments, "--data-dir", tmp_path)


@pytest.fixture
def status(farkle, tmp_path, monkeypatch):
    """The report on the server that a test started, however busy the machine is."""
    monkeypatch.setattr(probe, "PATIENCE", HUNG)
    command = ("status", "--json", "--data-dir", tmp_path / "data")
    return lambda *flags: json.loads(farkle(*command, *flags).stdout)


@pytest.fixture(params=["tls", "--proxy-protocol", "--scgi", "--fastcgi"])
def server(request, start, tmp_path):
    if request.param.endswith("cgi"):
        start().stop()  # which leaves a certificate that visitors no longer get
        server = Behind(tmp_path, request.param, "/farkle")
        request.addfinalizer(server.stop)
        return server
    return start(*[request.param] * (request.param != "tls"))


def test_status_exits_non_zero_only_when_the_operator_is_needed(local, run, clock, tmp_path):
    local.player("Ada").play()
    result = run("status", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["serving"]) == (0, True)
    assert report["today"] == report["weeks"][0] == {"players": 1, "games": 1, "signups": 1}
    clock.tick(timedelta(days=3))
    assert (run("status").exit_code, "no backup" in run("status").stdout) == (1, True)
    run("backup", tmp_path / "backup.tar.gz")
    clock.tick(378)
    assert (
        "Nothing needs you" in run("status").stdout and " 7 minutes old\n" in run("status").stdout
    )
    local.app.close()
    assert (run("status").exit_code, "No server" in run("status").stdout) == (1, True)
    local.path.unlink()
    assert "is missing" in json.loads(run("status", "--json").stdout)["problems"][1]


def test_a_server_that_answers_is_serving_and_a_frozen_one_is_not(server, status, monkeypatch):
    report = status()
    assert (report["serving"], report["answered"], report["problems"]) == (True, True, [])
    assert (report["certificate_expires"] is None) == isinstance(server, Behind)
    assert not server.errors

    monkeypatch.setattr(probe, "PATIENCE", 0.2)
    server.process.send_signal(signal.SIGSTOP)
    os.waitpid(server.process.pid, os.WUNTRACED)
    report = status()
    server.process.send_signal(signal.SIGCONT)
    assert (report["serving"], report["certificate_expires"]) == (False, None)
    assert report["problems"] == ["The server is running, but does not answer. Restart it."]


def test_the_certificate_reported_is_the_one_that_visitors_get(start, status, farkle, tmp_path):
    own = Identity(tmp_path, name="localhost", ends=9)
    soon = x509.load_der_x509_certificate(own.der).not_valid_after_utc
    keys = ("--certfile", own.certfile, "--keyfile", own.keyfile)
    live = start(*keys, quiet=False)
    assert "Run `farkle renew`" in status()["problems"][0]
    assert farkle("renew", *keys).exit_code == 0
    report = status(*keys)
    assert report["certificate_expires"] == str(soon.date())
    assert "Restart the server to use it" in report["problems"][0]
    live.stop()
    live.start()
    assert status(*keys)["problems"] == []


def test_a_game_inside_another_program_is_not_asked_at_an_old_address(open_local, run, tmp_path):
    with Listening(str(tmp_path / "socket")).announce(DataFolder(tmp_path)):
        assert (tmp_path / "listening").exists()
    open_local()
    result = run("status")
    assert result.exit_code == 0
    assert "no server can be asked" in result.stdout and "not seen" in result.stdout


def test_a_second_server_that_fails_to_start_does_not_hide_the_first(tmp_path, status):
    first = Behind(tmp_path, "--scgi", "/farkle")
    try:
        second = subprocess.run(first.process.args, capture_output=True, text=True)
        assert "Cannot listen" in second.stderr
        assert status()["answered"]
    finally:
        first.stop()


def test_a_full_disk_is_named_even_if_the_database_cannot_be_opened(run, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    assert "The disk is nearly full." in run("status").stdout


def test_a_lock_that_would_stop_every_move_is_a_problem(local, run, monkeypatch):
    monkeypatch.setattr("capsule.cli.status._LOCK_PATIENCE", 0)
    before = list(local.store.db.iterdump())
    assert run("status").exit_code == 0 and list(local.store.db.iterdump()) == before
    with closing(sqlite3.connect(local.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        result = run("status")
    assert result.exit_code == 1 and "Close the other program" in result.stdout


@pytest.mark.parametrize("command", ["status", "serve --port 0"])
def test_so_is_a_read_only_database_which_no_server_starts_on(local, run, monkeypatch, command):
    connect = sqlite3.connect

    def read_only(path, **options):  # root, whom CI runs as, can write to any file
        return (
            connect(f"file:{path}?mode=ro", uri=True)
            if path == local.path
            else connect(path, **options)
        )

    monkeypatch.setattr(sqlite3, "connect", read_only)
    result = run(*command.split())
    assert result.exit_code == 1 and "must be able to write" in result.output
    assert "restore" not in result.output


def test_a_backup_that_is_gone_is_said_to_be_without_failing(local, run, tmp_path):
    run("backup", backup := tmp_path / "backup.tar.gz")
    backup.unlink()
    result = run("status")
    assert result.exit_code == 0 and f"old, but no longer at {backup}\n" in result.stdout


def test_a_backup_that_is_dated_in_the_future_is_not_taken_for_a_fresh_one(
    local, run, clock, tmp_path
):
    clock.tick(timedelta(days=365))
    run("backup", backup := tmp_path / "backup.tar.gz")
    clock.tick(timedelta(days=-362))
    result = run("status")
    assert result.exit_code == 1 and "dated 2027-12-25 12:00 UTC, which is in the" in result.stdout
    assert "minutes old" not in result.stdout
    run("backup", backup)
    assert run("status").exit_code == 0


@pytest.mark.parametrize("make", [Path.touch, lambda pages: pages.symlink_to("nowhere")])
def test_pages_that_would_stop_a_start_are_found_before_it(local, farkle, tmp_path, make):
    (tmp_path / "pages").rmdir()
    make(tmp_path / "pages")
    for command in ("status", "check-settings", "serve --port 0"):
        result = farkle(*command.split(), env={"FARKLE_DATA_DIR": str(tmp_path)})
        assert result.exit_code == 1 and f"{tmp_path}/pages is not a folder" in result.output


def test_so_is_a_data_folder_that_is_a_link_to_nothing(farkle, tmp_path):
    (link := tmp_path / "data").symlink_to("nowhere")
    result = farkle("check-settings", env={"FARKLE_DATA_DIR": str(link)})
    assert result.exit_code == 1 and f"Cannot write to {link}," in result.stderr
