"""`farkle check`, `rewind` and `renew`."""

import errno
import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import click

from capsule.app import spelling
from capsule.app.timekeeper import calendar_complaint
from capsule.cli import options
from capsule.clock import Clock
from capsule.rules.days import EARLIEST
from capsule.store import faults
from capsule.store.daily import rewinding
from capsule.store.upkeep import audit, restoring
from capsule.store.upkeep.folder import DataFolder
from capsule.store.upkeep.opening import existing_store

_FEW_DAYS = 5


@click.command()
@options.data_dir
@click.option("--repair", is_flag=True, help="Rebuild the figures that are wrong.")
def check(folder: DataFolder, repair: bool) -> None:
    """Check the database, replay every game, and recompute every figure."""
    with existing_store(folder) as store, faults.reading_values():
        if damage := audit.damage(store.db):
            click.echo("\n".join(damage))
            raise click.ClickException(f"{folder.database} is damaged. Run `farkle restore FILE`.")
        with store.reading():
            games, others = audit.game_checks(store), audit.other_checks(store)
            with click.progressbar(
                games + others, label="Checking", hidden=not sys.stdout.isatty()
            ) as checks:
                failed = {each: problem for each in checks if (problem := each(False))}
        problems = list(failed.values())
        if failed and repair:
            problems = audit.repair(store, list(failed))
            click.echo(f"Rebuilt the figures, for {len(failed):,} found wrong.")
    if problems:
        click.echo("\n".join(problems))
        cure = "Only a backup has the true rolls." if repair else "Try `farkle check --repair`."
        raise click.ClickException(
            f"{folder.database} has problems: {len(problems):,} found. {cure}"
        )
    click.echo(f"The database is sound, and every game ({len(games):,}) replays to its score.")
    if left_out := list(_unusable_pages(folder)):
        raise click.ClickException("\n".join(left_out))


def _unusable_pages(folder: DataFolder) -> Iterator[str]:
    for name in folder.own_pages:
        try:
            folder.own_page(name)
        except faults.UnusableData as problem:
            yield str(problem)
    for file in sorted(folder.pages.glob("[!.]*[!~]")):  # but not an editor's own files
        if file not in folder.own_pages.values():
            names = ", ".join(page.name for page in folder.own_pages.values())
            yield f"{file} is never shown. A page must have one of these names: {names}."


@click.command()
@options.data_dir
@click.option("--yes", is_flag=True, help="Even if many days of games would go.")
@click.pass_obj
def rewind(clock: Clock, folder: DataFolder, yes: bool) -> None:
    """Play today again, after a clock that ran ahead has been corrected."""
    now = clock()
    with existing_store(folder) as store:
        calendar = store.days.calendar()
        if now < EARLIEST:
            raise click.ClickException(calendar_complaint(calendar, now))
        if not calendar.lag(now):
            click.echo("The calendar agrees with the clock. Nothing changed.")
            return
        days = rewinding.days_at_stake(store, now)
        every_game = days and not store.days.any_games(date.min, calendar.local_date(now))
        if (every_game or days > _FEW_DAYS) and not yes:
            at_stake = "every game" if every_game else f"the games of {days:,} days"
            raise click.ClickException(
                f"By the clock it is {now:%Y-%m-%d}, so {at_stake} would go. "
                "If the clock is really right, add --yes."
            )
        copy = restoring.keep_a_copy(folder, now)
        click.echo(f"{rewinding.rewind(store, now)}\nThe database as it was is in {copy}.")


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
