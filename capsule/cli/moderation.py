"""`farkle player`."""

import re

import click

from capsule.cli import options
from capsule.pages.kit.art import column, fenced
from capsule.pages.kit.capsule import Settings
from capsule.pages.kit.templates import Templates
from capsule.rules.refusal import BadName
from capsule.store import accounts
from capsule.store.folder import DataFolder
from capsule.store.players import Player
from capsule.store.store import Store


@click.group()
def player() -> None:
    """List and moderate players. PLAYER is a name or a number."""


def _find(store: Store, text: str) -> Player:
    number = re.fullmatch(r"(id:)?([0-9]{1,9})", text.strip())
    by_number = store.players.numbered(int(number[2])) if number else None
    by_name = store.players.named(text)
    if by_number and by_name and by_number != by_name:
        raise click.ClickException(
            f"{text} is one player's number and another's name. "
            f"Say id:{by_number.id} or id:{by_name.id}."
        )
    if found := by_number or by_name:
        return found
    raise click.ClickException(f"There is no player {text!r}. See `farkle player list`.")


def _living(store: Store, text: str) -> Player:
    found = _find(store, text)
    if found.name is None:
        raise click.ClickException(f"Player {found.id} has deleted their account.")
    return found


@player.command("list")
@options.data_dir
def list_players(folder: DataFolder) -> None:
    """List every player."""
    with options.existing_store(folder) as store:
        everyone = store.players.everyone()
    click.echo(f"{'ID':>6}  {column('Name')}  Joined")
    for each in everyone:
        name = column(fenced(each.name or "(deleted)"))
        click.echo(f"{each.id:>6}  {name}  {each.joined}{'  banned' if each.banned else ''}")


@player.command()
@click.argument("who", metavar="PLAYER")
@click.argument("name")
@options.data_dir
def rename(who: str, name: str, folder: DataFolder) -> None:
    """Give a player another name."""
    with options.existing_store(folder) as store:
        found = _living(store, who)
        try:
            name = store.players.rename(found.id, name)
        except BadName as refusal:
            reason = Templates(settings=Settings()).say(refusal.reason, **refusal.details)
            raise click.ClickException(reason) from None
    click.echo(f"Player {found.id}, {found.name}, is now {name}.")


def _set_banned(folder: DataFolder, who: str, banned: bool) -> str:
    with options.existing_store(folder) as store:
        found = _find(store, who)
        accounts.set_banned(store, found.id, banned)
    return f"Player {found.id}, {found.name or '(deleted)'},"


@player.command()
@click.argument("who", metavar="PLAYER")
@options.data_dir
def ban(who: str, folder: DataFolder) -> None:
    """Stop a player playing, and take them off the boards."""
    click.echo(f"{_set_banned(folder, who, True)} is banned and off the boards.")


@player.command()
@click.argument("who", metavar="PLAYER")
@options.data_dir
def unban(who: str, folder: DataFolder) -> None:
    """Undo a ban, with every game and medal."""
    click.echo(f"{_set_banned(folder, who, False)} is back on the boards.")


@player.command()
@click.argument("who", metavar="PLAYER")
@options.data_dir
def recover(who: str, folder: DataFolder) -> None:
    """Issue a recovery code, cancelling any earlier one."""
    with options.existing_store(folder) as store:
        found = _living(store, who)
        code = store.codes.new_recovery_code(found.id)
    click.echo(f"Recovery code for {found.name}: {code}")
    click.echo('They open /play with a new certificate and choose "Enter a code". It works once.')
