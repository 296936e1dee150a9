"""A backup is a gzipped tar of a data folder's database, key, certificate and own pages."""

import os
import re
import sqlite3
import tarfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from capsule.store.database import Database
from capsule.store.faults import StorageFault, UnusableData, kind_of_fault
from capsule.store.upkeep import archives
from capsule.store.upkeep.audit import damage
from capsule.store.upkeep.certificate import KeyPair
from capsule.store.upkeep.drafts import replacing, scratch
from capsule.store.upkeep.folder import DataFolder

_SQLITE_MAGIC = b"SQLite format 3\0"
_UNREADABLE = (StorageFault, UnusableData, *archives.UNREADABLE)


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC


def _master_secret(database: Path) -> object:
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute("SELECT master_secret FROM capsule").fetchone()


def _secret_in(backup: Path) -> object:
    """What tells one capsule's backups from another's. None for a file that cannot be read."""
    with suppress(*_UNREADABLE), scratch_folder(backup.parent) as folder:
        archives.extract(backup, folder)
        return _master_secret(folder.database)
    return None


def _require_same_capsule(backup: Path, database: Path) -> None:
    theirs = _secret_in(backup)
    if theirs != _master_secret(database):
        what = "a backup of another capsule" if theirs else "not a backup that can be read"
        raise UnusableData(f"{backup} exists and is {what}. Choose another name.")


@contextmanager
def scratch_folder(parent: Path) -> Iterator[DataFolder]:
    """A private data folder. A fault there that is not damage can only be the disk's."""
    try:
        with scratch(parent) as path:
            yield DataFolder(path)
    except StorageFault as error:
        if kind_of_fault(error) != "busy":
            raise
        raise OSError(f"A disk is full or failing: {error}") from error


def snapshot(database: Path, copy: Path) -> None:
    with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)


def back_up(folder: DataFolder, keys: KeyPair | None, target: Path, now: datetime) -> None:
    """Write `target`, which replaces an earlier backup only once it has been read back."""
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
        with unpacked(draft, target.parent, name=folder.database):
            pass
    with replacing(folder.backup_note) as note:
        note.write_bytes(bytes(target.absolute()) + b"\n")
        os.utime(note, (now.timestamp(), now.timestamp()))


@contextmanager
def unpacked(backup: Path, parent: Path, name: Path | None = None) -> Iterator[DataFolder]:
    """A backup, or a bare database such as Litestream restores, checked and in a folder."""
    with scratch_folder(parent) as folder:
        try:
            if _is_database(backup):
                snapshot(backup, folder.database)
            else:
                archives.extract(backup, folder)
            with Database(folder.database, may_be_new=False) as db:
                if problems := damage(db):
                    raise UnusableData(problems[0])
        except _UNREADABLE as error:
            if kind_of_fault(error) == "busy":
                raise
            reason = str(error).replace(str(folder.database), "its database").rstrip(".")
            raise UnusableData(
                f"{name or backup} is not a usable backup or database: {reason}."
            ) from error
        yield folder


def _when_made(backup: Path) -> str:
    """ISO text. The date in the name is preferred, since copying a file changes its time."""
    found = re.search(r"\d{4}-\d\d-\d\d.*", backup.name)
    return found[0] if found else str(datetime.fromtimestamp(backup.stat().st_mtime, UTC))


def prune(folder: Path, days: int, now: datetime) -> list[Path]:
    """Delete backups that are more than `days` old, unless they may be the only good ones.

    The newest `days` daily backups always stay, since the clock may be wrong.
    """
    backups = sorted(folder.glob("farkle-*.tar.gz"), key=_when_made, reverse=True)
    upgrades = [path for path in backups if path.name.startswith("farkle-before-upgrade")]
    dailies = [path for path in backups if path not in upgrades]
    before = f"{now - timedelta(days):%Y-%m-%d}"
    old = [path for path in dailies[days or 1 :] + upgrades[1:] if _when_made(path) < before]
    ours = _secret_in(backups[0]) if old else None
    old = [path for path in old if _secret_in(path) in (ours, None)]
    for path in old:
        path.unlink()
    return old
