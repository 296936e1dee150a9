"""Files and folders that are still being written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path, overwrite: bool = True) -> Iterator[Path]:
    """Yield a private file that becomes `path`, whole and on disk, if nothing goes wrong."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        yield draft
        os.fsync(descriptor)
        if os.geteuid() == 0:
            # What root writes for a service must stay readable to that service.
            owner = (path if path.exists() else path.parent).stat()
            os.fchown(descriptor, owner.st_uid, owner.st_gid)
        if overwrite:
            draft.replace(path)
        else:
            path.hardlink_to(draft)
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
    finally:
        os.close(descriptor)
        draft.unlink(missing_ok=True)
