"""A backup is a gzipped tar of a data folder's database, key and certificate."""

import gzip
import shutil
import sqlite3
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from capsule.store.audit import damage
from capsule.store.database import StorageFault, UnusableData, open_database
from capsule.store.folder import DataFolder, replacing

_SQLITE_MAGIC = b"SQLite format 3\0"


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC


def _is_backup(path: Path, database: Path) -> bool:
    try:
        with tarfile.open(path, "r:gz") as archive:
            first = archive.next()
    except (tarfile.TarError, EOFError):
        return False
    return first is not None and first.name == database.name


@contextmanager
def _scratch(parent: Path) -> Iterator[DataFolder]:
    # Beside the real thing, since the system's temp folder may be small or in memory.
    with tempfile.TemporaryDirectory(dir=parent, prefix=".farkle-") as name:
        yield DataFolder(Path(name))


def _snapshot(database: Path, copy: Path) -> None:
    with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)


def back_up(database: Path, certificate: Path, key: Path, target: Path) -> None:
    """Write `target`, which replaces an earlier backup only once it has been read back."""
    if target.exists() and target.stat().st_size and not _is_backup(target, database):
        raise UnusableData(f"{target} exists and is not a backup. Choose another name.")
    with replacing(target) as draft:
        with (
            _scratch(target.parent) as copy,
            tarfile.open(draft, "w:gz", compresslevel=3, dereference=True) as archive,
        ):
            _snapshot(database, copy.database)
            members = {copy.database: copy.database, copy.certificate: certificate, copy.key: key}
            for member, source in members.items():
                archive.add(source, member.name)
        with unpacked(draft, target.parent, name=database):
            pass


@contextmanager
def unpacked(backup: Path, parent: Path, name: Path | None = None) -> Iterator[DataFolder]:
    """A backup, or a bare database such as Litestream restores, checked and in a folder."""
    with _scratch(parent) as folder:
        try:
            if _is_database(backup):
                _snapshot(backup, folder.database)
            else:
                _extract(backup, folder)
            with open_database(folder.database, patience=0, may_be_new=False) as db:
                if problems := damage(db):
                    raise UnusableData(problems[0])
        except (
            UnusableData,
            StorageFault,
            tarfile.TarError,
            gzip.BadGzipFile,
            zlib.error,
            EOFError,
        ) as error:
            reason = str(error).replace(str(folder.database), "its database").rstrip(".")
            raise UnusableData(
                f"{name or backup} is not a usable backup or database: {reason}."
            ) from error
        yield folder


def _extract(backup: Path, folder: DataFolder) -> None:
    wanted = {path.name: path for path in (folder.database, folder.key, folder.certificate)}
    with gzip.open(backup) as stream:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                source = archive.extractfile(member) if member.isfile() else None
                if source and member.name in wanted:
                    with wanted[member.name].open("wb") as file:
                        shutil.copyfileobj(source, file)
        # gzip compares its checksum only on reaching the end.
        stream.read()


def put_back(backup: DataFolder, folder: DataFolder, now: datetime) -> Path | None:
    """Copy a checked backup into place. Gives the folder that now holds what it replaced."""
    files = {backup.database: folder.database}
    if backup.key.exists():
        files |= {backup.key: folder.key, backup.certificate: folder.certificate}
    journals = [Path(f"{folder.database}-{suffix}") for suffix in ("wal", "shm")]
    replaced = [path for path in (*files.values(), *journals) if path.exists()]
    kept = None
    if replaced:
        kept = Path(tempfile.mkdtemp(dir=folder.path, prefix=f"replaced-{now:%Y%m%d-%H%M%S}-"))
        # Copied, not moved: a restore cut short must not leave a folder that looks new.
        for path in replaced:
            with replacing(kept / path.name) as draft:
                shutil.copyfile(path, draft)
    for source, destination in files.items():
        with replacing(destination) as draft:
            shutil.copyfile(source, draft)
            for journal in journals:
                journal.unlink(missing_ok=True)
    return kept
