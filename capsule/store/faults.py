"""What can go wrong with stored data."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

# A locked, full, damaged or vanished database, met while using it.
StorageFault = sqlite3.DatabaseError

_LOCKED = "Close the other program that is writing to it."
_FULL = "See whether the disk is full or failing."
_READ_ONLY = "The capsule's user must be able to write to the data folder and every file in it."
# Each of these leaves the data whole, and has a cure other than a restore.
_CURES = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
}
_PRIMARY_CODE = 0xFF


class UnusableData(Exception):
    """A problem with the data that only the operator can mend. The message is for them."""


def kind_of_fault(error: Exception) -> Literal["busy", "damaged"] | None:
    """Gives None for an error that means a bug of ours, such as a broken constraint."""
    if type(error) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
        return None
    return "busy" if _code(error) in _CURES else "damaged"


def is_read_only(error: Exception) -> bool:
    return _code(error) == sqlite3.SQLITE_READONLY


def advice(error: Exception) -> str:
    """One line for the operator."""
    restore = "Stop the server and run `farkle restore FILE`." if kind_of_fault(error) else ""
    return f"Cannot use the database: {error}. {_CURES.get(_code(error), restore)}".strip()


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE


def in_words(error: OSError) -> str:
    file = error.filename2 or error.filename  # of a copy, it is the destination that fails
    where = f"{file}: " if file else ""
    return f"{where}{error.strerror or error}."


@contextmanager
def reading_values() -> Iterator[None]:
    """Report a stored value that cannot be read as damage, for commands that look for it."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise StorageFault(f"it holds a value that makes no sense ({error!r})") from error
