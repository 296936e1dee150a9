"""A sqlite-utils database that opens safely, writes durably and gives typed rows."""

import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import sqlite_utils

from capsule.store.faults import StorageFault, UnusableData
from capsule.store.files.locks import held
from capsule.store.files.watch import Watch
from capsule.store.migrations import erasing, migrations

_Row = TypeVar("_Row")
_Record = TypeVar("_Record", bound=NamedTuple)
Parameters = Sequence[object] | dict[str, Any]

_OPENING_PATIENCE = 10.0
# RETURNING and DROP COLUMN came with this version.
OLDEST_SQLITE = (3, 35)
# Checkpoints are left to servers, so that no move has to wait for a command's.
_SETTINGS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    "wal_autocheckpoint = 0",
)
_PAGES_A_CHECKPOINT = 1000


def average(column: str, where: str = "1") -> str:
    """SQL for an average as every page and file gives it, with a half rounded away from 0."""
    return f"CAST(round(avg({column}) FILTER (WHERE {where})) AS INTEGER)"


def as_it_is(path: Path) -> sqlite_utils.Database:
    """A database of any version, opened so as to change none of its files."""
    # On closing, a writer would empty a log that it found, and a reader would leave one behind.
    mode = "ro" if Path(f"{path.resolve()}-wal").exists() else "rw"
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", uri=True)
    return sqlite_utils.Database(connection, execute_plugins=False)


def without_locks(path: Path) -> sqlite3.Connection:
    """Open a copy that nobody else can reach. Its drive may be unable to lock or sync a file."""
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?vfs=unix-none", uri=True)
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # or the write-ahead log needs locks
    connection.execute("PRAGMA synchronous = OFF")
    return connection


def refuse_strangers(db: sqlite_utils.Database, path: Path, may_be_new: bool) -> None:
    with db.atomic():  # Another first start may be making the tables.
        applied = {migration.name for migration in migrations.applied(db)}
        if db.table_names() and not applied:
            raise UnusableData(f"{path} is not a Farkle database.")
    if not applied and not may_be_new:
        raise UnusableData(f"{path} is empty.")
    with sqlite_utils.Database(memory=True, execute_plugins=False) as blank:
        known = {migration.name for migration in migrations.pending(blank)}
    if applied - known:
        raise UnusableData(f"{path} was written by a newer version of farkle. Upgrade first.")


class Database(sqlite_utils.Database):
    def __init__(
        self,
        path: Path,
        may_be_new: bool = True,
        before_upgrade: Callable[[], None] | None = None,
        is_copy: bool = False,
    ) -> None:
        """Open and migrate. `before_upgrade` may raise, to keep an older database as it is."""
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise UnusableData(
                f"This Python has SQLite {sqlite3.sqlite_version}, and farkle needs "
                f"{'.'.join(map(str, OLDEST_SQLITE))} or later."
            )
        if not path.exists():
            path.touch(mode=0o600)
        # Someone else's server may run its reactor in another thread than the one that made us.
        shared = partial(sqlite3.connect, timeout=_OPENING_PATIENCE, check_same_thread=False)
        super().__init__(without_locks(path) if is_copy else shared(path), execute_plugins=False)
        wal = Path(f"{path.resolve()}-wal")
        self._holding_wal = nullcontext if is_copy else partial(held, wal, alone=True)
        self._only_reading = self._must_empty_wal = False
        self._patience = self._waiting = _OPENING_PATIENCE
        try:
            refuse_strangers(self, path, may_be_new)
            self._enable_wal()
            if not is_copy:
                self.execute("PRAGMA synchronous = FULL")
            for setting in _SETTINGS:
                self.execute(f"PRAGMA {setting}")
            if migrations.pending(self):
                applied = {migration.name for migration in migrations.applied(self)}
                if applied and before_upgrade:
                    before_upgrade()
                if applied and erasing.__name__ not in applied:
                    self.vacuum()  # which no migration can do, as each is inside a transaction
                self._migrate()
            self.master_secret: bytes = self.value("SELECT master_secret FROM capsule")
            if not self.master_secret:
                raise UnusableData(f"{path} has lost its secret. Run `farkle restore FILE`.")
            self.watch = Watch(path, self.master_secret)
        except BaseException:
            self.close()
            raise

    def _enable_wal(self) -> None:
        # SQLite does not wait for this lock by itself.
        deadline = time.monotonic() + _OPENING_PATIENCE
        while self.journal_mode != "wal":
            try:
                self.enable_wal()
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def _migrate(self) -> None:
        # One transaction, so that two first starts cannot both migrate.
        with self._locked():
            migrations.apply(self)
            row = {"id": 1, "master_secret": secrets.token_bytes(32)}
            self.table("capsule").insert(row, ignore=True)
        self.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def make_checkpoints(self) -> None:
        self.execute(f"PRAGMA wal_autocheckpoint = {_PAGES_A_CHECKPOINT}")

    def wait_at_most(self, seconds: float) -> None:
        """How long a write may wait for another process's lock."""
        self._patience = seconds
        self._wait(seconds)

    def _wait(self, seconds: float) -> None:
        if seconds != self._waiting:
            self.execute(f"PRAGMA busy_timeout = {round(seconds * 1000)}")
            self._waiting = seconds

    @contextmanager
    def _locked(self, then: Callable[[], None] | None = None) -> Iterator[None]:
        """A transaction that takes the write lock first.

        sqlite-utils' atomic() takes it late, and so fails if another process has written since.
        """
        try:
            self.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            # One thread serves everyone, so each wait holds up every page. Until a write gets
            # the lock again, the others fail at once.
            self._wait(0)
            raise
        self._wait(self._patience)
        # SQLite before 3.51.3 can lose a commit that coincides with another connection's
        # checkpoint. Its own lock ends before the checkpoint that follows a commit; this one after.
        with ExitStack() as after_commit:
            with self.conn:
                after_commit.enter_context(self._holding_wal())
                yield
            if then:
                then()

    @contextmanager
    def writing(self, then: Callable[[], None] | None = None) -> Iterator[None]:
        """All or nothing, and durable on exit. Inside another such block it joins that one.

        The outermost block's `then` is called after its commit, before anyone else can write.
        """
        if self._only_reading:
            raise RuntimeError("writing() inside reading()")
        if self.conn.in_transaction:
            yield
            return
        with self._locked(then):
            before = self.conn.total_changes
            yield
            if self.conn.total_changes != before:
                self.execute("UPDATE capsule SET changes = changes + 1")
        if self._must_empty_wal:
            self._empty_wal()

    def try_writing(self) -> None:
        """Commit a page to disk, as a move would, without changing anything in it."""
        with self._locked():
            self.execute(f"PRAGMA user_version = {self.value('PRAGMA user_version')}")

    def leave_no_trace(self, *tables: str) -> None:
        """Call in a transaction that has erased someone's words from these small tables.

        `secure_delete` misses the stale copies that moving a row leaves in a page, so the tables
        are written afresh. The write-ahead log is emptied after the commit.
        """
        self.execute("PRAGMA defer_foreign_keys = ON")
        for table in tables:
            rows = self.execute(f"DELETE FROM {table} RETURNING *").fetchall()
            marks = ", ".join("?" * len(self.table(table).columns))
            self.conn.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
        self._must_empty_wal = True

    def _empty_wal(self) -> None:
        """If a reader or a full disk is in the way, the next write tries again."""
        self._wait(0)
        with suppress(StorageFault, OSError), self._holding_wal():
            blocked, *_ = self.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            self._must_empty_wal = blocked
        self._wait(self._patience)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One consistent view, however much others write meanwhile. Any write in it fails."""
        self.begin()
        self.execute("PRAGMA query_only = ON")
        self._only_reading = True
        try:
            yield
        finally:
            self._only_reading = False
            self.rollback()
            self.execute("PRAGMA query_only = OFF")

    def rows(self, kind: Callable[..., _Row], sql: str, values: Parameters = ()) -> list[_Row]:
        """Each row's columns are passed to `kind` by name."""
        # query() would put a savepoint around each, which triples the statements.
        cursor = self.execute(sql, values)
        cursor.row_factory = sqlite3.Row
        return [kind(**row) for row in cursor]

    def select(self, kind: type[_Record], source: str, values: Parameters = ()) -> list[_Record]:
        """Rows of `source`, which is all that follows FROM, with the columns that `kind` names."""
        sql = f"SELECT {', '.join(kind._fields)} FROM {source}"
        return list(map(kind._make, self.execute(sql, values)))

    def row(self, kind: Callable[..., _Row], sql: str, values: Parameters = ()) -> _Row | None:
        return next(iter(self.rows(kind, sql, values)), None)

    def column(self, sql: str, values: Parameters = ()) -> list[Any]:
        return [value for (value,) in self.execute(sql, values)]

    def value(self, sql: str, values: Parameters = ()) -> Any:
        return next(iter(self.column(sql, values)), None)
