"""`farkle backup`, `restore`, `check` and `renew`."""

import os
import sys
from pathlib import Path

import click

from capsule.cli import options
from capsule.pages.capsule import Clock
from capsule.server.keys import KeyPair
from capsule.store import audit, backups
from capsule.store.folder import DataFolder


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@options.data_dir
@options.certfile
@options.keyfile
def backup(file: Path, folder: DataFolder, certfile: Path | None, keyfile: Path | None) -> None:
    """Save the database and server key to FILE (a .tar.gz)."""
    keys = options.key_pair(folder, certfile, keyfile)
    if not os.access(file.parent, os.W_OK):
        raise click.ClickException(
            f"The folder {file.absolute().parent} is missing or not writable."
        )
    options.require_database(folder)
    # Not opened as a store, which would migrate it: this may be the copy to roll back to.
    with folder.in_use():
        if not keys.key.exists():
            raise click.ClickException(
                f"There is no {keys.key}. Give the --certfile and --keyfile that the server uses."
            )
        keys.check()
        backups.back_up(folder.database, keys.certificate, keys.key, file)
    click.echo(f"Wrote and verified {file}. It holds the server key and dice: keep it private.")


@click.command()
@click.argument("file", type=options.FILE)
@options.data_dir
@click.pass_obj
def restore(clock: Clock, file: Path, folder: DataFolder) -> None:
    """Put back a backup, keeping what it replaces."""
    folder.create()
    with folder.in_use(alone=True), backups.unpacked(file, folder.path) as unpacked:
        has_key = unpacked.key.exists()
        if has_key:
            KeyPair.of(unpacked).check()
        kept = backups.put_back(unpacked, folder, clock())
    click.echo(f"Restored the database{' and server key' if has_key else ''} to {folder.path}.")
    if kept:
        click.echo(f"What was there before is in {kept}.")


@click.command()
@options.data_dir
def check(folder: DataFolder) -> None:
    """Check the database, and replay every game from its dice."""
    with options.existing_store(folder) as store, store.reading():
        problems = audit.damage(store.db)
        games = audit.game_count(store)
        if not problems:
            with click.progressbar(
                audit.replay_games(store), games, "Replaying games", file=sys.stderr
            ) as replays:
                problems = [problem for problem in replays if problem]
            problems += audit.stale_boards(store)
    for problem in problems:
        click.echo(problem)
    if problems:
        raise click.ClickException(f"{folder.database} has problems: {len(problems):,} found.")
    click.echo(f"The database is sound, and every game ({games:,}) replays to its score.")


@click.command()
@options.data_dir
@options.option(
    "--hostname", callback=options.checked(options.parse_hostname), help="A name to add."
)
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
    keys = options.key_pair(folder, certfile, keyfile)
    keys.renew(hostname, clock())
    click.echo(
        f"{keys.certificate} is good for {', '.join(keys.names())} until "
        f"{keys.expires():%Y-%m-%d}. Restart the server to use it."
    )
