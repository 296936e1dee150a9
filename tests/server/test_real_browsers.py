"""Whole games in Amfora and Offpunk. Skipped where they are absent, except in CI."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.amfora import Amfora

PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name, path=PATH)]
    return pytest.mark.skipif(
        bool(missing) and not os.environ.get("CI"), reason=f"not installed: {', '.join(missing)}"
    )


def query(live, sql):
    with closing(sqlite3.connect(live.data / "farkle.db")) as db:
        return db.execute(sql).fetchall()


@needs("amfora", "tmux")
def test_amfora_shows_the_dice_and_every_move_at_80_by_24(live):
    with Amfora(live, live.newcomer().identity) as amfora:
        amfora.open("Play")
        amfora.open("Choose a name", typing="Ada Löv")
        screen = amfora.open("Play today's game")
        while "You scored" not in screen:
            for needed in ("# Round", "╭─────╮", "╰─────╯", "Bank", "Choose dice yourself"):
                assert needed in screen, screen
            screen = amfora.open(" 8% risk" if " 8% risk" in screen else "Bank")
    assert query(live, "SELECT name, finished FROM games JOIN players ON id = player_id") == [
        ("Ada Löv", 1)
    ]


def offpunk(live, identity, *arguments, lines=()):
    home = live.folder / "offpunk"
    certificates = home / ".local/share/offpunk/certs/localhost"
    certificates.mkdir(parents=True, exist_ok=True)
    shutil.copy(identity.certfile, certificates / "ada.cert")
    shutil.copy(identity.keyfile, certificates / "ada.key")
    return subprocess.run(
        ["offpunk", *arguments],
        input="".join(f"{line}\n" for line in lines),
        env={"HOME": str(home), "PATH": PATH, "TERM": "xterm", "LANG": "C.UTF-8"},
        text=True,
        capture_output=True,
        timeout=120,
        check=True,
    ).stdout


@needs("offpunk", "less")
def test_offpunk_plays_a_game_and_its_sync_makes_no_move(live):
    ada = live.player("Ada")
    lobby = f"go gemini://ada@localhost:{live.port}/play"
    offpunk(live, ada.identity, lines=[lobby, "add", "quit"])
    shutil.rmtree(live.folder / "offpunk/.cache")
    before = len(live.log)
    offpunk(live, ada.identity, "--sync", "--cache-validity", "1", "--assume-yes")
    synced = live.log[before:]
    assert " 20 /play/today " in synced and " 20 /play/account " in synced
    assert query(live, "SELECT * FROM rolls") == query(live, "SELECT * FROM xarkle_tables") == []
    assert query(live, "SELECT revision FROM players") == [(0,)]

    rounds = 10 - int(re.search(r"Round (\d+) of", ada.board().text)[1]) + 1
    shown = offpunk(live, ada.identity, lines=[lobby, "1", *["1"] * rounds, "quit"])
    assert "You scored" in shown
    assert query(live, "SELECT finished FROM games") == [(1,)]
