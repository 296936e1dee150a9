"""Files that are still being written. They may hold secrets, so none is left behind."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from capsule.store.files.locks import held, is_held, opened

_PREFIX = ".farkle-unfinished-"


def sync(path: Path) -> None:
    with opened(path) as descriptor:
        os.fsync(descriptor)


def sweep(parent: Path) -> None:
    """Remove the scratch folders of processes that were killed, which are no longer locked."""
    # An empty folder is passed over, since its maker may be just about to lock it.
    for folder in {file.parent for file in parent.glob(f"{_PREFIX}*/*")}:
        with suppress(OSError):
            if not is_held(folder):
                shutil.rmtree(folder)


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    """A private folder beside the real files, as the system's temp folder may be small."""
    sweep(parent)
    try:
        temporary = tempfile.TemporaryDirectory(dir=parent, prefix=_PREFIX)
    except OSError as error:
        error.filename = str(parent)
        raise
    with temporary as name, held(Path(name)):
        yield Path(name)


@contextmanager
def replacing(path: Path, overwrite: bool = True) -> Iterator[Path]:
    """Yield a private file that becomes `path`, whole and on disk, if nothing goes wrong."""
    path = Path(os.path.realpath(path))  # a link stays, and what it leads to is replaced
    with scratch(path.parent) as folder:
        draft = folder / path.name
        draft.touch(mode=0o600)
        yield draft
        sync(draft)
        if os.geteuid() == 0:
            # What root writes for a service must stay readable to that service.
            owner = (path if path.exists() else path.parent).stat()
            os.chown(draft, owner.st_uid, owner.st_gid)
        if overwrite:
            draft.replace(path)
        else:
            path.hardlink_to(draft)
        sync(path.parent)
