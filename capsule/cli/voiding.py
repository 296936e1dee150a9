"""`farkle void` and `farkle unvoid`."""

from datetime import date

import click

from capsule.cli import options
from capsule.cli.moderation import find_player
from capsule.clock import Clock
from capsule.store.files.folder import DataFolder
from capsule.store.people import moderation
from capsule.store.upkeep.opening import existing_store


def _set_void(clock: Clock, folder: DataFolder, text: str, who: str | None, void: bool) -> None:
    with existing_store(folder) as store:
        day = options.day(text, store.days.calendar().today(clock()))
        if day < (opened := store.days.opened(date.max)):
            raise click.ClickException(f"{day} is before the capsule's first day, {opened}.")
        if who is None:
            moderation.set_day_void(store, day, void, int(clock().timestamp()))
            click.echo(
                f"{day} awards {'no points, and breaks no streak' if void else 'points again'}."
            )
            return
        player = find_player(store, who)
        if store.games.played(player.id, day) is None:
            raise click.ClickException(f"Player {player.id} has no game on {day}.")
        moderation.set_game_void(store, day, player.id, void, int(clock().timestamp()))
    click.echo(
        f"Player {player.id}'s game of {day} is {'out of' if void else 'back in'} the standings."
    )


@click.command()
@click.argument("day")
@click.argument("who", metavar="[PLAYER]", required=False)
@options.data_dir
@click.pass_obj
def void(clock: Clock, day: str, who: str | None, folder: DataFolder) -> None:
    """Take one game out of every standing, or award no points for a day."""
    _set_void(clock, folder, day, who, void=True)


@click.command()
@click.argument("day")
@click.argument("who", metavar="[PLAYER]", required=False)
@options.data_dir
@click.pass_obj
def unvoid(clock: Clock, day: str, who: str | None, folder: DataFolder) -> None:
    """Undo `farkle void`."""
    _set_void(clock, folder, day, who, void=False)
