"""A database written by the first release, at 2026-12-25 11:58, and the links it handed out."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.browser import Browser
from tests.support.local import Certificate

DUMP = Path(__file__).parents[1] / "released/1.sql"
THEN = json.loads(DUMP.with_suffix(".json").read_text())
# A cache's stamp, a link now kept elsewhere, and what serving the capsule moves on.
NOT_KEPT = {"podium_stamp", "last_link", "final_through", "deadline"}


def load(connection):
    connection.executescript(DUMP.read_text())
    return connection


@pytest.fixture
def local(tmp_path, open_local):
    load(sqlite3.connect(tmp_path / "farkle.db")).close()
    return open_local()


def visitor(local, name):
    return Browser(local, Certificate(THEN["certificates"][name]))


def follow(local, purpose, typed=None):
    name, link = THEN["links"][purpose]
    return visitor(local, name).open(link, typed)


def test_every_row_is_kept_and_checks_out(local, farkle):
    with closing(load(sqlite3.connect(":memory:"))) as old:
        tables = old.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        assert len(tables) == 15
        for (table,) in tables:
            columns = [row[1] for row in old.execute(f"PRAGMA table_info({table})")]
            query = f"SELECT {', '.join(set(columns) - NOT_KEPT)} FROM {table}"
            assert set(old.execute(query)) <= set(local.store.db.execute(query)), table
    assert "is sound" in farkle("check", "--data-dir", local.path.parent).stdout


def test_files_and_feed_ids_are_as_they_were(local):
    assert {url: local.get(url).text for url in THEN["files"]} == THEN["files"]
    assert re.findall("<id>(.*)</id>", local.get("/atom.xml").text) == THEN["atom_ids"]


def test_the_game_and_the_table_carry_on_from_their_old_links(local):
    ada = visitor(local, "Ada")
    assert ada.board().dice == THEN["dice"]
    page = follow(local, "move")
    assert "Nothing changed" not in page
    assert "You scored" in ada.play(page=page)
    assert "Nothing changed" not in follow(local, "table_before")
    assert "cashed out" in follow(local, "table")
    assert "Ada wins" in follow(local, "resign", "yes")


def test_the_other_links_and_codes_still_work(local):
    assert "A seat is open with “You”" in local.get(THEN["invitation"])
    assert "Account · Grace" in follow(local, "rename", "Grace")
    assert "(computer)" in follow(local, "open")
    assert "You have left" in follow(local, "leave", "yes")
    assert "too much like" in follow(local, "sign_up", "B0b").meta
    assert "Welcome, Cy" in follow(local, "sign_up", "Cy")
    assert "Hello, Bob" in local.newcomer().follow("/play", "Enter a code", THEN["recovery_code"])


def test_a_table_in_its_last_turns_learns_who_set_them_off(tmp_path, open_local):
    with closing(load(sqlite3.connect(tmp_path / "farkle.db"))) as old, old:
        old.execute("UPDATE xarkle_tables SET state = json_set(state, '$.phase', 'last_turns')")
        old.execute("UPDATE xarkle_events SET kind = 'last_turns', seat = 1 WHERE number = 3")
    assert open_local().store.rooms.numbered(1).table.pacesetter == 1
