"""The settings file is data. No test here hands one to a shell."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from dotenv import dotenv_values

UNITS = Path(__file__).parents[2] / "deploy/systemd"


def test_the_service_the_backup_and_the_command_all_leave_the_file_to_farkle():
    for name in ("farkle", "farkle.service", "farkle-backup.service"):
        lines = [line for line in (UNITS / name).read_text().splitlines() if "farkle.env" in line]
        assert lines
        assert all("/bin/farkle --settings /etc/farkle.env " in line for line in lines)


@pytest.fixture
def serve_with(farkle, tmp_path, monkeypatch):
    """Gives what `serve` would be run with."""
    monkeypatch.setattr("os.environ", {})
    chosen = {}
    monkeypatch.setattr("capsule.cli.serve.serve.callback", lambda **given: chosen.update(given))

    def run(text, encoding="utf-8"):
        (tmp_path / "farkle.env").write_bytes(text.encode(encoding))
        return farkle("--settings", tmp_path / "farkle.env", "serve").stderr, chosen

    return run


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffFARKLE_TIMEZONE=America/New_York\n",
        "\ufeff# A `comment`\r\nFARKLE_TIMEZONE=America/New_York\r\n",
        "; it's systemd's\n\nFARKLE_TIMEZONE=America/New_York",
        "FARKLE_TIMEZONE = America/New York ",
        'export FARKLE_TIMEZONE="America/New_York"  # home\n',
    ],
)
def test_a_file_saved_any_ordinary_way(serve_with, text):
    errors, chosen = serve_with(text)
    assert (errors, chosen["timezone"]) == ("", "America/New_York")


def test_nothing_in_it_is_expanded(serve_with):
    assert serve_with("FARKLE_HOST=$(a) `b` ${c}\n")[1]["host"] == "$(a) `b` ${c}"


@pytest.mark.parametrize("setting", ["site", "certfile", "keyfile", "scgi", "fastcgi"])
def test_every_path_can_start_with_a_tilde(serve_with, tmp_path, setting):
    os.environ["HOME"] = str(tmp_path)
    (tmp_path / "it").mkdir() if setting == "site" else (tmp_path / "it").touch()
    errors, chosen = serve_with(f"FARKLE_{setting.upper()}=~/it\nFARKLE_DATA_DIR=~/data")
    assert (errors, chosen[setting], chosen["folder"].path) == (
        "",
        tmp_path / "it",
        tmp_path / "data",
    )


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('FARKLE_TITLE="Table #1 Farkle" # mine', "Table #1 Farkle"),
        ("FARKLE_TITLE=Table#1\nFARKLE_PORT=1 # mine", "Table#1"),
        (";FARKLE_TITLE='Tis old\nFARKLE_TITLE=Ada's", "Ada's"),
        ("; 'tis mine\rFARKLE_TITLE=Ada's\r", "Ada's"),
    ],
)
def test_a_value_is_read_as_meant(serve_with, text, title):
    errors, chosen = serve_with(text)
    assert (errors, chosen["title"]) == ("", title)


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("FARKLE_TITLE=Table #1 Farkle", "Quote the value"),
        ("FARKLE_TITLE=Table # 1", "Quote the value"),
        ("FARKLE_CONTACT= #farkle on IRC", "Quote the value"),
        ("FARKLE_DATA_DIR=/srv/capsule #2", "Quote the value"),
        ("FARKLE_KEEP_BACKUP_DAY=365", "Did you mean FARKLE_KEEP_BACKUP_DAYS?"),
        ("KEEP_BACKUP_DAY=365", "Did you mean FARKLE_KEEP_BACKUP_DAYS?"),
        ("FARKLE_DATA_DIR=/srv/capsule ; main", "Quote the value"),
        ("FARKLE_DATA_DIR=$HOME/farkle", "write ~ for the home folder"),
        ('FARKLE_DATA_DIR="/home/${USER}/farkle"', "write ~ for the home folder"),
        ("FARKLE_SCGI=%h/socket", "write ~ for the home folder"),
        ("TZ=Europe/Paris", "TZ is not a setting.\n"),
        ("title=Dice", "Did you mean FARKLE_TITLE?"),
        ('FARKLE_TIMEZONE="UTC', "is not NAME=value"),
        ("FARKLE_TIMEZONE: UTC", "is not NAME=value"),
        ("FARKLE_TITLE='Tis\nFARKLE_CONTACT=it's", "is not NAME=value"),
        pytest.param("#" * 100_001, "more than 100,000 characters", id="long"),
    ],
)
def test_or_refused_in_one_line(serve_with, text, refusal):
    errors, chosen = serve_with(text)
    assert refusal in errors and errors.count("\n") == 1 and not chosen


def test_as_is_a_file_that_is_not_utf_8_or_a_misspelled_variable(serve_with, farkle, tmp_path):
    assert "is not UTF-8" in serve_with("FARKLE_TIMEZONE=UTC\n", "utf-16")[0]
    assert farkle("prune", tmp_path, env={"FARKLE_KEEP_BACKUP_DAY": "365"}).exit_code == 1


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        ((UNITS / "farkle.env").read_text().replace("/var/lib/", ""), "are sound"),
        ("FARKLE_TIMEZONE=Mars", "not a time zone"),
        ("FARKLE_KEEP_BACKUP_DAYS=14d", "not a valid integer"),
        ("FARKLE_HOST=127.0.0.1:1965", "belongs in --port (FARKLE_PORT)"),
        ("FARKLE_HOST=[::1]:1965", "belongs in --port (FARKLE_PORT)"),
        ("FARKLE_SITE=/usr", "needs --base-path"),
        ("FARKLE_SCGI=a\nFARKLE_FASTCGI=b", "not both"),
        ("FARKLE_CERTFILE=farkle.env", "not a PEM certificate"),
    ],
)
def test_settings_can_be_checked_without_serving(farkle, tmp_path, monkeypatch, text, finding):
    monkeypatch.setattr("os.environ", {})
    monkeypatch.chdir(tmp_path)
    (tmp_path / "farkle.env").write_text(text)
    result = farkle("--settings", "farkle.env", "check-settings")
    assert finding in result.output and result.exit_code == (finding != "are sound")
    assert [path.name for path in tmp_path.iterdir()] == ["farkle.env"]


@pytest.mark.parametrize("installer", ["install", "user/install"])
def test_an_installer_checks_them_before_it_gives_up_the_old_program(installer):
    steps = r"(?ms)^\. \.+/fallback$.*/configure .*/pip.*check-settings\naccept$.*^systemctl"
    assert re.search(steps, (UNITS / installer).read_text())


def test_the_installer_finds_its_programs_after_a_plain_su():
    """Only the lines before it begins to change anything are run."""
    opening = (UNITS / "install").read_text().partition(". ./fallback")[0]
    command = ["sh", "-c", f"{opening}echo $PATH"]
    path = subprocess.check_output(command, env={"PATH": "/usr/bin:/bin"}, text=True)
    assert "/usr/sbin" in path.strip().split(":")


@pytest.mark.parametrize(("line", "left"), [("TZ=Europe/Paris", "old"), ("FARKLE_PORT=1", "new")])
def test_a_refused_upgrade_leaves_the_old_program_and_settings(tmp_path, line, left):
    """pip and systemctl are stand-ins. The check is the real one."""
    (programs := tmp_path / "farkle/program/bin").mkdir(parents=True)
    (settings := tmp_path / "farkle/farkle.env").write_text(f"FARKLE_DATA_DIR=~/data\n{line}\n")
    (programs / "version").write_text("old\n")
    (programs / "farkle").symlink_to(Path(sys.executable).with_name("farkle"))
    scripts = {
        "pip": f"echo new > '{programs}/version'",
        "python": "",
        "systemctl": "",
        "sleep": "",
    }
    for name, script in scripts.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o700)
    env = {"HOME": str(tmp_path), "PATH": f"{programs}:{os.environ['PATH']}"}
    result = subprocess.run([UNITS / "user/install", "new.example"], env=env, capture_output=True)
    assert (result.returncode == 0) == ("new.example" in settings.read_text()) == (left == "new")
    assert (programs / "version").read_text() == f"{left}\n"
    assert [path.name for path in tmp_path.glob("farkle/program*")] == ["program"]


def test_the_settings_option_says_where_it_goes(farkle):
    assert "farkle --settings FILE serve" in farkle("serve", "--settings", "farkle.env").stderr


def test_the_file_can_be_named_in_the_environment(farkle, tmp_path, monkeypatch):
    monkeypatch.setattr("os.environ", {"FARKLE_SETTINGS": str(tmp_path / "farkle.env")})
    (tmp_path / "farkle.env").write_text(f"FARKLE_DATA_DIR={tmp_path}/elsewhere")
    assert f"{tmp_path}/elsewhere" in farkle("check").stderr


def test_installing_again_with_another_hostname_changes_it_and_says_so(tmp_path):
    file = tmp_path / "farkle.env"

    def configure(*arguments):
        command = [UNITS / "configure", file, *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    assert configure().returncode == configure("gemini://example.org").returncode == 1
    assert all("has a port" in configure(name).stderr for name in ("example.org:1965", "[::1]:70"))
    assert configure("::1").returncode == configure("example.org").returncode == 0
    assert dotenv_values(file)["FARKLE_HOSTNAME"] == "example.org"
    file.write_bytes("\ufeffFARKLE_HOSTNAME = old.example\r\nFARKLE_PORT=1".encode())
    assert "FARKLE_HOSTNAME=new.example" in configure("new.example").stdout
    assert configure().returncode == 0
    assert dotenv_values(file) == {"FARKLE_PORT": "1", "FARKLE_HOSTNAME": "new.example"}
    configure("--scgi"), configure("--fastcgi")
    assert list(dotenv_values(file).items())[2:] == [
        ("FARKLE_BASE_PATH", "/farkle"),
        ("FARKLE_FASTCGI", "/run/farkle/socket"),
    ]
    for line in ("export FARKLE_BASE_PATH=/dice", "\ufeff export\tFARKLE_BASE_PATH = /dice"):
        file.write_text(line)
        configure("--scgi")
        assert dotenv_values(file)["FARKLE_BASE_PATH"] == "/dice"
