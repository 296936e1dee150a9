"""Turns templates/ into text."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from capsule.pages import art

_PACKAGE = Path(__file__).parent.parent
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
        self._environment.globals = {"art": art, "range": range, **constants}
        self._environment.filters.update(
            n=art.number, signed=art.signed, column=art.column, divmod=divmod
        )

    def render(self, name: str, /, **context: object) -> str:
        return self._environment.get_template(name).render(context)

    def say(self, message: str, /, **details: object) -> str:
        """One line from messages.txt, for a prompt, a status line or a notice."""
        macro = getattr(self._environment.get_template("messages.txt").module, message)
        return " ".join(macro(**details).split())
