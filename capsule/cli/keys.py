"""Keeping the server's key from changing: `farkle renew`, and `forget-key` if it must."""

import errno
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


def key_complaint(folder: DataFolder) -> str | None:
    """What is wrong with serving the data folder's own key, or with making one."""
    own, named, last = KeyPair.of(folder), KeyPair.last_served(folder), Listening.last(folder)
    usual = key_memory.recall(folder.database) if folder.database.exists() else key_memory.FORGOTTEN
    found = own.fingerprint()
    if usual is None and last and last.port:  # It was last served before keys were remembered.
        usual = named.fingerprint() or "missing"
    state = "is damaged or unreadable" if own.key.exists() else "is missing"
    if usual in (None, key_memory.FORGOTTEN, found) or (found and usual == key_memory.UNKNOWN):
        files = [str(each) for each in (own.key, own.certificate) if each.exists()]
        if files and not found:
            return f"{own.key} {state}. Restore it, or delete {' and '.join(files)} for a new one."
        if own.certificate.exists() and own.fault():
            return f"{own.certificate} is damaged, or is another key's. Delete it and restart."
        return None
    state = "is not the key that this capsule has had" if found else state
    last_time = f" (it was last {named.certificate})" if named != own else ""
    return (
        f"{folder.key} {state}, and browsers block a capsule whose key changes. "
        f"Give your usual --certfile{last_time}, or copy server.key and server.crt out of a "
        f"backup into {folder.path}. To accept a new key instead, run `farkle forget-key`."
    )


@click.command()
@options.data_dir
def forget_key(folder: DataFolder) -> None:
    """Let the next start use a new server key, which browsers will warn about."""
    with existing_store(folder) as store:
        key_memory.remember(store.db, key_memory.FORGOTTEN)
    if not KeyPair.of(folder).fingerprint():
        for file in filter(Path.exists, (folder.key, folder.certificate)):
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
    keys = options.served_keys(folder, certfile, keyfile)
    if keys == KeyPair.of(folder) and keys.fault() and (complaint := key_complaint(folder)):
        raise click.ClickException(complaint)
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
