"""Options that several commands share. Each also reads FARKLE_ and its name."""

import re
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import click

from capsule.app import spelling
from capsule.rules.days import DAY
from capsule.store.files.folder import DataFolder
from capsule.store.upkeep.certificate import KeyPair

_Command = TypeVar("_Command", bound=Callable[..., Any])


class HomePath(click.Path):
    """A path in which ~ is the home folder. No shell expands one that comes from a setting."""

    def __init__(self, **demands: Any) -> None:
        super().__init__(path_type=Path, **demands)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "-":
            self.fail("- cannot stand for a pipe here. Name a file.", param, ctx)
        if str(value).endswith("/") and not self.dir_okay:
            self.fail(f"{value} is a folder. Name a file in it.", param, ctx)
        try:
            path = spelling.path(value)
            path.exists()  # This raises in a folder that cannot be entered. Click would not say so.
        except ValueError as error:
            self.fail(str(error), param, ctx)
        return super().convert(path, param, ctx)


FILE = HomePath(exists=True, dir_okay=False)


def option(flag: str, *names: str, **settings: Any) -> Callable[[_Command], _Command]:
    variable = "FARKLE_" + flag.removeprefix("--").upper().replace("-", "_")
    return click.option(
        flag, *names, envvar=variable, show_envvar=True, show_default=True, **settings
    )


def checked(parse: Callable[[str], object]) -> Callable[[click.Context, click.Parameter, Any], Any]:
    def callback(_context: click.Context, _parameter: click.Parameter, text: str | None) -> object:
        try:
            return None if text is None else parse(text.strip())
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return callback


data_dir = option(
    "--data-dir",
    "folder",
    default="data",
    metavar="DIR",
    callback=checked(lambda text: DataFolder(spelling.path(text))),
    help="Folder for the database and the server key.",
)
certfile = option("--certfile", type=FILE, help="Your own PEM certificate.")
keyfile = option("--keyfile", type=FILE, help="Its PEM key, unless in the same file.")
# A lost key must not stop a backup, and a restore may be what brings it back.
_ANY_PATH: dict[str, Any] = {"metavar": "FILE", "callback": checked(spelling.path)}
any_certfile = option("--certfile", help="The certificate that you serve.", **_ANY_PATH)
any_keyfile = option("--keyfile", help="Its key, unless in the same file.", **_ANY_PATH)
host = option("--host", default="localhost", help="Address to listen on; :: for all.")
hostname = option(
    "--hostname", default="localhost", callback=checked(spelling.hostname), help="The name in URLs."
)
timezone = option(
    "--timezone",
    callback=checked(spelling.timezone),
    help="Where midnight turns the day. If not given, it stays as it was, or is UTC.",
)


def port(default: int) -> Callable[[_Command], _Command]:
    return option(
        "--port", default=default, type=click.IntRange(0, 65535), help="Port to listen on."
    )


def named_keys(certfile: Path | None, keyfile: Path | None) -> KeyPair | None:
    if keyfile and not certfile:
        raise click.ClickException("--keyfile needs --certfile.")
    return KeyPair(certfile, keyfile or certfile) if certfile else None


def day(text: str, today: date) -> date:
    try:
        text = text.strip().lower()
        day = {"today": today, "yesterday": today - DAY}.get(text) or date.fromisoformat(
            "-".join(part.zfill(2) for part in re.split("[-/.]", text))
        )
    except ValueError:
        raise click.ClickException(f"{text!r} is not a day such as {today}.") from None
    if day > today:
        raise click.ClickException(f"{day} has not begun.")
    return day
