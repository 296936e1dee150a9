"""`farkle check`."""

import sys
from collections.abc import Iterator

import click

from capsule.cli import options
from capsule.store import faults
from capsule.store.files.folder import DataFolder
from capsule.store.upkeep import audit
from capsule.store.upkeep.opening import existing_store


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
