"""Keeping the server's key from changing unnoticed, and `farkle forget-key`."""

from pathlib import Path

import click

from capsule.cli import options
from capsule.server.probe import Listening
from capsule.store import key_memory
from capsule.store.upkeep.certificate import KeyPair
from capsule.store.upkeep.folder import DataFolder
from capsule.store.upkeep.opening import existing_store


def key_complaint(folder: DataFolder) -> str | None:
    """What is wrong with serving the data folder's own key, or with making one."""
    if not folder.database.exists():
        return None
    usual, last = key_memory.recall(folder.database), Listening.last(folder)
    named = KeyPair(*map(Path, last.own_keys)) if last and last.own_keys else None
    if usual is None and last and last.port:  # It was last served before keys were remembered.
        usual = (named.fingerprint() or "missing") if named else key_memory.UNKNOWN
    found = KeyPair.of(folder).fingerprint()
    if usual in (None, key_memory.FORGOTTEN, found) or (found and usual == key_memory.UNKNOWN):
        return None
    state = "is not the key that this capsule has had" if found else "is missing"
    last_time = f" (it was last {named.certificate})" if named else ""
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
    click.echo(f"The next start accepts the key in {folder.key}, and makes one if there is none.")
