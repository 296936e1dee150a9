"""`farkle restore`."""

import shlex
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date
from pathlib import Path

import click

from capsule.cli import asking, options, signals
from capsule.cli.backups import counted, holdings, require_plain
from capsule.cli.keys import complaint, key_in_use
from capsule.clock import Clock
from capsule.store.files.folder import DataFolder
from capsule.store.upkeep import restoring
from capsule.store.upkeep.amending import amend
from capsule.store.upkeep.backups import unpacked
from capsule.store.upkeep.certificate import KeyPair
from capsule.store.upkeep.differences import Act, Kind, Losses
from capsule.store.upkeep.outlook import Outlook, compare

_REMOVE = "player remove-certificate {id} {detail}"
_RENAME = "player rename {id} {detail}"
# What to call each act, and then the commands that do it again.
_ACTS: dict[Kind, list[str]] = {
    "ban": ["the ban of {name}", "player ban {id}"],
    "deletion": ["the deletion of {name}", "player delete {id}"],
    "removal": ["the removal of a certificate of {name}", _REMOVE],
    "last removal": ["the removal of a certificate of {name}, who has no other", _REMOVE],
    "hush": ["the hush of the remarks and link of {name}", "player hush {id}"],
    "hushed remark": ["the hush of the remark of {name} on {detail}", "player hush {id} {detail}"],
    "rename": ["the renaming of {name} to {detail}", _RENAME],
    "free rename": ["the renaming of {name} to {detail}", _RENAME, "player unlock {id}"],
    "void game": ["the void of the game of {name} on {detail}", "void {detail} {id}"],
    "void day": ["the void of {detail}", "void {detail}"],
}


@click.command()
@click.argument("file", type=options.FILE)
@options.data_dir
@options.timezone
@options.any_certfile
@options.any_keyfile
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
    named = options.named_keys(certfile, keyfile)
    folder.create()
    with folder.in_use(alone=True), ExitStack() as stack:
        with restoring.changing_nothing():
            backup = stack.enter_context(unpacked(file, folder.path))
            if backup.folder.key.exists():
                KeyPair.of(backup.folder).complete()
                KeyPair.of(backup.folder).check()
            key, outlook = KeyPair.of(backup.folder).fingerprint(), compare(folder, backup)
            voided = amend(backup, folder, outlook, clock())
        made = f"The backup is dated {backup.dated:%Y-%m-%d %H:%M} UTC"
        click.echo(f"{'This is a bare database' if backup.is_bare else made}. {holdings(backup)}")
        lost = outlook.losses
        staying = [Act("void day", None, str(day)) for day in voided]
        acts = [each for each in lost.acts if each not in staying] if lost else []
        click.echo("\n".join(_undone(lost, acts, voided) if lost else _unknown(outlook)))
        if outlook.accounts:
            if key and KeyPair.of(folder).fingerprint() not in (key, None):
                click.echo(f"It also replaces {folder.key} with a different key.")
            asking.require_yes("Restore it?", yes)
        kept = restoring.put_in_place(backup, folder, clock(), signals.finish_regardless)
    served = key_in_use(folder, named)
    problem = not served.is_named and complaint(served)
    is_served = key and key == served.files.fingerprint() and not problem
    click.echo(f"Restored the database{' and server key' if is_served else ''} to {folder.path}.")
    if kept:
        click.echo(f"What was there before is in {kept}.")
    if problem:
        click.echo(f"The server will not start yet. {problem}")
    elif key and not is_served:
        click.echo(
            f"The backup's key is not the one in {served.files.key}, which the server is set to "
            f"use. If visitors know the backup's, copy it there from {folder.key}, with its "
            "certificate."
        )
    if backup.timezone and timezone and backup.timezone != timezone:
        click.echo(
            f"Its time zone is {backup.timezone}, which your settings will change to {timezone}."
        )
    if acts:
        click.echo("\n".join(["To do again what this has undone, run:", *_commands(acts, folder)]))


def _unknown(outlook: Outlook) -> Iterator[str]:
    if outlook.found == "another capsule" and outlook.accounts:
        accounts = counted(outlook.accounts, "account")
        yield f"It is a backup of another capsule. This capsule would go, with its {accounts}."
    if outlook.found == "unreadable":
        yield "The database here is missing or unreadable, so the two cannot be compared."
    yield "Whatever happened after the backup is undone, bans and deletions included."
    yield "If anyone has played today, their dice come again, unless you run `farkle void today`."


def _undone(lost: Losses, acts: list[Act], voided: list[date]) -> Iterator[str]:
    counts = {"game": len(lost.games), "account": len(lost.accounts)}
    most = ", ".join(counted(number, thing) for thing, number in counts.items() if number)
    rest = f"{most} and everything else" if most else "everything"
    yield f"Restoring it undoes {rest} since the backup{', including:' if acts else '.'}"
    yield from (f"  {_named(each)}" for each in acts)
    for each in lost.accounts:
        if each.banned:
            yield f"{each.name or 'A deleted player'} is banned, but is not in the backup."
    for day in voided:
        is_void = Act("void day", None, str(day)) in lost.acts
        fate = "stays void" if is_void else "becomes void, as its dice have been seen"
        yield f"{day} {fate}. `farkle unvoid {day}` undoes that."


def _named(act: Act) -> str:
    name = (act.player and act.player.name) or "a deleted player"
    return _ACTS[act.kind][0].format(name=name, detail=act.detail)


def _commands(acts: list[Act], folder: DataFolder) -> Iterator[str]:
    where = shlex.quote(str(folder.path.absolute()))
    for act in acts:
        for command in _ACTS[act.kind][1:]:
            words = command.format(
                id=act.player and f"id:{act.player.id}", detail=shlex.quote(str(act.detail))
            )
            yield f"farkle {words} --data-dir {where}  # {_named(act)}"
