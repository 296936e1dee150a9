"""What the account page promises of deleting, held against the bytes on disk."""

import gzip
import random
import sqlite3
from contextlib import closing
from datetime import date

from capsule.rules.days import days_from
from capsule.store.people import accounts

YEAR = days_from(date(2025, 12, 26), date(2026, 12, 25))


def chatter(local):
    """Three players remark every day for a year. Gives the one whose words are to go."""
    players, chance = [local.player(name) for name in ("Ada", "Zebedee", "Cy")], random.Random(0)
    players[1].follow("/play/account", "Put your own link", "gemini://zebedee.example/")
    with local.store.writing():
        for day in YEAR:
            for player, word in zip(players, ("aye ", "zebedee ", "see "), strict=True):
                local.store.remarks.say(player.id, day, word * chance.randint(1, 17))
    return players[1]


def traces(folder):
    return sum(file.read_bytes().lower().count(b"zebedee") for file in folder.glob("farkle.db*"))


def test_deleting_leaves_nothing_in_the_files_or_the_next_backup(local, farkle, tmp_path):
    assert "is deleted" in chatter(local).follow("/play/account", "Delete your", "Zebedee")
    assert traces(tmp_path) == 0
    farkle("backup", tmp_path / "backup.tar.gz", "--data-dir", tmp_path)
    saved = gzip.decompress((tmp_path / "backup.tar.gz").read_bytes())
    assert b"aye aye" in saved and b"zebedee" not in saved.lower()


def test_a_reader_only_puts_that_off(local, tmp_path):
    player = chatter(local)
    with closing(sqlite3.connect(local.path)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM remarks").fetchall()
        assert "is deleted" in player.follow("/play/account", "Delete your", "Zebedee")
    local.player("Di")
    assert traces(tmp_path) == 0


def test_no_stale_copy_stays_where_rows_have_moved(local):
    """With this seed, SQLite's `secure_delete` alone leaves one."""
    store, chance = local.store, random.Random(8)
    words = {
        store.players.sign_up(name, YEAR[0]): name for name in map("Zq{:02}w".format, range(5))
    }
    with store.writing():
        for day in YEAR[:300]:
            for player_id, word in words.items():
                if chance.random() < 0.7:
                    store.remarks.say(player_id, day, f"{word} " * chance.randint(1, 20))
    for player_id, word in reversed(words.items()):
        accounts.delete(store, player_id, 0)
        assert word.encode() not in local.path.read_bytes()


def test_an_upgrade_clears_what_earlier_deletions_left(open_local, tmp_path):
    local = open_local()
    local.store.db.execute("PRAGMA secure_delete = OFF")
    local.store.db.execute("DELETE FROM remarks WHERE player_id = ?", [chatter(local).id])
    local.store.db.execute("DELETE FROM _sqlite_migrations WHERE name = 'erasing'")
    local.app.close()
    assert b"zebedee zebedee" in local.path.read_bytes()
    open_local()
    assert b"zebedee zebedee" not in local.path.read_bytes()
