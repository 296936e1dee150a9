"""Keeping the server's key from changing: `farkle renew`, and `forget-key` if it must."""

import errno
import os
from pathlib import Path

import click

from capsule.app import spelling
from capsule.cli import options
from capsule.clock import Clock
from capsule.store import key_memory
from capsule.store.files.folder import DataFolder
from capsule.store.files.listening import Listening
from capsule.store.upkeep.certificate import KeyPair
from capsule.store.upkeep.opening import existing_store
from capsule.store.upkeep.server_key import ServerKey, server_key

_LOST = {
    "missing": "is missing",
    "damaged": "is damaged or unreadable",
    "another": "is not the key that this capsule has had",
}


def key_in_use(folder: DataFolder, named: KeyPair | None) -> ServerKey:
    """For a command that has no option for a socket, though the settings may name one."""
    has_socket = os.environ.get("FARKLE_SCGI") or os.environ.get("FARKLE_FASTCGI")
    return server_key(folder, named, is_behind=True if has_socket else None)


def complaint(key: ServerKey) -> str | None:
    """Why no server would start with this key, and what to do about it."""
    files = key.files
    if key.state == "unusable":
        return files.fault()
    if key.state == "bad_certificate":
        return f"{files.certificate} is damaged, or is another key's. Delete it and restart."
    if key.state not in _LOST:
        return None
    last_time = f" (it was last {key.last_named.certificate})" if key.last_named else ""
    return (
        f"{files.key} {_LOST[key.state]}, and browsers block a capsule whose key changes. "
        f"Give your usual --certfile{last_time}, or copy server.key and server.crt out of a "
        f"backup into {files.key.parent}. To accept a new key instead, run `farkle forget-key`."
    )


@click.command()
@options.data_dir
def forget_key(folder: DataFolder) -> None:
    """Let the next start use a new server key, which browsers will warn about."""
    with existing_store(folder) as store:
        key_memory.remember(store.db, key_memory.FORGOTTEN)
    if server_key(folder).is_named and not Listening.announced(folder):
        folder.listening.unlink()  # Other commands would go on looking for the key that it names.
    if server_key(folder, is_behind=False).is_lost:
        for file in filter(os.path.lexists, (folder.key, folder.certificate)):
            click.echo(f"Set {file} aside as {file.rename(f'{file}.unusable')}.")
    click.echo(f"The next start accepts the key in {folder.key}, and makes one if there is none.")


@click.command()
@options.data_dir
@options.option("--hostname", callback=options.checked(spelling.hostname), help="A name to add.")
@options.certfile
@options.keyfile
@click.pass_obj
def renew(
    clock: Clock,
    folder: DataFolder,
    hostname: str | None,
    certfile: Path | None,
    keyfile: Path | None,
) -> None:
    """Renew the server certificate with the same key."""
    key = key_in_use(folder, options.named_keys(certfile, keyfile))
    if not key.is_named and (problem := complaint(key)):
        raise click.ClickException(problem)
    keys = key.files
    try:
        keys.renew(hostname, clock())
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        raise click.ClickException(
            f"Cannot renew in {keys.certificate.resolve().parent}: {error.strerror}. Run this as "
            "the user who owns that folder, or copy the certificate and key into the data folder "
            "and point --certfile and --keyfile there."
        ) from None
    click.echo(
        f"{keys.certificate} is good for {', '.join(keys.names())} until "
        f"{keys.expires():%Y-%m-%d}. Restart the server to use it."
    )
