"""Whole games in Amfora and Offpunk. Skipped where they are absent, except in CI."""

import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

from tests.support.amfora import Amfora
from tests.support.live import HUNG
from tests.support.local import seeded
from tests.support.programs import PATH, needs


def query(live, sql):
    with closing(sqlite3.connect(live.data / "farkle.db")) as db:
        return db.execute(sql).fetchall()


@needs("amfora", "tmux")
def test_amfora_shows_the_dice_and_every_move_at_80_by_24_on_two_days(tmp_path, start):
    seeded(tmp_path / "data/farkle.db")
    live, farkles = start(), 0
    ada = live.newcomer()
    with Amfora(live, ada.identity) as amfora:
        amfora.open("Play")
        screen = amfora.open("Choose a name", typing="Ada Löv")
        for day in range(2):
            screen = amfora.open("Play today's game") if day else screen
            while "You scored" not in screen:
                for needed in ("# Round", "╭─────╮", "╰─────╯", "Bank"):
                    assert needed in screen, screen
                assert screen.count("% risk") == ada.board().text.count("% risk")
                farkles += "╰╌╌╌╌╌╯" in screen
                screen = amfora.open("Keep" if day and not farkles else "Bank")
            live.skip(24 * 60 * 60)
            assert "Yesterday you scored" in amfora.go("/play")
    assert farkles
    assert query(live, "SELECT name, finished_games FROM players") == [("Ada Löv", 2)]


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
        timeout=HUNG,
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


@needs("offpunk", "less")
def test_offpunk_never_shows_a_spent_page_from_its_cache(live):
    ada = live.player("Ada")
    first = ada.board()
    lobby = f"go gemini://ada@localhost:{live.port}/play"
    shown = offpunk(live, ada.identity, lines=[lobby, "1", "1", "back", "2", "quit"])
    assert ada.board().moves != first.moves
    assert ada.board().text.partition("\n")[0][2:] in shown.rpartition("Nothing changed")[0][-200:]


@needs("offpunk", "less")
def test_syncing_a_table_does_not_resign_it(live):
    ada, bob = live.player("Ada"), live.player("Bob")
    ada.follow("/play/xarkle/new/2", "Listed, 1 day")
    waiting = ada if bob.follow("/play/xarkle/1", "Join").text.startswith("# Your") else bob
    table = f"go gemini://ada@localhost:{live.port}/play/xarkle/1/resign"
    offpunk(live, waiting.identity, lines=[table, "add", "quit"])
    offpunk(live, waiting.identity, "--sync", "--depth", "1", "--assume-yes")
    assert " 10 /play/xarkle/{table_id}/m/{token}/{move} " in live.log
    assert query(live, "SELECT result FROM xarkle_seats WHERE table_id = 1") == [(None,), (None,)]


@needs("offpunk", "less")
def test_syncing_a_subscription_to_the_feed_makes_no_move(live):
    ada = live.player("Ada")
    ada.play()
    live.skip(24 * 60 * 60)
    ada.follow("/play/xarkle", "Play the computer")
    facts = [f"SELECT * FROM {table}" for table in ("rolls", "xarkle_tables", "accounts")]
    before = [query(live, each) for each in facts]
    feed = f"go gemini://ada@localhost:{live.port}/play/feed"
    offpunk(
        live,
        ada.identity,
        lines=[feed, "list create feeds", "list subscribe feeds", "add feeds", "quit"],
    )
    shutil.rmtree(live.folder / "offpunk/.cache")
    logged = len(live.log)
    for _ in range(2):
        offpunk(live, ada.identity, "--sync", "--cache-validity", "1", "--assume-yes")
    assert " 20 /play/xarkle/{table_id} " in live.log[logged:]
    assert [query(live, each) for each in facts] == before
