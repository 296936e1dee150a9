"""Putting a backup in place, and keeping what it replaces."""

import filecmp
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path

from capsule.store.faults import UnusableData, in_words
from capsule.store.files.drafts import replacing, scratch, sync, sync_names
from capsule.store.files.folder import DataFolder
from capsule.store.upkeep.backups import Contents, snapshot


def put_in_place(
    backup: Contents, folder: DataFolder, now: datetime, before_renames: Callable[[], None]
) -> list[Path]:
    """Copy everything first, so that only renames are left once the folder changes.

    Gives the folders that hold what was replaced. An attempt that was cut short has made one too.
    """
    journals = [Path(f"{folder.database.resolve()}-{suffix}") for suffix in ("wal", "shm")]
    earlier = folder.kept_by_unfinished_restore()
    with ExitStack() as drafts:
        with changing_nothing():
            files = _destinations(backup.folder, folder)
            for source, destination in files.items():
                sync(shutil.copyfile(source, drafts.enter_context(replacing(destination))))
            # A page that the backup lacks, or that we may not read, is moved aside.
            pages = zip(folder.own_pages.values(), backup.folder.own_pages.values(), strict=True)
            moved = [
                page
                for page, saved in ([] if backup.is_bare else pages)
                if page.exists() and not (saved.exists() and os.access(page, os.R_OK))
            ]
            # What an earlier attempt has left of the database is not worth keeping.
            skipped = [*moved, folder.database, *journals] if earlier else moved
            copied = [each for each in (*files.values(), *journals) if each not in skipped]
            # Copied, not moved: a restore cut short must not leave a folder that looks new.
            copied = list(filter(Path.exists, copied))
            kept = _keep(folder, copied, shutil.copyfile, now) if copied or moved else None
            if kept and moved:
                drafts.enter_context(scratch(folder.pages))  # which fails if they cannot be moved
            before_renames()
            folder.mark()
            # If the power fails among the renames, this keeps the server from starting.
            if not folder.swap_note.exists():
                with replacing(folder.swap_note) as note:
                    note.write_text(kept.name if kept else "")
        for journal in journals:
            journal.unlink(missing_ok=True)
        for page in moved:
            shutil.move(page, str(kept))
    folder.swap_note.unlink()
    return [each for each in (earlier and earlier.path, kept) if each]


@contextmanager
def changing_nothing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnusableData(f"Nothing was restored. {in_words(error)}") from error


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
    sync_names(folder.path)
    return kept
