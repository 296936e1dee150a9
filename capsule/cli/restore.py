"""`farkle restore`."""

import shlex
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from capsule.cli import asking, options, signals
from capsule.cli.backups import counted, holdings, require_plain
from capsule.cli.keys import key_complaint
from capsule.clock import Clock
from capsule.store.faults import UnusableData
from capsule.store.files.folder import DataFolder
from capsule.store.people.players import Player
from capsule.store.upkeep import restoring
from capsule.store.upkeep.backups import unpacked
from capsule.store.upkeep.certificate import KeyPair
from capsule.store.upkeep.losses import Losses
from capsule.store.upkeep.outlook import Outlook, prepare


@click.command()
@click.argument("file", type=options.FILE)
@options.data_dir
@options.timezone
# On a new server these files may not exist until they are copied from the backup.
@options.option("--certfile", type=options.HomePath(), help="The certificate that you serve.")
@options.option("--keyfile", type=options.HomePath(), help="Its key, unless in the same file.")
@asking.yes
@click.pass_obj
def restore(
    clock: Clock,
    file: Path,
    folder: DataFolder,
    timezone: str | None,
    certfile: Path | None,
    keyfile: Path | None,
    yes: bool,
) -> None:
    """Put back exactly what a backup holds, after saying what that would undo."""
    require_plain(file)
    folder.create()
    with folder.in_use(alone=True), ExitStack() as stack:
        with restoring.changing_nothing():
            backup = stack.enter_context(unpacked(file, folder.path))
            if key := KeyPair.of(backup.folder).fingerprint():
                KeyPair.of(backup.folder).check()
            outlook = prepare(folder, backup, clock())
            pages = len(restoring.differing_pages(backup, folder))
        served = options.served_keys(folder, certfile, keyfile)
        is_own = served != KeyPair.of(folder)
        made = f"The backup is dated {backup.dated:%Y-%m-%d %H:%M} UTC"
        click.echo(f"{'This is a bare database' if backup.is_bare else made}. {holdings(backup)}")
        click.echo("\n".join(_consequences(outlook, pages)))
        if outlook.accounts:
            if key and not is_own and _fingerprint(served) not in (key, None):
                click.echo("It also replaces the server's key with a different one.")
            asking.require_yes("Restore it?", yes)
        kept = restoring.put_in_place(backup, folder, clock(), signals.finish_regardless)
    complaint = not is_own and key_complaint(folder)
    is_served = key and key == _fingerprint(served) and not complaint
    click.echo(f"Restored the database{' and server key' if is_served else ''} to {folder.path}.")
    if kept:
        click.echo(f"What was there before is in {kept}.")
    if complaint:
        click.echo(f"The server will not start yet. {complaint}")
    elif key and not is_served:
        click.echo(
            f"The backup's key is not the one in {served.key}, which the server is set to use. "
            f"If visitors know the backup's, copy it there from {folder.key}, with its certificate."
        )
    if backup.timezone and timezone and backup.timezone != timezone:
        click.echo(
            f"Its time zone is {backup.timezone}, which your settings will change to {timezone}."
        )
    if outlook.losses and (commands := list(_commands(outlook.losses, folder))):
        click.echo("\n".join(["To do again what this has undone, run:", *commands]))


def _fingerprint(keys: KeyPair) -> str | None:
    """A key that is damaged or unreadable is one more thing that a restore may be meant to mend."""
    with suppress(UnusableData, OSError):
        return keys.fingerprint()
    return None


def _consequences(outlook: Outlook, pages: int) -> Iterator[str]:
    lost = outlook.losses
    if lost is None:
        if outlook.found == "another capsule" and outlook.accounts:
            accounts = counted(outlook.accounts, "account")
            yield f"It is a backup of another capsule. This capsule would go, with its {accounts}."
            return
        if outlook.found == "unreadable":
            yield "The database here is missing or unreadable, so the two cannot be compared."
            yield "If anyone has played today, their dice come again, unless you void the day."
        yield "Whatever happened after the backup is undone, bans and deletions included."
        return
    undone = {
        "game": len(lost.games),
        "account": len(lost.accounts),
        "ban": len(lost.bans),
        "deletion": len(lost.deletions),
        "certificate removal": len(lost.removals),
    }
    yield f"Restoring it undoes {_listed(undone) or 'no game and no account'}."
    if changes := _listed(lost.changes | {"own page": pages}):
        yield f"It also changes {changes}."
    for day in outlook.void_days:
        yield f"{day} becomes void, as its dice have been seen. `farkle unvoid {day}` undoes that."


def _listed(counts: dict[str, int]) -> str:
    items = [counted(number, thing) for thing, number in counts.items() if number]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _commands(lost: Losses, folder: DataFolder) -> Iterator[str]:
    def line(command: str, player: Player, *rest: str) -> str:
        words = ["farkle", "player", command, f"id:{player.id}", *rest]
        where = str(folder.path.absolute())
        return f"{shlex.join([*words, '--data-dir', where])}  # {player.name or 'deleted'}"

    yield from (line("ban", each) for each in lost.bans)
    yield from (line("delete", each, "--yes") for each in lost.deletions)
    for each, fingerprint, has_another in lost.removals:
        warning = "" if has_another else ", who will then need a recovery code"
        yield line("remove-certificate", each, fingerprint) + warning
    for each in lost.accounts:
        if each.banned:
            yield f"# {each.name or 'A deleted player'} was banned, but is not in the backup."
