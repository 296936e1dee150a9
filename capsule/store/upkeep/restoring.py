"""Putting a backup in place, and keeping what it replaces."""

import filecmp
import os
import secrets
import shutil
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from capsule.store.database import Database
from capsule.store.faults import StorageFault, UnusableData, in_words
from capsule.store.store import Store
from capsule.store.upkeep import census
from capsule.store.upkeep.backups import copy_at_rest, scratch_folder, snapshot, unpacked
from capsule.store.upkeep.carrying import CarryOver
from capsule.store.upkeep.certificate import KeyPair
from capsule.store.upkeep.drafts import replacing, scratch, sync
from capsule.store.upkeep.folder import DataFolder

_KEPT = "replaced-"


class Restored(NamedTuple):
    games: int
    last_day: str | None
    timezone: str | None
    has_key: bool
    kept: Path | None  # the folder that holds what was replaced
    carried: bool  # False if what was replaced could not be read


def restore(
    file: Path, folder: DataFolder, now: datetime, before_renames: Callable[[], None]
) -> Restored:
    """Check and copy everything first, so that only renames are left once the folder changes."""
    journals = [Path(f"{folder.database.resolve()}-{suffix}") for suffix in ("wal", "shm")]
    with ExitStack() as drafts:
        try:
            with unpacked(file, folder.path) as contents:
                backup = contents.folder
                if has_key := backup.key.exists():
                    KeyPair.of(backup).check()
                carried = _carry_over(folder, backup, now)
                with Database(backup.database) as db:
                    games, last_day = census.games(db)
                    timezone = db.value("SELECT timezone FROM capsule")
                files = _destinations(backup, folder)
                for source, destination in files.items():
                    draft = drafts.enter_context(replacing(destination))
                    sync(shutil.copyfile(source, draft))
            replaced = [path for path in (*files.values(), *journals) if path.exists()]
            # Copied, not moved: a restore cut short must not leave a folder that looks new.
            kept = _keep(folder, replaced, shutil.copyfile, now) if replaced else None
            before_renames()
            folder.mark()
            # If the power fails among the renames, this keeps the server from starting.
            folder.swap_note.touch()
        except OSError as error:
            raise UnusableData(f"Nothing was restored. {in_words(error)}") from error
        for journal in journals:
            journal.unlink(missing_ok=True)
    folder.swap_note.unlink()
    # It is unknown when this copy was last served, so every Xarkle clock starts afresh.
    folder.pulse.unlink(missing_ok=True)
    if has_key:
        folder.listening.unlink(missing_ok=True)  # which names the key that this one replaces
    return Restored(games, last_day, timezone, has_key, kept, carried)


def _destinations(backup: DataFolder, folder: DataFolder) -> dict[Path, Path]:
    """Where each file of the backup goes, with the folder for pages made if they need it."""
    pairs = zip(backup.backed_up, folder.backed_up, strict=True)
    files = {
        source: destination
        for source, destination in pairs
        if source.exists() and not _is_link_to_same(destination, source)
    }
    if backup.pages in (source.parent for source in files) and not folder.pages.exists():
        folder.pages.mkdir()
        if os.geteuid() == 0:
            shutil.chown(folder.pages, folder.path.stat().st_uid, folder.path.stat().st_gid)
    return files


def _is_link_to_same(link: Path, file: Path) -> bool:
    """Such a link may lead to a key that we cannot write, and need not."""
    return link.is_symlink() and link.exists() and filecmp.cmp(link, file, shallow=False)


def _carry_over(folder: DataFolder, backup: DataFolder, now: datetime) -> bool:
    """Gives False if there is a database to replace, but it cannot all be read."""

    def carry(replaced: DataFolder, part: Callable[[CarryOver], bool]) -> bool:
        if not replaced.database.exists():
            return True
        with suppress(StorageFault, UnusableData), scratch_folder(backup.path) as copy:
            copy_at_rest(replaced.database, copy)
            with (
                closing(Store(copy.database, False)) as old,
                closing(Store(backup.database)) as new,
            ):
                is_another = old.db.master_secret != new.db.master_secret
                return is_another or part(CarryOver(old, new, int(now.timestamp())))
        return False

    has_calendar = carry(folder, CarryOver.calendar)
    # The last restore may have been of the wrong backup, which lacked some of this one's players.
    for earlier in sorted(folder.path.glob(f"{_KEPT}*")):
        carry(DataFolder(earlier), CarryOver.players)
    return carry(folder, CarryOver.players) and has_calendar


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
        kept = kept.rename(folder.path / f"{_KEPT}{now:%Y%m%d-%H%M%S}-{secrets.token_hex(4)}")
    sync(folder.path)
    return kept
