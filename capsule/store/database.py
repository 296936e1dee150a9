"""Opening the database safely, and writing to it."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database

from capsule.store.migrations import migrations

# A locked, full or damaged database, met while using it.
StorageFault = sqlite3.DatabaseError

_OPENING_PATIENCE = 10.0


class UnusableData(Exception):
    """A problem with the data that only the operator can mend. The message is for them."""


def is_storage_fault(error: Exception) -> bool:
    """False for the database errors that mean a bug of ours, such as a broken constraint."""
    return type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError)


def open_database(path: Path, patience: float, may_be_new: bool = True) -> Database:
    """Open and migrate. Later calls wait `patience` seconds for a lock."""
    if not path.exists():
        path.touch(mode=0o600)
    db = Database(sqlite3.connect(path, timeout=_OPENING_PATIENCE), execute_plugins=False)
    try:
        _refuse_strangers(db, path, may_be_new)
        _enable_wal(db)
        for setting in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = FAST"):
            db.execute(f"PRAGMA {setting}")
        if migrations.pending(db):
            # One transaction, so that two first starts cannot both migrate.
            with writing(db):
                migrations.apply(db)
                db.execute(
                    "INSERT OR IGNORE INTO capsule (id, master_secret) VALUES (1, ?)",
                    [secrets.token_bytes(32)],
                )
        db.execute(f"PRAGMA busy_timeout = {round(patience * 1000)}")
    except BaseException:
        db.close()
        raise
    return db


def _refuse_strangers(db: Database, path: Path, may_be_new: bool) -> None:
    with reading(db):
        applied = {migration.name for migration in migrations.applied(db)}
        if db.table_names() and not applied:
            raise UnusableData(f"{path} is not a Farkle database.")
        if not applied and not may_be_new:
            raise UnusableData(f"{path} is empty.")
    with Database(memory=True, execute_plugins=False) as blank:
        known = {migration.name for migration in migrations.pending(blank)}
    if applied - known:
        raise UnusableData(f"{path} was written by a newer version of farkle. Upgrade first.")


def _enable_wal(db: Database) -> None:
    # SQLite does not wait for this lock by itself.
    deadline = time.monotonic() + _OPENING_PATIENCE
    while db.journal_mode != "wal":
        try:
            db.enable_wal()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """All or nothing, and durable on exit. Inside another such block it joins that one.

    The lock is taken first: sqlite-utils' atomic() takes it late, and then a read followed
    by a write fails whenever another process wrote in between.
    """
    if db.conn.in_transaction:
        yield
        return
    db.conn.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.conn.commit()
    except BaseException:
        db.conn.rollback()
        raise


@contextmanager
def reading(db: Database) -> Iterator[None]:
    """One consistent view, however much others write meanwhile."""
    db.conn.execute("BEGIN")
    try:
        yield
    finally:
        db.conn.rollback()
