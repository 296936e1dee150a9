"""The command group."""

from pathlib import Path

import click

from capsule.cli import environment, options, signals
from capsule.cli.backups import backup, prune
from capsule.cli.check import check
from capsule.cli.demo import demo
from capsule.cli.errors import in_one_line
from capsule.cli.keys import forget_key, renew
from capsule.cli.moderation import player
from capsule.cli.restore import restore
from capsule.cli.rewind import rewind
from capsule.cli.serve import check_settings, serve
from capsule.cli.status import status
from capsule.cli.verify import verify
from capsule.cli.voiding import unvoid, void
from capsule.clock import system_clock


class _OneLineErrors(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            with in_one_line():
                return super().invoke(ctx)
        except click.NoSuchOption as error:
            if error.option_name != "--settings":
                raise
            right = f"farkle --settings FILE {ctx.invoked_subcommand}"
            raise click.ClickException(f"--settings goes before the command: {right}") from None


@click.group(
    cls=_OneLineErrors,
    commands=[
        serve,
        demo,
        backup,
        prune,
        restore,
        check,
        check_settings,
        rewind,
        renew,
        forget_key,
        status,
        player,
        void,
        unvoid,
        verify,
    ],
    context_settings={"obj": system_clock, "help_option_names": ["-h", "--help"]},
)
@options.option("--settings", type=options.FILE, help="A file of FARKLE_NAME=value lines.")
@click.version_option(package_name="farkle-capsule")
def farkle(settings: Path | None) -> None:
    """A daily Farkle game for Geminispace."""
    signals.stop_tidily()
    environment.load(settings, farkle)
