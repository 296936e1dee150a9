"""`farkle rewind`."""

from datetime import date

import click

from capsule.app.timekeeper import calendar_complaint
from capsule.cli import options
from capsule.clock import Clock
from capsule.rules.days import EARLIEST
from capsule.store.daily import rewinding
from capsule.store.files.folder import DataFolder
from capsule.store.upkeep import restoring
from capsule.store.upkeep.opening import existing_store

_FEW_DAYS = 5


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
