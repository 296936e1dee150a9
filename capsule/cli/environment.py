"""Settings from a file and from the environment."""

import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

import click
from dotenv.parser import Binding, parse_stream


def load(path: Path) -> list[Binding]:
    """Gives the lines that set something. The file is data: nothing in it is run or expanded."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            bindings = list(parse_stream(file))
    except UnicodeError:
        raise click.ClickException(f"{path} is not UTF-8 text. Save it as that.") from None
    for binding in bindings:
        text = binding.original.string.strip()
        if text.startswith(("#", ";")) or not text:  # systemd's comments, both kinds
            continue
        if not binding.key or binding.value is None or "\n" in text or "\0" in text:
            line = text.splitlines()[0]
            raise click.ClickException(
                f"{path}: {line!r} is not NAME=value, with any quotes closed."
            )
        os.environ[binding.key] = binding.value
    return [binding for binding in bindings if binding.key]


def unknown_names(command: click.Command, from_file: list[Binding]) -> Iterator[str]:
    """A warning for each FARKLE_ variable that no option reads, and each that lacks the prefix."""
    known, in_file = set(_variables(command)), [binding.key for binding in from_file]
    for name in sorted(os.environ.keys() - known):
        meant = f"FARKLE_{name.upper().removeprefix('FARKLE_')}"
        if meant == name.upper() or (name in in_file and meant in known):
            (nearest,) = get_close_matches(meant, known, n=1, cutoff=0)
            yield f"Warning: {name} is not a setting, and is ignored. Did you mean {nearest}?"


def cut_short(from_file: list[Binding]) -> Iterator[str]:
    """A warning for each value that a # has ended, where a comment may not have been meant."""
    for key, value, original, _ in from_file:
        rest = original.string.partition("=")[2].strip()
        comment = r"\s#" if key in ("FARKLE_TITLE", "FARKLE_CONTACT") else r"\s#\S"
        if not rest.startswith(("'", '"')) and re.search(comment, rest):
            yield (
                f"Warning: {key} is read as {value!r}, since the # starts a comment. "
                "To keep the rest, put the whole value in quotes."
            )


def _variables(command: click.Command) -> Iterator[str]:
    for parameter in command.params:
        yield from (
            [parameter.envvar] if isinstance(parameter.envvar, str) else parameter.envvar or ()
        )
    for child in getattr(command, "commands", {}).values():
        yield from _variables(child)
