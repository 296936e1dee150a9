"""`farkle backup` and `prune`."""

import os
from pathlib import Path

import click

from capsule.cli import options
from capsule.cli.keys import complaint, key_in_use
from capsule.clock import Clock
from capsule.store.files.folder import DataFolder
from capsule.store.upkeep import backups, pruning


@click.command()
@click.argument("file", type=options.HomePath(dir_okay=False))
@options.data_dir
@options.any_certfile
@options.any_keyfile
@click.pass_obj
def backup(
    clock: Clock, file: Path, folder: DataFolder, certfile: Path | None, keyfile: Path | None
) -> None:
    """Save the database, server key and own pages to FILE (a .tar.gz)."""
    named = options.named_keys(certfile, keyfile)
    require_plain(file)
    if not os.access(parent := file.resolve().parent, os.W_OK):
        raise click.ClickException(f"The folder {parent} is missing or not writable.")
    folder.require_database()
    # Opening the database as a store would migrate it, and this may be the copy to go back to.
    with folder.in_use():
        key = key_in_use(folder, named)
        keys = key.to_save
        saved, remarks = backups.back_up(folder, keys, file.resolve(), clock())
    and_key = f" and the key {keys.key.absolute()}" if keys else ""
    click.echo(
        f"Wrote and verified {file}, a backup of {folder.path.absolute()}.\n"
        f"{holdings(saved)}\n"
        f"Keep it private, as it has the secret behind the dice{and_key}."
    )
    for remark in remarks:
        click.echo(remark, err=True)
    if key.is_lost:
        raise click.ClickException(f"The backup holds no key. {complaint(key)}")
    if not keys:
        click.echo("It holds no key, as the data folder has none. To add yours, give --certfile.")


def require_plain(file: Path) -> None:
    if file.exists() and not file.is_file():
        raise click.ClickException(f"{file} is a pipe or a device. Name a file.")


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def holdings(backup: backups.Contents) -> str:
    if not backup.games:
        return "It holds no games."
    return f"It holds {counted(backup.games, 'game')}, up to {backup.last_day}."


@click.command()
@click.argument("folder", type=options.HomePath(exists=True, file_okay=False))
@click.option(
    "--keep-backup-days",
    "days",
    envvar=["FARKLE_KEEP_BACKUP_DAYS", "KEEP_BACKUP_DAYS"],
    default=14,
    show_default=True,
    type=click.IntRange(0, 36500),
    help="How many days of backups to keep; 0 for no limit.",
)
@click.pass_obj
def prune(clock: Clock, folder: Path, days: int) -> None:
    """Delete the old daily backups in FOLDER."""
    for path, reason in pruning.prune(folder, days, clock()):
        click.echo(f"Left {path}: {reason}." if reason else f"Deleted {path}.")
