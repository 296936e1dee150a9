"""Settings from a file and from the environment. Each is read as meant, or refused."""

import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from io import StringIO
from pathlib import Path

import click
from dotenv.parser import parse_stream

from capsule.store.files.texts import read_text


def load(path: Path | None, command: click.Command) -> None:
    """The file is data: nothing in it is run or expanded."""
    lines = [line.strip() for line in read_text(path).split("\n")] if path else []
    from_file = dict(_setting(path, line) for line in lines if line and line[0] not in "#;")
    known = set(_variables(command))
    for name in [*from_file, *(name for name in os.environ if name.upper().startswith("FARKLE_"))]:
        if name not in known:
            meant = f"FARKLE_{name.upper().removeprefix('FARKLE_')}"
            guess = [f" Did you mean {each}?" for each in get_close_matches(meant, known, 1, 0.85)]
            raise click.ClickException(f"{name} is not a setting.{''.join(guess)}")
    os.environ.update(from_file)


def _setting(path: Path | None, line: str) -> tuple[str, str]:
    name, value, *_ = next(parse_stream(StringIO(line)))
    if not name or value is None:
        raise click.ClickException(f"{path}: {line!r} is not NAME=value, with any quotes closed.")
    # A title may hold any words, so there even a # that stands alone may be part of the value.
    doubtful = r"\s#" if name in ("FARKLE_TITLE", "FARKLE_CONTACT") else r"\s(#\S|;)"
    written = line.partition("=")[2]
    if not written.lstrip().startswith(("'", '"')) and re.search(doubtful, written):
        raise click.ClickException(f"{path}: it is unclear where {line!r} ends. Quote the value.")
    return name, value


def _variables(command: click.Command) -> Iterator[str]:
    for parameter in command.params:
        names = parameter.envvar or ()
        yield from [names] if isinstance(names, str) else names
    for child in getattr(command, "commands", {}).values():
        yield from _variables(child)
