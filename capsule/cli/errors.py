"""Every foreseeable mistake becomes one line."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from capsule.server.listeners import CannotListen
from capsule.store.faults import StorageFault, UnusableData, advice, in_words


@contextmanager
def in_one_line() -> Iterator[None]:
    try:
        yield
    except (click.MissingParameter, BrokenPipeError):
        raise
    except click.BadParameter as error:
        raise click.ClickException(error.format_message()) from None
    except (UnusableData, CannotListen) as error:
        raise click.ClickException(str(error)) from None
    except StorageFault as error:
        raise click.ClickException(advice(error)) from None
    except UnicodeError:
        raise click.ClickException("An argument is not UTF-8 text.") from None
    except OSError as error:
        raise click.ClickException(in_words(error)) from None
