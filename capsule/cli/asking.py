"""Asking before a command loses data."""

import sys

import click

yes = click.option("--yes", is_flag=True, help="Go ahead without asking.")


def require_yes(question: str, said_yes: bool) -> None:
    """A script must say --yes, so that nothing that is piped in can answer by accident."""
    if said_yes:
        return
    if not sys.stdin.isatty():
        raise click.ClickException("Nothing changed. To go ahead, add --yes.")
    if not click.confirm(question):
        raise click.ClickException("Nothing changed.")
