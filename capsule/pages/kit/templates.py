"""Turns templates/ into text."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from capsule.pages.kit import art
from capsule.rules import names
from capsule.rules.game import ROUNDS
from capsule.rules.scoring import FARKLE, XARKLE
from capsule.rules.standings import PODIUM_POINTS
from capsule.rules.xarkle import cards, table

_PACKAGE = Path(__file__).parents[2]
# Inside the package when installed, beside it in a checkout.
_FOLDERS = (_PACKAGE / "templates", _PACKAGE.parent / "templates")


class Templates:
    def __init__(self, **constants: object) -> None:
        self._environment = Environment(
            loader=FileSystemLoader(_FOLDERS),
            autoescape=select_autoescape(["xml"]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        self._environment.globals.update(
            constants,
            ROUNDS=ROUNDS,
            FARKLE=FARKLE,
            XARKLE=XARKLE,
            PODIUM_POINTS=PODIUM_POINTS,
            xarkle_cards=cards,
            xarkle_rules=table,
        )
        self._environment.tests.update(reserved=names.is_reserved)
        self._environment.filters.update(
            column=art.column,
            divmod=divmod,
            drawn=art.drawn,
            fenced=art.fenced,
            n=art.number,
            rounds=art.rounds,
            shown=art.shown,
            signed=art.signed,
            spaced=" ".join,
            sparkline=art.sparkline,
        )

    def render(self, name: str, /, **context: object) -> str:
        return self._environment.get_template(name).render(context)

    def say(self, message: str, /, **details: object) -> str:
        """One line from messages.txt, for a prompt, a status line or a notice."""
        macro = getattr(self._environment.get_template("messages.txt").module, message)
        return " ".join(macro(**details).split())
