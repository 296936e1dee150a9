"""The data folder: where its files are, and who is using it."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from capsule.store.faults import UnusableData, in_words
from capsule.store.files.drafts import replacing
from capsule.store.files.locks import held, is_held, opened, takes_lock
from capsule.store.files.texts import read_text

DATABASE = "farkle.db"
KEY = "server.key"
NEVER = datetime.fromtimestamp(0, UTC)


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = path / DATABASE
        self.wal = path / "farkle.db-wal"
        self.key = path / KEY
        self.certificate = path / "server.crt"
        self.pages = path / "pages"
        self.own_pages = {
            name: self.pages / f"{name}.gmi" for name in ("welcome", "notice", "footer")
        }
        self.backed_up = [self.database, self.key, self.certificate, *self.own_pages.values()]
        # This file says that the folder has held a database.
        self.marker = path / "capsule-lives-here"
        # This one stops the next start, which could apply one database's log to another.
        # A restore writes in it the name of the folder that keeps what it is replacing.
        self.swap_note = path / "database-was-replaced"
        # This one is dated when visitors were last being answered, and locked while a server runs.
        self.pulse = path / "pulse"
        # This one says where a server listens and with which key, and is locked while it does.
        self.listening = path / "listening"
        # This one names the newest backup.
        self.backup_note = path / "last-backup"
        self._traces = [self.marker, self.wal, self.swap_note]

    def own_page(self, name: str) -> str:
        """The operator's own gemtext, if they have written any."""
        try:
            return read_text(self.own_pages[name])
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise UnusableData(in_words(error)) from None

    def last_backup(self) -> tuple[datetime, Path] | tuple[None, None]:
        """When and where the newest backup was made. It may have been moved since."""
        with suppress(OSError):
            made = datetime.fromtimestamp(self.backup_note.stat().st_mtime, UTC)
            return made, Path(os.fsdecode(self.backup_note.read_bytes().removesuffix(b"\n")))
        return None, None

    def last_answered(self) -> datetime:
        """This is in 1970 if nothing says when it was."""
        with suppress(OSError):
            mark = datetime.fromtimestamp(self.pulse.stat().st_mtime, UTC)
            # A server dates the file to a whole second. Any other date is when it was copied.
            return NEVER if mark.microsecond else mark
        return NEVER

    def note_answering(self, now: datetime) -> None:
        if not self.pulse.exists():
            self.pulse.touch(mode=0o600)
        os.utime(self.pulse, (int(now.timestamp()),) * 2)

    @contextmanager
    def serving(self) -> Iterator[None]:
        with ExitStack() as stack:
            with suppress(OSError):
                if not self.pulse.exists():
                    self.note_answering(NEVER)
                stack.enter_context(held(self.pulse))
            yield

    def is_served(self) -> bool:
        return is_held(self.pulse)

    def kept_by_unfinished_restore(self) -> "DataFolder | None":
        """A restore that was cut short has copied the database there, while it was still whole."""
        with suppress(OSError, ValueError):
            name = self.swap_note.read_text()
            if name and (kept := DataFolder(self.path / name)).database.exists():
                return kept
        return None

    def has_held_a_database(self) -> bool:
        return any(trace.exists() for trace in self._traces)

    def require_database(self) -> None:
        """Neither a mistyped folder nor a lost file may quietly become a new, empty capsule."""
        if self.database.exists() and self.database.stat().st_size:
            if self.swap_note.exists():
                raise UnusableData(
                    f"{self.database} was replaced while in use, or by a restore that was cut "
                    "short, and may now be a mix of both. "
                    f"Run `farkle restore FILE`, or delete {self.swap_note} to use it anyway."
                )
            return
        state = "is empty" if self.database.exists() else "is missing"
        if traces := [str(trace) for trace in self._traces if trace.exists()]:
            raise UnusableData(
                f"{self.database} {state}, though a capsule lived here. Bring it back with "
                f"`farkle restore FILE`, or delete {' and '.join(traces)} to start afresh."
            )
        raise UnusableData(
            f"There is no database in {self.path}: {self.database.name} {state}. "
            "Check --data-dir or FARKLE_DATA_DIR."
        )

    def mark(self) -> None:
        if not self.marker.exists():
            with replacing(self.marker) as draft:
                draft.write_text("While this file exists, farkle will not start a new database.\n")

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.path).close()
        except OSError as error:
            raise UnusableData(f"Cannot write to {self.path}: {error.strerror}.") from error

    @contextmanager
    def in_use(self, alone: bool = False) -> Iterator[Callable[[], None]]:
        """Any number of processes may share the folder, but a restore needs it alone.

        So does a migration, which must first call the function that this gives.
        """
        where = self.path.absolute()

        def require_no_older_server() -> None:
            if not (takes_lock(descriptor, alone=True) and takes_lock(descriptor, alone=False)):
                raise UnusableData(
                    f"The database in {where} must be upgraded, but an older server or another "
                    "command is using it. Restart the server first."
                )

        with opened(self.path) as descriptor:
            if not takes_lock(descriptor, alone):
                user = "A running server or command" if alone else "A restore"
                raise UnusableData(f"{user} is using {where}. Stop it first.")
            yield require_no_older_server
