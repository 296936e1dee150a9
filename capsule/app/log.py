"""Logging that can neither block the server nor leak what players sent."""

import os
import select
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from jetforce import Response

_STDOUT, _STDERR = 1, 2


def say(line: str) -> None:
    _write(_STDOUT, line)


def warn(line: str) -> None:
    _write(_STDERR, line)


def warning_once() -> Callable[[str], None]:
    """A `warn` that does not repeat itself, for a mistake that every request would meet."""
    return lru_cache(maxsize=64)(warn)


def request(address: str | None, response: Response, route: str, body_size: int) -> None:
    """Log the route and never the URL, which can hold tokens, codes and typed input."""
    stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    size = len(f"{response.status} {response.meta}\r\n".encode()) + body_size
    say(f"{stamp}{f' {address}' if address else ''} {response.status} {route} {size}")


def bug(error: BaseException) -> None:
    """Log where an error happened, but not its text, which may quote a token or input."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    warn(f"Traceback (most recent call last):\n{frames}{type(error).__name__}")


def _write(descriptor: int, line: str) -> None:
    """Write a line at once, or drop it if nobody is reading: waiting would stop the game."""
    with suppress(OSError):
        if select.select([], [descriptor], [], 0)[1]:
            os.write(descriptor, f"{line}\n".encode(errors="replace")[-select.PIPE_BUF :])
