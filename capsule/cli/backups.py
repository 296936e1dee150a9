"""`farkle backup`, `prune` and `restore`."""

import os
from pathlib import Path

import click

from capsule.cli import options, signals
from capsule.clock import Clock
from capsule.store.upkeep import backups, pruning, restoring
from capsule.store.upkeep.folder import DataFolder


@click.command()
@click.argument("file", type=options.HomePath(dir_okay=False))
@options.data_dir
@options.certfile
@options.keyfile
@click.pass_obj
def backup(
    clock: Clock, file: Path, folder: DataFolder, certfile: Path | None, keyfile: Path | None
) -> None:
    """Save the database, server key and own pages to FILE (a .tar.gz)."""
    keys = options.served_keys(folder, certfile, keyfile)
    _require_plain(file)
    if not os.access(parent := file.resolve().parent, os.W_OK):
        raise click.ClickException(f"The folder {parent} is missing or not writable.")
    folder.require_database()
    # Opening the database as a store would migrate it, and this may be the copy to go back to.
    with folder.in_use():
        has_key = keys.key.exists()
        if has_key:
            keys.check()
        saved, left_out = backups.back_up(
            folder, keys if has_key else None, file.resolve(), clock()
        )
    key = f" and the key {keys.key.absolute()}" if has_key else ""
    click.echo(
        f"Wrote and verified {file}, a backup of {folder.path.absolute()}.\n"
        f"{_holds(saved.games, saved.last_day)}\n"
        f"Keep it private, as it has the secret behind the dice{key}."
    )
    if not has_key:
        click.echo(f"It holds no key, as there is no {keys.key}. To add yours, give --certfile.")
    for reason in left_out:
        click.echo(f"A page of yours is not in the backup. {reason}", err=True)


def _require_plain(file: Path) -> None:
    if file.exists() and not file.is_file():
        raise click.ClickException(f"{file} is a pipe or a device. Name a file.")


def _holds(games: int, last_day: str | None) -> str:
    if not games:
        return "It holds no games."
    return f"It holds {games:,} game{'' if games == 1 else 's'}, up to {last_day}."


@click.command()
@click.argument("folder", type=options.HomePath(exists=True, file_okay=False))
@click.option(
    "--keep-backup-days",
    "days",
    envvar=["FARKLE_KEEP_BACKUP_DAYS", "KEEP_BACKUP_DAYS"],
    default=14,
    show_default=True,
    type=click.IntRange(0, 36500),
    help="How many days of backups to keep.",
)
@click.pass_obj
def prune(clock: Clock, folder: Path, days: int) -> None:
    """Delete the old daily and before-upgrade backups in FOLDER."""
    for path, reason in pruning.prune(folder, days, clock()):
        click.echo(f"Left {path}: {reason}." if reason else f"Deleted {path}.")


@click.command()
@click.argument("file", type=options.FILE)
@options.data_dir
@options.timezone
@click.pass_obj
def restore(clock: Clock, file: Path, folder: DataFolder, timezone: str | None) -> None:
    """Put back a backup, keeping what it replaces."""
    _require_plain(file)
    folder.create()
    with folder.in_use(alone=True):
        games, last_day, zone, has_key, kept, carried = restoring.restore(
            file, folder, clock(), signals.finish_regardless
        )
    click.echo(f"Restored the database{' and server key' if has_key else ''} to {folder.path}.")
    click.echo(_holds(games, last_day))
    if kept:
        click.echo(f"What was there before is in {kept}.")
    if not carried:
        click.echo(
            "It could not all be read, so ban again anyone whom you banned after the backup."
        )
    if zone and timezone and zone != timezone:
        click.echo(f"Its time zone is {zone}, which your settings will change to {timezone}.")
