"""What Ctrl-C and SIGTERM do, for the rest of one command."""

import signal
from typing import Any

import click


def _handle(number: signal.Signals, handler: Any) -> None:
    before = signal.signal(number, handler)
    click.get_current_context().call_on_close(lambda: signal.signal(number, before))


def stop_tidily() -> None:
    """Have SIGTERM end the command as Ctrl-C does, which removes its unfinished files."""
    _handle(signal.SIGTERM, signal.default_int_handler)


def finish_regardless() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        _handle(number, signal.SIG_IGN)
