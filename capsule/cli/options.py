"""Options that several commands share. Each also reads FARKLE_ and its name."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import available_timezones

import click

from capsule.server.keys import KeyPair
from capsule.server.url import canonical_host
from capsule.store.folder import DataFolder
from capsule.store.store import Store

_Command = TypeVar("_Command", bound=Callable[..., Any])

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def option(flag: str, *names: str, **settings: Any) -> Callable[[_Command], _Command]:
    variable = "FARKLE_" + flag.removeprefix("--").upper().replace("-", "_")
    return click.option(
        flag, *names, envvar=variable, show_envvar=True, show_default=True, **settings
    )


def checked(parse: Callable[[str], object]) -> Callable[[click.Context, click.Parameter, Any], Any]:
    return lambda _context, _parameter, text: None if text is None else parse(text.strip())


def parse_hostname(text: str) -> str:
    try:
        return canonical_host(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a bare hostname such as example.org.") from None


def parse_timezone(text: str) -> str:
    zones = {zone.lower(): zone for zone in available_timezones()}
    try:
        return zones[text.lower().replace(" ", "_")]
    except KeyError:
        raise click.BadParameter(f"{text!r} is not a time zone such as Europe/Paris.") from None


def parse_base_path(text: str) -> str:
    path = f"/{text.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[A-Za-z0-9~_-][A-Za-z0-9~_.-]*)*", path):
        raise click.BadParameter(f"{text!r} is not a plain path such as /farkle.")
    return path


data_dir = option(
    "--data-dir",
    "folder",
    default="data",
    metavar="DIR",
    callback=checked(lambda text: DataFolder(Path(text).expanduser())),
    help="Folder for the database and the server key.",
)
certfile = option("--certfile", type=FILE, help="Your own PEM certificate.")
keyfile = option("--keyfile", type=FILE, help="Its PEM key, unless in the same file.")
host = option("--host", default="localhost", help="Address to listen on; :: for all.")
hostname = option(
    "--hostname", default="localhost", callback=checked(parse_hostname), help="The name in URLs."
)


def port(default: int) -> Callable[[_Command], _Command]:
    return option(
        "--port", default=default, type=click.IntRange(0, 65535), help="Port to listen on."
    )


def key_pair(folder: DataFolder, certfile: Path | None, keyfile: Path | None) -> KeyPair:
    if certfile:
        return KeyPair(certfile, keyfile or certfile)
    if keyfile:
        raise click.ClickException("--keyfile needs --certfile.")
    return KeyPair.of(folder)


def require_database(folder: DataFolder) -> None:
    """A mistyped folder must not quietly become a new, empty capsule."""
    if not folder.database.exists():
        raise click.ClickException(
            f"There is no database in {folder.path}. Check --data-dir or FARKLE_DATA_DIR."
        )


@contextmanager
def existing_store(folder: DataFolder) -> Iterator[Store]:
    require_database(folder)
    with folder.in_use(), closing(Store(folder.database, may_be_new=False)) as store:
        yield store
