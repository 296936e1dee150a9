"""Settings from a file and from the environment."""

import os
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

import click
from dotenv import load_dotenv


def load(path: Path) -> None:
    """The file is data: nothing in it is run or expanded."""
    try:
        load_dotenv(path, override=True, interpolate=False, encoding="utf-8-sig")
    except ValueError:
        raise click.ClickException(f"{path} is not UTF-8 text. Save it as that.") from None


def unknown_names(command: click.Command) -> Iterator[str]:
    """A warning for each FARKLE_ variable that no option reads."""
    known = set(_variables(command))
    for name in sorted(os.environ.keys() - known):
        if name.upper().startswith("FARKLE_"):
            (nearest,) = get_close_matches(name.upper(), known, n=1, cutoff=0)
            yield f"Warning: {name} is not a setting, and is ignored. Did you mean {nearest}?"


def _variables(command: click.Command) -> Iterator[str]:
    for parameter in command.params:
        yield from (
            [parameter.envvar] if isinstance(parameter.envvar, str) else parameter.envvar or ()
        )
    for child in getattr(command, "commands", {}).values():
        yield from _variables(child)
