"""Notices a database file being removed or replaced, which SQLite itself carries on through."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from capsule.store.faults import StorageFault
from capsule.store.files.folder import DataFolder


class Watch:
    def __init__(self, path: Path, master_secret: bytes) -> None:
        self._swap_note = DataFolder(path.absolute().parent).swap_note
        self._path = path.resolve()
        self._wal = Path(f"{self._path}-wal")
        self._master_secret = master_secret
        self._inodes, self._modified = self._look()
        self._changes = 0
        # A new database is all in its log so far, and so has nothing to read yet.
        with suppress(StorageFault):
            self._changes = self._read()[1]

    def check(self) -> None:
        inodes, modified = self._look()
        swapped = inodes != self._inodes
        if not swapped and modified != self._modified:
            # Either a checkpoint wrote to the file, or someone copied another over it.
            master_secret, changes = self._read()
            swapped = master_secret != self._master_secret or changes < self._changes
            if not swapped:
                self._modified, self._changes = modified, changes
        if swapped:
            with suppress(OSError):
                self._swap_note.touch()
            raise StorageFault(f"{self._path} was replaced while in use")

    def _look(self) -> tuple[tuple[int, int], int]:
        try:
            file, log = self._path.stat(), self._wal.stat()
        except FileNotFoundError as error:
            raise StorageFault(f"{error.filename} was removed while in use") from None
        return (file.st_ino, log.st_ino), file.st_mtime_ns

    def _read(self) -> tuple[bytes, int]:
        """The secret and the count of changes in the file itself, past its log and any cache."""
        with closing(sqlite3.connect(f"{self._path.as_uri()}?immutable=1", uri=True)) as file:
            row = file.execute("SELECT master_secret, changes FROM capsule").fetchone()
        return row or (b"", 0)
