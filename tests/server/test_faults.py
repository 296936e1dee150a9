import re
import resource
import signal
import sqlite3
from contextlib import closing
from datetime import timedelta
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.crashes import crash
from capsule.pages import routes
from tests.support.browser import Page
from tests.support.live import wait_for

# A limit on the size of files would also stop the tests' own cache of templates.
NO_CACHE = {"COMPILED_TEMPLATES": ""}


def test_kill_9_loses_no_answered_move(tmp_path):
    _, interruptions = crash(tmp_path, kills=2)
    assert interruptions


def test_a_locked_database_gives_41_and_heals(start):
    live = start(quiet=False)
    ada = live.player("Ada")
    board = ada.board()
    with closing(sqlite3.connect(live.data / "farkle.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert ada.get(board.moves[0]).status == 41
        assert ada.board() == board
        assert live.get("/leaderboard").status == 20
    assert "You scored" in ada.play(page=board)
    assert re.fullmatch("Cannot use .* is locked. Close the other program .*\n", live.errors)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_disk_that_takes_no_more_gives_41_and_heals(start, farkle):
    live = start(quiet=False, env=NO_CACHE)
    ada = live.player("Ada")
    board = ada.get(ada.board().moves[0])
    room = (live.data / "farkle.db-wal").stat().st_size + 5000
    unlimited = resource.prlimit(live.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(live.process.pid, resource.RLIMIT_FSIZE, (room, unlimited[1]))
    assert [ada.get(board.moves[0]).status for _ in range(3)] == [41] * 3
    assert ada.board().text == board.text
    resource.prlimit(live.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert "You scored" in ada.play(page=board)
    assert farkle("check", "--data-dir", live.data).exit_code == 0
    assert "Traceback" not in live.errors


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_restart_on_a_full_disk_serves_what_it_can_with_a_day_due(start):
    live = start(quiet=False)
    live.player("Ada").play()
    live.stop(signal.SIGKILL)  # so that the database's log stays, and cannot grow
    room = (live.data / "farkle.db-wal").stat().st_size
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, unlimited[1]))
    full = start(quiet=False, env=NO_CACHE, today=live.today + timedelta(days=1), preexec_fn=limit)
    board = f"/leaderboard/{live.today}"
    assert "Ada" in full.get(board) and "Final" not in full.get(board)
    assert "Cannot use the database" in full.errors
    resource.prlimit(full.process.pid, resource.RLIMIT_FSIZE, unlimited)
    wait_for(lambda: "Final" in full.get(board))


def test_a_bug_is_logged_without_what_the_player_typed(local, capfd, monkeypatch):
    newcomer = local.newcomer()
    monkeypatch.setattr(local.store.players, "sign_up", lambda name, *_: int(name))
    assert newcomer.follow("/play", "Choose a name", "private").status == 42
    errors = capfd.readouterr().err
    assert "ValueError" in errors and "private" not in errors


@pytest.fixture
def ada(local):
    player = local.player("Ada")
    local.score(player, "2026-12-24", 3)
    player.follow("/play/xarkle", "Play the computer")
    return player


def acceptable(page):
    return page.status in (10, 20, 30, 51, 53, 59, 60)


@settings(max_examples=400)
@given(
    st.sampled_from(
        [b"", b"gemini://", b"gemini://localhost", b"gemini://localhost/", b"gemini://["]
    ),
    st.binary(max_size=40) | st.text("/:@[]%.?#0aF-", max_size=20).map(str.encode),
)
def test_any_request_line(local, start_of_line, rest):
    assert acceptable(Page.read("", local.send(start_of_line + rest + b"\r\n")))


PARTS = st.sampled_from(
    [
        *("0", "1", "2", "7", "999999999", "9" * 30, "2026-12-24", "2026-12-25", "2026-12"),
        *("0001-01-01", "9999-12-31", "0001-01", "9999-12", "keep", "bank", "hint", "%00", "%FF"),
        *("2026-12-24-1", "9999-12-31-1", "000000000000", "٣", "..", "2026-12-24-1.1.1.1"),
    ]
) | st.text(st.characters(codec="utf-8"), max_size=12)


@settings(max_examples=1000)
@given(st.data())
def test_any_path(local, ada, data):
    route = data.draw(st.sampled_from(sorted(routes.table(local.capsule.settings))))
    parts = {name: data.draw(PARTS) for name in re.findall("{(.*?)}", route)}
    assert acceptable(ada.get(route.format(**parts)))


@settings(max_examples=200)
@given(st.text(max_size=30) | st.text("156 ,x⚀", max_size=8))
def test_any_name_keep_or_code(local, ada, typed):
    assert acceptable(local.newcomer().follow("/play", "Enter a code", typed))
    assert acceptable(local.get("/practice/000000000000/keep", typed))
    newcomer = local.newcomer()
    page = newcomer.follow("/play", "Choose a name", typed)
    if page.status == 10:
        newcomer = ada
    else:
        assert page.text.splitlines()[1] == "Your score: 0"
    if (board := newcomer.board()).moves:
        assert acceptable(newcomer.get(board.typed_keep, typed))
