"""A backup is a gzipped tar of a data folder's database, key, certificate and own pages."""

import os
import shutil
import sqlite3
import tarfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from capsule.store.database import Database
from capsule.store.faults import StorageFault, UnusableData, advice, kind_of_fault
from capsule.store.upkeep import archives, census
from capsule.store.upkeep.audit import damage
from capsule.store.upkeep.certificate import KeyPair
from capsule.store.upkeep.drafts import replacing, scratch
from capsule.store.upkeep.folder import DataFolder

_SQLITE_MAGIC = b"SQLite format 3\0"
# The table with the secret is among a database's first few pages.
_START = 1 << 20


class Label(NamedTuple):
    """The secret tells one capsule's backups from another's. It is None if it cannot be read."""

    secret: bytes | None = None
    size: int = 0  # of the database


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC


def _master_secret(connection: sqlite3.Connection) -> bytes | None:
    return next(
        (secret for (secret,) in connection.execute("SELECT master_secret FROM capsule")), None
    )


def label(backup: Path) -> Label:
    """This opens only the start of the database, in memory, and so works on a full disk."""
    with suppress(StorageFault, UnusableData), closing(sqlite3.connect(":memory:")) as connection:
        start, size = archives.start_of_database(backup, _START)
        # Bytes 18 and 19 ask for a write-ahead log, which a database in memory cannot have.
        connection.deserialize(start[:18] + b"\1\1" + start[20:])
        connection.execute("PRAGMA writable_schema = ON")  # which also overlooks missing pages
        return Label(_master_secret(connection), size)
    return Label()


def _require_same_capsule(backup: Path, database: Path) -> None:
    theirs = label(backup).secret
    with closing(sqlite3.connect(database)) as connection:
        if theirs != _master_secret(connection):
            what = "a backup of another capsule" if theirs else "not a backup that can be read"
            raise UnusableData(f"{backup} exists and is {what}. Choose another name.")


@contextmanager
def scratch_folder(parent: Path) -> Iterator[DataFolder]:
    """A private data folder. A fault there that is not damage must not be blamed on a backup."""
    try:
        with scratch(parent) as path:
            yield DataFolder(path)
    except StorageFault as error:
        if kind_of_fault(error) != "busy":
            raise
        raise OSError(advice(error).rstrip(".")) from error


def snapshot(database: Path, copy: Path) -> None:
    with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)


def copy_at_rest(database: Path, folder: DataFolder) -> None:
    """Copy a database that is not in use. SQLite would write beside it, even to read it."""
    shutil.copyfile(database, folder.database)
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{database.resolve()}-wal", folder.wal)


def back_up(
    folder: DataFolder, keys: KeyPair | None, target: Path, now: datetime
) -> tuple[int, str | None]:
    """Write `target`, which replaces an earlier backup only once it has been read back.

    Gives how many games it holds, and the day of the last.
    """
    if target.exists() and target.stat().st_size:
        _require_same_capsule(target, folder.database)
    with replacing(target) as draft:
        with (
            scratch_folder(target.parent) as copy,
            tarfile.open(draft, "w:gz", compresslevel=3, dereference=True) as archive,
        ):
            snapshot(folder.database, copy.database)
            archive.add(copy.database, copy.database.name)
            if keys:
                archive.add(keys.certificate, copy.certificate.name)
                archive.add(keys.key, copy.key.name)
            for page in filter(Path.exists, folder.own_pages.values()):
                archive.add(page, page.relative_to(folder.path))
        with (
            unpacked(draft, target.parent, name=folder.database) as saved,
            Database(saved.database) as db,
        ):
            games = census.games(db)
    with replacing(folder.backup_note) as note:
        note.write_bytes(bytes(target.absolute()) + b"\n")
        os.utime(note, (now.timestamp(), now.timestamp()))
    return games


@contextmanager
def unpacked(backup: Path, parent: Path, name: Path | None = None) -> Iterator[DataFolder]:
    """A backup, or a bare database such as Litestream restores, checked and in a folder."""
    with scratch_folder(parent) as folder:
        try:
            if _is_database(backup):
                archives.refuse_huge(backup.stat().st_size)
                copy_at_rest(backup, folder)
            else:
                archives.extract(backup, folder)
            with Database(folder.database, may_be_new=False) as db:
                if problems := damage(db):
                    raise UnusableData(problems[0])
        except (StorageFault, UnusableData) as error:
            if kind_of_fault(error) == "busy":
                raise
            reason = str(error).replace(str(folder.database), "its database").rstrip(".")
            raise UnusableData(
                f"{name or backup} is not a usable backup or database: {reason}."
            ) from error
        yield folder
