"""Opening a data folder's store, for a server or a command."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path

from capsule.store.database import as_it_is, refuse_strangers
from capsule.store.faults import UnusableData, in_words
from capsule.store.files.drafts import replacing, sweep
from capsule.store.files.folder import DataFolder
from capsule.store.migrations import migrations
from capsule.store.store import Store
from capsule.store.upkeep.backups import pack
from capsule.store.upkeep.server_key import server_key

# An upgrade saves a copy and may rewrite the database, in all up to so many times its size.
_ROOM_TO_UPGRADE = 3


def require_fit_to_serve(folder: DataFolder) -> None:
    """Check all that a server demands of its data folder, and change nothing."""
    nearest = next(each for each in (folder.path, *folder.path.parents) if os.path.lexists(each))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise UnusableData(f"Cannot write to {nearest}, which the data folder needs.")
    if os.path.lexists(folder.pages) and not folder.pages.is_dir():
        raise UnusableData(f"{folder.pages} is not a folder, or a link to one. Mend or delete it.")
    if folder.has_held_a_database():
        folder.require_database()
    if folder.database.exists():
        with as_it_is(folder.database) as db:
            refuse_strangers(db, folder.database, may_be_new=not folder.marker.exists())
            if migrations.pending(db):
                _require_room_to_upgrade(folder)
        return
    # A slip between a capsule's folder and its `data` folder must not start a second one.
    for other in (folder.path.resolve().parent, folder.path / "data"):
        if os.access(DataFolder(other).database, os.F_OK):
            raise UnusableData(
                f"{folder.path} holds no capsule, but {other} does. Give that as "
                "--data-dir (FARKLE_DATA_DIR), or choose a separate folder for a new one."
            )


def _require_room_to_upgrade(folder: DataFolder) -> None:
    needed = _ROOM_TO_UPGRADE * folder.database.stat().st_size
    if shutil.disk_usage(folder.path).free < needed:
        raise UnusableData(f"The upgrade needs {needed / 1e6:,.1f} MB free in {folder.path}.")


@contextmanager
def store_to_serve(folder: DataFolder, say: Callable[[str], None]) -> Iterator[Store]:
    require_fit_to_serve(folder)
    folder.create()
    sweep(folder.path)
    # Made now, it belongs to the service's user, who must be able to restore into it.
    folder.pages.mkdir(mode=0o700, exist_ok=True)
    with _opened(folder, say, may_be_new=True) as store:
        folder.mark()
        yield store


@contextmanager
def existing_store(folder: DataFolder) -> Iterator[Store]:
    folder.require_database()
    with _opened(folder, partial(print, file=sys.stderr), may_be_new=False) as store:
        yield store


@contextmanager
def _opened(folder: DataFolder, say: Callable[[str], None], may_be_new: bool) -> Iterator[Store]:
    def before_upgrade() -> None:
        require_no_older_server()
        _require_room_to_upgrade(folder)
        backup = _save_as_it_was(folder)
        say(f"Upgrading the database. A backup of it as it was is in {backup}.")

    with (
        folder.in_use() as require_no_older_server,
        closing(Store(folder.database, may_be_new, before_upgrade)) as store,
    ):
        yield store


def _save_as_it_was(folder: DataFolder) -> Path:
    """An earlier version refuses an upgraded database, so keep one that it can open.

    The name has no time in it, or a service that fails and restarts would fill the disk.
    """
    file = folder.path / f"farkle-before-upgrade-to-{version('farkle-capsule')}.tar.gz"
    try:
        with replacing(file) as draft:
            pack(folder, server_key(folder).to_save, draft, None)
    except OSError as error:
        raise UnusableData(
            f"The database was not upgraded, as no copy could be saved first. {in_words(error)}"
        ) from error
    return file
