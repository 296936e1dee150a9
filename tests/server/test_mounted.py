"""The application inside an unmodified Jetforce server, started by the lines in the docs."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from jetforce import JetforceApplication

from capsule.app import create_app
from tests.support.browser import Browser
from tests.support.live import Front, free_port

DOCS = (Path(__file__).parents[2] / "docs/hosting.md").read_text()


@pytest.fixture
def stock(tmp_path):
    (tmp_path / "public").mkdir()
    (tmp_path / "public/index.gmi").write_text("# Mine\n")
    port = free_port()
    program = re.search(r"(?s)```python\n(.*?)```", DOCS)[1].replace("1965", str(port))
    with Front(tmp_path, port, [sys.executable, "-c", program]) as front:
        yield front


def test_a_whole_game_and_a_live_table_by_hostname_and_under_a_path(stock, start):
    by_name, by_path = stock.at("farkle.example.org"), stock.at("example.org", "/farkle")
    assert by_path.get("/").text == "# Mine\n"
    assert by_path.get("/farkle/nowhere").status == by_name.get("/nowhere").status == 51
    ada, bob = by_name.player("Ada"), by_path.player("Bob")
    assert "You scored" in ada.play() and "You scored" in bob.play()
    assert f"{by_path.origin}/farkle/games/" in by_path.get(
        bob.follow("/play", "Review").link("Share")
    )

    ada.follow("/play/xarkle/new/2", "Listed, 1 day")
    with by_path.connect() as spectator:
        spectator.sendall(f"{by_path.origin}/farkle/xarkle/1/live\r\n".encode())
        assert b"\n# Table" in spectator.recv(16384)
        bob.follow("/play/xarkle/1", "Join")
        bob.follow("/play/xarkle/1/resign", "Yes", "yes")
        assert "The game is over" in spectator.makefile(encoding="utf-8").read()

    assert "Hello, Ada" in Browser(start(), ada.identity).get("/play")


def test_it_is_a_jetforce_application_that_checks_its_settings(tmp_path):
    app = create_app(str(tmp_path), base_path="games/", timezone="america/new york")
    assert isinstance(app, JetforceApplication)
    assert all(pattern.path.startswith("/games") for pattern, _ in app.routes)
    app.close()
    with pytest.raises(ValueError, match="not a time zone"):
        create_app(tmp_path, timezone="Mars")


def test_without_a_certificates_dates(local):
    class Undated:
        environ = {"TLS_CLIENT_HASH": "ab" * 32}  # noqa: RUF012

    ada = Browser(local, Undated).sign_up("Ada")
    assert "You scored" in ada.play()
    assert "expire" not in ada.get("/play/account").text + ada.get("/play").text


def test_commands_solve_nothing_that_they_do_not_need(local):
    program = """
import sys
from capsule.cli.main import farkle
from capsule.rules.coach.average import coach_for
farkle(sys.argv[1:], standalone_mode=False)
sys.exit(coach_for.cache_info().misses)
"""
    command = [sys.executable, "-c", program, "player", "list", "--data-dir", local.path.parent]
    assert subprocess.run(command, capture_output=True).returncode == 0
