"""Putting a backup in place, and keeping what it replaces."""

import os
import secrets
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from capsule.store.database import Database
from capsule.store.faults import StorageFault, UnusableData
from capsule.store.store import Store
from capsule.store.upkeep.backups import scratch_folder, snapshot
from capsule.store.upkeep.drafts import replacing, scratch, sync
from capsule.store.upkeep.folder import DataFolder


def put_back(backup: DataFolder, folder: DataFolder, now: datetime) -> Path | None:
    """Copy a checked backup into place. Gives the folder that now holds what it replaced."""
    _carry_over(folder, backup)
    files = {backup.database: folder.database}
    if backup.key.exists():
        files |= {backup.key: folder.key, backup.certificate: folder.certificate}
    pages = zip(backup.own_pages.values(), folder.own_pages.values(), strict=True)
    if own := {source: destination for source, destination in pages if source.exists()}:
        folder.pages.mkdir(exist_ok=True)
        if os.geteuid() == 0:
            shutil.chown(folder.pages, folder.path.stat().st_uid, folder.path.stat().st_gid)
        files |= own
    journals = [Path(f"{folder.database}-{suffix}") for suffix in ("wal", "shm")]
    replaced = [path for path in (*files.values(), *journals) if path.exists()]
    # Copied, not moved: a restore cut short must not leave a folder that looks new.
    kept = _keep(folder, replaced, shutil.copyfile, now) if replaced else None
    for source, destination in files.items():
        with replacing(destination) as draft:
            shutil.copyfile(source, draft)
            for journal in journals:
                journal.unlink(missing_ok=True)
    folder.mark()
    folder.swap_note.unlink(missing_ok=True)
    # It is unknown when this copy was last served, so every Xarkle clock starts afresh.
    folder.pulse.unlink(missing_ok=True)
    return kept


def _carry_over(replaced: DataFolder, backup: DataFolder) -> None:
    """If what is being replaced can still be read, it knows the secrets and numbers given out."""
    if not replaced.database.exists():
        return
    with suppress(StorageFault, UnusableData), scratch_folder(replaced.path) as copy:
        snapshot(replaced.database, copy.database)
        with closing(Store(copy.database, False)) as old, closing(Store(backup.database)) as new:
            if old.db.master_secret == new.db.master_secret:
                new.closing.carry_over(old.days)
                new.numbers.skip_to(old.numbers.last())


def zone_of(backup: DataFolder) -> str | None:
    with Database(backup.database) as db:
        zone: str | None = db.value("SELECT timezone FROM capsule")
    return zone


def keep_a_copy(folder: DataFolder, now: datetime) -> Path:
    """Copy the database aside, as a file that can be restored."""
    return _keep(folder, [folder.database], snapshot, now) / folder.database.name


def _keep(
    folder: DataFolder, files: list[Path], copy: Callable[[Path, Path], object], now: datetime
) -> Path:
    """Copy `files` into a new folder, which appears only once it holds them all."""
    with scratch(folder.path) as kept:
        for path in files:
            with replacing(kept / path.name) as draft:
                copy(path, draft)
        kept = kept.rename(folder.path / f"replaced-{now:%Y%m%d-%H%M%S}-{secrets.token_hex(4)}")
    sync(folder.path)
    return kept
