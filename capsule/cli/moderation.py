"""`farkle player`."""

import re
from collections import Counter

import click

from capsule.cli import asking, options
from capsule.clock import Clock
from capsule.pages.kit.art import column, fenced
from capsule.pages.kit.templates import explain
from capsule.rules.refusal import BadName
from capsule.store.files.folder import DataFolder
from capsule.store.people import accounts, moderation
from capsule.store.people.players import Player
from capsule.store.store import Store
from capsule.store.upkeep import census
from capsule.store.upkeep.opening import existing_store


@click.group()
def player() -> None:
    """List and moderate players. PLAYER is a name or a number."""


def find_player(store: Store, text: str) -> Player:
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
    found = find_player(store, text)
    if found.name is None:
        raise click.ClickException(f"Player {found.id} has deleted their account.")
    return found


@player.command("list")
@options.data_dir
@click.option("--newest", is_flag=True, help="List the newest first.")
def list_players(folder: DataFolder, newest: bool) -> None:
    """List every player."""
    with existing_store(folder) as store:
        players = census.players(store.db, newest)
        medals = Counter({id: sum(each.medals) for id, each in store.cabinet.everyone().items()})
    click.echo(f"{'ID':>6}  {column('Name')}  Joined      Games  Last played  Medals")
    for each in players:
        name = column(fenced(each.name or "(deleted)"))
        flags = "  banned" * each.banned + "  name locked" * each.name_locked
        click.echo(
            f"{each.id:>6}  {name}  {each.joined}  {each.games:>5}  {each.last_played or '-':11}"
            f"  {medals[each.id]:>6}{flags}"
        )


@player.command()
@click.argument("who", metavar="PLAYER")
@click.argument("name")
@options.data_dir
@click.pass_obj
def rename(clock: Clock, who: str, name: str, folder: DataFolder) -> None:
    """Give a player another name, which they cannot change."""
    with existing_store(folder) as store, moderation.correcting(store, int(clock().timestamp())):
        found = _living(store, who)
        try:
            name = store.players.rename(found.id, name, lock=True)
        except BadName as refusal:
            raise click.ClickException(explain(refusal)) from None
    click.echo(f"Player {found.id}, {found.name}, is now {name}, until `farkle player unlock`.")


@player.command()
@click.argument("who", metavar="PLAYER")
@options.data_dir
def unlock(who: str, folder: DataFolder) -> None:
    """Let a renamed player choose their own name again."""
    with existing_store(folder) as store:
        found = _living(store, who)
        store.players.change(found.id, name_locked=False)
    click.echo(f"Player {found.id}, {found.name}, may change their name.")


def _set_banned(clock: Clock, folder: DataFolder, who: str, banned: bool) -> str:
    with existing_store(folder) as store:
        found = find_player(store, who)
        moderation.set_banned(store, found.id, banned, int(clock().timestamp()))
    return f"Player {found.id}, {found.name or '(deleted)'},"


@player.command()
@click.argument("who", metavar="PLAYER")
@options.data_dir
@click.pass_obj
def ban(clock: Clock, who: str, folder: DataFolder) -> None:
    """Stop a player playing, and take them off the boards."""
    click.echo(f"{_set_banned(clock, folder, who, True)} is banned and off the boards.")


@player.command()
@click.argument("who", metavar="PLAYER")
@options.data_dir
@click.pass_obj
def unban(clock: Clock, who: str, folder: DataFolder) -> None:
    """Undo a ban, with every game and medal."""
    click.echo(f"{_set_banned(clock, folder, who, False)} is back on the boards.")


@player.command()
@click.argument("who", metavar="PLAYER")
@options.data_dir
def recover(who: str, folder: DataFolder) -> None:
    """Issue a recovery code, cancelling any earlier one."""
    with existing_store(folder) as store:
        found = _living(store, who)
        store.players.spend_links(found.id)
        code = store.codes.new_recovery_code(found.id)
    click.echo(f"Recovery code for {found.name}: {code}")
    click.echo('They open /play with a new certificate and choose "Enter a code". It works once.')


@player.command()
@click.argument("who", metavar="PLAYER")
@options.data_dir
def certificates(who: str, folder: DataFolder) -> None:
    """List the certificates that open a player's account."""
    with existing_store(folder) as store:
        for each in store.devices.of(_living(store, who).id):
            click.echo(f"{each.fingerprint}  added {each.added}  {each.name or ''}".rstrip())


@player.command()
@click.argument("who", metavar="PLAYER")
@click.argument("fingerprint")
@options.data_dir
def remove_certificate(who: str, fingerprint: str, folder: DataFolder) -> None:
    """Stop a certificate from opening a player's account."""
    start = re.sub(r"^sha-?256|[:\s]", "", fingerprint.strip().lower())
    with existing_store(folder) as store, store.writing():
        found = _living(store, who)
        theirs = [each.fingerprint for each in store.devices.of(found.id)]
        meant = [each for each in theirs if start and each.startswith(start)]
        if len(meant) != 1:
            raise click.ClickException(
                f"{found.name} has {len(meant) or 'no'} certificates that start with "
                f"{fingerprint!r}. See `farkle player certificates`."
            )
        store.devices.remove(found.id, meant[0])
    click.echo(f"{meant[0]} no longer opens the account of {found.name}.")
    if theirs == meant:
        click.echo("It was their only certificate. `farkle player recover` lets them back in.")


@player.command()
@click.argument("who", metavar="PLAYER")
@options.data_dir
@asking.yes
@click.pass_obj
def delete(clock: Clock, who: str, folder: DataFolder, yes: bool) -> None:
    """Delete an account, as its player could."""
    with existing_store(folder) as store:
        found = _living(store, who)
        click.echo(
            f"This erases the name, certificates, codes, remarks and link of player {found.id}, "
            f"{found.name}, for good. Their games stay on the boards, with no name."
        )
        asking.require_yes("Delete the account?", yes)
        accounts.delete(store, found.id, int(clock().timestamp()))
    click.echo(f"Player {found.id} is deleted.")


def _set_hushed(clock: Clock, folder: DataFolder, who: str, day: str | None, hushed: bool) -> None:
    with existing_store(folder) as store, store.writing():
        found = _living(store, who)
        when = options.day(day, store.days.calendar().today(clock())) if day else None
        count = store.remarks.set_hushed(found.id, when, hushed)
        if link_too := found.link and not when:
            store.players.change(found.id, link_hushed=hushed)
    done, link = "hidden" if hushed else "shown again", ", and their link" if link_too else ""
    click.echo(f"Remarks of {found.name} {done}: {count:,}{link}.")


@player.command()
@click.argument("who", metavar="PLAYER")
@click.argument("day", required=False)
@options.data_dir
@click.pass_obj
def hush(clock: Clock, who: str, day: str | None, folder: DataFolder) -> None:
    """Hide a player's remark of one day, or all their remarks and their link."""
    _set_hushed(clock, folder, who, day, True)


@player.command()
@click.argument("who", metavar="PLAYER")
@click.argument("day", required=False)
@options.data_dir
@click.pass_obj
def unhush(clock: Clock, who: str, day: str | None, folder: DataFolder) -> None:
    """Undo `farkle player hush`."""
    _set_hushed(clock, folder, who, day, False)
