"""Locks that show a file or folder to be in use, and that end with their process."""

import errno
import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# A lock is waited for through so many pauses, which come to five seconds.
_PAUSES, _PAUSE = 1000, 0.005


@contextmanager
def opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def takes_lock(descriptor: int, alone: bool) -> bool:
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def held(path: Path, alone: bool = False) -> Iterator[None]:
    with opened(path) as descriptor:
        for _ in range(_PAUSES):
            if takes_lock(descriptor, alone):
                yield
                return
            time.sleep(_PAUSE)
    raise TimeoutError(errno.ETIMEDOUT, "Another program has locked it", str(path))


def is_held(path: Path) -> bool:
    with suppress(OSError), opened(path) as descriptor:
        return not takes_lock(descriptor, alone=True)
    return False
