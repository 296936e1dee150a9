"""`farkle restore`."""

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
from capsule.store.upkeep.backups import Contents, unpacked
from capsule.store.upkeep.certificate import KeyPair
from capsule.store.upkeep.differences import Difference, Differences, Fact
from capsule.store.upkeep.outlook import Outlook, compare

# How to say that a fact holds, and that it does not.
_WORDS: dict[Fact, tuple[str, str]] = {
    "banned": ("banned", "not banned"),
    "banned stranger": ("banned", "no such account"),
    "deleted": ("deleted", "not deleted"),
    "name": ("named {name}", "named {detail}"),
    "name locked": ("name locked", "not locked"),
    "certificate": ("has certificate {detail}", "not"),
    "link hushed": ("link hushed", "not hushed"),
    "remark hushed": ("remark of {detail} hushed", "not hushed"),
    "game void": ("game of {detail} void", "not void"),
    "day void": ("void", "not void"),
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
    """Put back exactly what a backup holds, after saying how it differs from the capsule."""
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
        click.echo("\n".join(_comparison(backup, outlook, voided)))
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
        click.echo(f"What was there before is in {kept[0]}.")
    for more in kept[1:]:
        click.echo(f"The other files that this attempt replaced are in {more}.")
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


def _comparison(backup: Contents, outlook: Outlook, voided: list[date]) -> Iterator[str]:
    dated = f"{backup.dated:%Y-%m-%d %H:%M} UTC"
    what = "This is a bare database" if backup.is_bare else f"The backup is dated {dated}"
    yield f"{what}. {holdings(backup)}"
    if outlook.differences:
        yield from _differences(outlook.differences)
        for day in voided:
            is_void = Difference("day void", True, None, str(day)) in outlook.differences.listed
            fate = "stays void" if is_void else "becomes void, as its dice have been seen"
            yield f"{day} {fate}. `farkle unvoid {day}` undoes that."
        if not outlook.is_partial:
            return
        yield "The database here may have lost its latest changes, so the two may differ in more."
    if outlook.found == "another capsule" and outlook.accounts:
        accounts = counted(outlook.accounts, "account")
        yield f"It is a backup of another capsule. This capsule would go, with its {accounts}."
    if outlook.found == "unreadable":
        yield "The database here is missing or unreadable, so the two cannot be compared."
    yield "Whatever happened after the backup is undone, bans and deletions included."
    # A bare database's own date may only be that of a copy.
    made = "this copy was made" if backup.is_bare else f"the backup was made, at {dated}"
    yield (
        f"If anyone played today after {made}, their dice come again. "
        "Only in that case is `farkle void today` called for."
    )


def _differences(found: Differences) -> Iterator[str]:
    lines = []
    for side, surplus in (("here", found.only_here), ("in the backup", found.only_saved)):
        if surplus.games:
            lines.append(f"Only {side}: moves in {counted(len(surplus.games), 'game')}")
        if surplus.accounts:
            lines.append(f"Only {side}: {counted(surplus.accounts, 'account')}")
    lines += map(_stated, found.listed)
    among = " These are among the differences:" if lines else ""
    yield f"Restoring it replaces all that is here with what is in the backup.{among}"
    yield from (f"  {line}" for line in lines)


def _stated(difference: Difference) -> str:
    player, detail = difference.player, difference.detail
    name = (player and player.name) or "A deleted player"
    holds, lacks = (each.format(name=name, detail=detail) for each in _WORDS[difference.fact])
    subject = f"{name} (id:{player.id})" if player else detail
    if difference.is_here:
        return f"{subject}: {holds} here, {lacks} in the backup"
    return f"{subject}: {holds} in the backup, {lacks} here"
