"""Turns templates/ into text."""

from collections.abc import Iterator, Mapping, MutableMapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from capsule.pages.kit import art
from capsule.rules.coach import advice, card
from capsule.rules.game import ROUNDS
from capsule.rules.refusal import Refusal
from capsule.rules.scoring import FARKLE, XARKLE
from capsule.rules.standings.leaderboard import PODIUM_POINTS
from capsule.rules.text import addresses, names
from capsule.rules.xarkle import cards, news, table

_PACKAGE = Path(__file__).parents[2]
# Inside the package when installed, beside it in a checkout.
_FOLDERS = (_PACKAGE / "templates", _PACKAGE.parent / "templates")


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Our globals never change. Jinja's live view of them is slow to read at each import."""
        return {**self.globals, **(d or {})}


@cache
def environment() -> Environment:
    """All capsules in a process share one environment, so each template is compiled once."""
    jinja = _Environment(
        loader=FileSystemLoader(_FOLDERS),
        autoescape=select_autoescape(["xml"]),
        extensions=["jinja2.ext.do"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    jinja.globals.update(
        ROUNDS=ROUNDS,
        FARKLE=FARKLE,
        XARKLE=XARKLE,
        PODIUM_POINTS=PODIUM_POINTS,
        rules_of_thumb=card,
        LONG_SHOT=advice.LONG_SHOT,
        xarkle_cards=cards,
        xarkle_rules=table,
    )
    jinja.tests.update(reserved=names.is_reserved)
    jinja.filters.update(
        aligned=art.aligned,
        drawn=art.drawn,
        fenced=art.fenced,
        labelled=art.labelled,
        link_in=addresses.link_in,
        n=art.number,
        risk="{:.0%}".format,
        rounds=art.rounds,
        runs=news.runs,
        shown=art.shown,
        signed=art.signed,
        spaced=" ".join,
        sparkline=art.sparkline,
    )
    return jinja


def compile_each() -> Iterator[object]:
    return map(environment().get_template, environment().list_templates())


def render(name: str, context: Mapping[str, object]) -> str:
    return environment().get_template(name).render(context)


def say(message: str, /, **details: object) -> str:
    """One line from messages.txt, for a prompt, a status line or a notice."""
    macro = getattr(environment().get_template("messages.txt").module, message)
    return " ".join(macro(**details).split())


def explain(refusal: Refusal) -> str:
    return say(refusal.reason, **refusal.details)
