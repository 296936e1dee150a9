"""What can go wrong with stored data."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

# A locked, full, damaged or vanished database, met while using it.
StorageFault = sqlite3.DatabaseError

_PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_PRIMARY_CODE = 0xFF


class UnusableData(Exception):
    """A problem with the data that only the operator can mend. The message is for them."""


def kind_of_fault(error: Exception) -> Literal["busy", "damaged"] | None:
    """Gives None for an error that means a bug of ours, such as a broken constraint."""
    if type(error) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
        return None
    return (
        "busy" if getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE in _PASSING else "damaged"
    )


def advice(error: Exception) -> str:
    """One line for the operator."""
    cure = " Stop the server and run `farkle restore FILE`."
    return f"Cannot use the database: {error}.{cure if kind_of_fault(error) == 'damaged' else ''}"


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
