import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date

import pytest

from capsule.cli.simulation import simulate
from capsule.pages import routes
from capsule.store.database import Database
from capsule.store.files.locks import held, is_held
from capsule.store.people.devices import Device


def test_simultaneous_first_starts_agree_on_one_secret(tmp_path):
    def first_start(path):
        with Database(path) as db:
            return db.execute("SELECT master_secret FROM capsule").fetchone()

    for attempt in range(5):
        with ThreadPoolExecutor(6) as pool:
            assert len(set(pool.map(first_start, [tmp_path / f"{attempt}.db"] * 6))) == 1


def test_commits_are_durable_and_a_failed_write_leaves_nothing(local):
    db = local.store.db
    assert (db.journal_mode, db.execute("PRAGMA synchronous").fetchone()) == ("wal", (2,))
    with pytest.raises(sqlite3.IntegrityError), local.store.writing():
        local.store.players.sign_up("Ada", date(2026, 1, 1))
        local.store.devices.add(99, Device("ab", "2026-01-01", None))
    assert local.store.players.named("Ada") is None


def test_a_write_inside_a_read_fails_loudly(local):
    store, day = local.store, date(2026, 1, 1)
    with store.reading():
        with pytest.raises(RuntimeError):
            store.players.sign_up("Ada", day)
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            store.db.execute("DELETE FROM accounts")
    assert store.players.sign_up("Ada", day) == 1


def test_no_page_scans_the_games_or_rolls(local):
    simulate(local.store, date(2026, 12, 25), days=35, players=12)
    statements = set()
    local.store.db.conn.set_trace_callback(statements.add)
    ada = local.player("Ada")
    ada.play()
    ada.follow("/play/leagues", "Start", "Friends")
    ada.follow("/play/xarkle", "Play the computer")
    parts = {"day": "2026-12-24", "month": "2026-11", "page": 2, "player_id": 1, "table_id": 1}
    parts |= {
        "state": "2026-12-24-1",
        "move": "bank",
        "size": 2,
        "league_id": 1,
        "rounds": 2,
        "round": 1,
        "number": 1,
    }
    for route in routes.table(local.capsule.settings):
        ada.get(re.sub(r"{(\w+)}", lambda name: str(parts.get(name[1], "x")), route))
    local.store.db.conn.set_trace_callback(None)

    steps = {
        step
        for statement in statements
        if re.match("SELECT|UPDATE|INSERT|DELETE", statement)
        for *_, step in local.store.db.execute(f"EXPLAIN QUERY PLAN {statement}")
        if re.search(r"\b(daily_games|rolls|members|remarks|xarkle_\w+)\b", step)
    }
    assert any("games_by_day" in step for step in steps) and any("rolls" in step for step in steps)
    assert {step for step in steps if step.startswith("SCAN") or "AUTOMATIC" in step} == {
        "SCAN daily_games USING INDEX games_by_score",  # from the top, as far as the fifth
        "SCAN daily_games USING COVERING INDEX games_void",
        "SCAN xarkle_tables USING INDEX xarkle_due",  # only those still running
    }


def test_an_old_sqlite_is_refused_by_name(farkle, tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr("sqlite3.sqlite_version", "3.34.1")
    result = farkle("serve", "--port", "0", "--data-dir", tmp_path)
    assert (
        result.stderr == "Error: This Python has SQLite 3.34.1, and farkle needs 3.35 or later.\n"
    )
    assert not (tmp_path / "farkle.db").exists()


def grow_the_log(db):
    """Commit more pages than it takes to set off a checkpoint."""
    with db.writing():
        db.execute("INSERT INTO leagues (name) VALUES (zeroblob(5000000))")


def test_only_a_server_makes_checkpoints(local, farkle):
    local.player("Ada")
    before = local.path.read_bytes()
    with Database(local.path) as command:
        grow_the_log(command)
    assert farkle("player", "ban", "Ada", "--data-dir", local.path.parent).exit_code == 0
    assert local.path.read_bytes() == before
    local.player("Bob")
    assert local.path.stat().st_size > 5_000_000


def test_no_write_begins_until_another_servers_checkpoint_is_over(local):
    log, found = local.path.with_name("farkle.db-wal"), {}
    local.store.db.conn.set_trace_callback(lambda sql: found.update({sql: is_held(log)}))
    grow_the_log(local.store.db)
    assert found["COMMIT"] and not is_held(log)

    with ThreadPoolExecutor(1) as pool, held(log, alone=True):  # as a checkpoint does
        write = pool.submit(local.store.players.sign_up, "Ada", date(2026, 12, 25))
        assert not wait([write], timeout=0.2).done
    assert write.result() == 1


def test_a_write_that_cannot_take_its_turn_leaves_no_transaction_open(local, monkeypatch):
    monkeypatch.setattr("capsule.store.files.locks._PAUSES", 1)
    with held(local.path.with_name("farkle.db-wal"), alone=True), pytest.raises(TimeoutError):
        local.store.players.sign_up("Ada", date(2026, 12, 25))
    local.player("Bob")
    with Database(local.path) as other:
        assert other.column("SELECT name FROM accounts") == ["Bob"]
