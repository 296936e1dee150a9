"""Files that are still being written. They may hold secrets, so none is left behind."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from capsule.store.files.locks import held, opened, takes_lock

_PREFIX = ".farkle-unfinished-"
# What fsync() answers where there is no such thing, as on some network shares.
_CANNOT_SYNC = (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """The system does not say which file a failed write was for."""
    try:
        yield
    except OSError as error:
        if error.errno and not error.filename:
            error.filename = str(path)
        raise


def sync(file: Path) -> None:
    try:
        with opened(file) as descriptor:
            os.fsync(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC:
            raise


def sync_names(folder: Path) -> None:
    """Make a rename durable if the drive can. It has happened, so it is too late to fail."""
    with suppress(OSError):
        sync(folder)


def sweep(parent: Path) -> None:
    """Remove the scratch folders of processes that were killed, which are no longer locked."""
    # An empty folder is passed over, since its maker may be just about to lock it.
    for folder in {file.parent for file in parent.glob(f"{_PREFIX}*/*")}:
        with suppress(OSError), opened(folder) as descriptor:
            if takes_lock(descriptor, alone=True):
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
    with temporary as name, _naming(Path(name)), ExitStack() as stack:
        with suppress(OSError):  # Where nothing can be locked, nothing is swept either.
            stack.enter_context(held(Path(name)))
        yield Path(name)


@contextmanager
def replacing(path: Path, overwrite: bool = True) -> Iterator[Path]:
    """Yield a private file that becomes `path`, whole and on disk, if nothing goes wrong."""
    path = Path(os.path.realpath(path))  # a link stays, and what it leads to is replaced
    with scratch(path.parent) as folder, _naming(path):
        draft = folder / path.name
        draft.touch(mode=0o600)
        yield draft
        sync(draft)
        if os.geteuid() == 0:
            # What root writes for a service must stay readable to that service.
            owner = (path if path.exists() else path.parent).stat()
            with suppress(OSError):  # Some drives have no owners.
                os.chown(draft, owner.st_uid, owner.st_gid)
        if overwrite:
            draft.replace(path)
        else:
            path.hardlink_to(draft)
        sync_names(path.parent)
