"""Turns templates/ into text."""

from collections.abc import MutableMapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from capsule.pages import art

_PACKAGE = Path(__file__).parent.parent
# Inside the package when installed, beside it in a checkout.
_FOLDERS = (_PACKAGE / "templates", _PACKAGE.parent / "templates")
_REMEMBERED_PAGES = 64


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a ChainMap, which it walks slowly at every render and import."""
        return {**self.globals, **(d or {})}


class Templates:
    def __init__(self, **constants: object) -> None:
        self._environment = _Environment(
            loader=FileSystemLoader(_FOLDERS),
            autoescape=select_autoescape(["xml"]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        self._environment.globals = {"range": range, **constants}
        self._environment.filters.update(
            column=art.column,
            divmod=divmod,
            drawn=art.drawn,
            n=art.number,
            rounds=art.rounds,
            shown=art.shown,
            signed=art.signed,
            spaced=" ".join,
            sparkline=art.sparkline,
        )
        # For busy pages. The key is everything that the page shows, so it cannot go stale.
        self.render_remembered = lru_cache(_REMEMBERED_PAGES)(self.render)
        self.footer = self.render("footer.gmi")

    def render(self, name: str, /, **context: object) -> str:
        return self._environment.get_template(name).render(context)

    def say(self, message: str, /, **details: object) -> str:
        """One line from messages.txt, for a prompt, a status line or a notice."""
        macro = getattr(self._environment.get_template("messages.txt").module, message)
        return " ".join(macro(**details).split())
