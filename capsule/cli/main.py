"""The command group, where every foreseeable mistake becomes one line."""

import click

from capsule.cli.moderation import player
from capsule.cli.serve import demo, serve
from capsule.cli.upkeep import backup, check, renew, restore
from capsule.cli.verify import verify
from capsule.pages.capsule import system_clock
from capsule.server.listeners import CannotListen
from capsule.store.database import StorageFault, UnusableData


class _OneLineErrors(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except click.BadParameter as error:
            if isinstance(error, click.MissingParameter):
                raise
            raise click.ClickException(error.format_message()) from None
        except (UnusableData, CannotListen) as error:
            raise click.ClickException(str(error)) from None
        except StorageFault as error:
            raise click.ClickException(f"Cannot use the database: {error}.") from None
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from None


@click.group(
    cls=_OneLineErrors,
    commands=[serve, demo, backup, restore, check, renew, player, verify],
    context_settings={"obj": system_clock, "help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="farkle-capsule")
def farkle() -> None:
    """A daily Farkle game for Geminispace."""
