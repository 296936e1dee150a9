"""A backup is a gzipped tar of a data folder's database, key, certificate and own pages."""

import hashlib
import os
import shutil
import sqlite3
import tarfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from capsule.store.database import Database, as_it_is, without_locks
from capsule.store.faults import StorageFault, UnusableData, advice, kind_of_fault
from capsule.store.files.drafts import replacing, scratch
from capsule.store.files.folder import DATABASE, KEY, DataFolder
from capsule.store.upkeep import archives, census
from capsule.store.upkeep.audit import damage
from capsule.store.upkeep.certificate import KeyPair

_SQLITE_MAGIC = b"SQLite format 3\0"


class Label(NamedTuple):
    capsule: str  # tells one capsule's backups from another's
    size: int  # of the database
    has_key: bool


class Contents(NamedTuple):
    """A backup that has been unpacked and checked."""

    folder: DataFolder
    dated: datetime
    is_bare: bool  # a database alone, which says nothing about the key or the own pages
    timezone: str | None
    games: int
    last_day: str | None


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC


def _capsule_of(connection: sqlite3.Connection) -> str:
    with closing(connection):
        secret = b"".join(
            each for (each,) in connection.execute("SELECT master_secret FROM capsule")
        )
    return f"farkle:{hashlib.sha256(secret).hexdigest()}"


def label(backup: Path) -> Label | None:
    """Gives None for a file that cannot be understood.

    The archive's comment names the capsule, so that pruning works on a full disk. An archive that
    has no comment must be unpacked.
    """
    with suppress(StorageFault, UnusableData):
        members = archives.listed(backup)
        entry = members.get(DATABASE)
        if entry and (comment := entry.pax_headers.get("comment", "")).startswith("farkle:"):
            return Label(comment, entry.size, KEY in members)
        with scratch_folder(backup.parent) as folder:
            archives.extract(backup, folder)
            size = folder.database.stat().st_size
            return Label(_capsule_of(without_locks(folder.database)), size, folder.key.exists())
    return None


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
    with as_it_is(database) as source, closing(without_locks(copy)) as target:
        # If another program has locked the database, backup() would wait for ever. So a read comes
        # first: it either fails after a few seconds, or takes a lock that backup() then uses.
        source.begin()
        source.table_names()
        source.conn.backup(target)


def copy_at_rest(database: Path, folder: DataFolder) -> None:
    """Copy a database that is not in use. SQLite would write beside it, even to read it."""
    shutil.copyfile(database, folder.database)
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{database.resolve()}-wal", folder.wal)


def pack(folder: DataFolder, keys: KeyPair | None, file: Path, now: datetime | None) -> list[str]:
    """Write a backup into `file`. Gives a remark on each file that had to be left out."""
    left_out = []
    with (
        scratch_folder(file.parent) as copy,
        tarfile.open(file, "w:gz", compresslevel=3, dereference=True) as archive,
    ):
        snapshot(folder.database, copy.database)
        entry = archive.gettarinfo(copy.database, copy.database.name)
        entry.pax_headers = {"comment": _capsule_of(as_it_is(folder.database).conn)}
        entry.mtime = now.timestamp() if now else entry.mtime
        with copy.database.open("rb") as database:
            archive.addfile(entry, database)
        if keys:
            if fault := keys.fault():
                left_out.append(f"The backup has your key, with a new certificate. {fault}")
                shutil.copyfile(keys.key, copy.key)
                (keys := KeyPair.of(copy)).complete()
            archive.add(keys.certificate, copy.certificate.name)
            archive.add(keys.key, copy.key.name, filter=_private)
        for page in folder.own_pages.values():
            try:
                shutil.copyfile(page, copy.path / page.name)
            except OSError as error:
                if not isinstance(error, FileNotFoundError):
                    reason = f"{page}: {error.strerror or error}."
                    left_out.append(f"A page of yours is not in the backup. {reason}")
            else:
                archive.add(copy.path / page.name, page.relative_to(folder.path))
    return left_out


def _private(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.mode &= 0o700
    return entry


def back_up(
    folder: DataFolder, keys: KeyPair | None, target: Path, now: datetime
) -> tuple[Contents, list[str]]:
    """Write `target`, which replaces an earlier backup only once it has been read back."""
    earlier = None
    if target.exists() and target.stat().st_size:
        earlier = label(target)
        if not earlier or earlier.capsule != _capsule_of(as_it_is(folder.database).conn):
            what = "a backup of another capsule" if earlier else "not a backup that can be read"
            raise UnusableData(f"{target} exists and is {what}. Choose another name.")
    with replacing(target) as draft:
        remarks = pack(folder, keys, draft, now)
        with unpacked(draft, target.parent, name=folder.database) as contents:
            if earlier and earlier.has_key and not keys:
                kept = target.rename(f"{target}.with-key")
                remarks.append(f"The earlier backup holds a key, so it is kept as {kept}.")
    # Without this note, `farkle status` only asks for another backup.
    with suppress(OSError), replacing(folder.backup_note) as note:
        note.write_bytes(bytes(target.absolute()) + b"\n")
        os.utime(note, (now.timestamp(), now.timestamp()))
    return contents, remarks


@contextmanager
def unpacked(backup: Path, parent: Path, name: Path | None = None) -> Iterator[Contents]:
    """A backup, or a bare database such as Litestream restores, checked and in a folder."""
    with scratch_folder(parent) as folder:
        try:
            if is_bare := _is_database(backup):
                archives.refuse_huge(backup.stat().st_size)
                copy_at_rest(backup, folder)
            dated = backup.stat().st_mtime if is_bare else archives.extract(backup, folder)
            with Database(folder.database, may_be_new=False, is_copy=True) as db:
                if problems := damage(db):
                    raise UnusableData(problems[0])
                facts = db.value("SELECT timezone FROM capsule"), *census.games(db)
        except (StorageFault, UnusableData) as error:
            if kind_of_fault(error) == "busy":
                raise
            reason = str(error).replace(str(folder.database), "its database").rstrip(".")
            raise UnusableData(
                f"{name or backup} is not a usable backup or database: {reason}."
            ) from error
        yield Contents(folder, datetime.fromtimestamp(dated, UTC), is_bare, *facts)
