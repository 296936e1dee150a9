"""Logging that can neither block the server nor leak what players sent."""

import os
import select
import traceback
from contextlib import suppress

STDOUT, STDERR = 1, 2


def write(descriptor: int, line: str) -> None:
    """Unbuffered. A line is dropped if nobody is reading: the game matters more."""
    with suppress(OSError):
        if select.select([], [descriptor], [], 0)[1]:
            os.write(descriptor, f"{line}\n".encode(errors="replace")[-select.PIPE_BUF :])


def describe_bug(error: BaseException) -> str:
    """Where it happened, without the exception's text, which may quote a token or input."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{type(error).__name__}"
