"""The one spelling of each setting that has several. A ValueError's message is for the operator."""

import os
import re
from pathlib import Path
from zoneinfo import available_timezones

from capsule.pages.kit import templates
from capsule.rules.refusal import BadText
from capsule.rules.text import addresses
from capsule.rules.text.lines import clean_line

_LONGEST_LINE = 200


def hostname(text: str) -> str:
    try:
        return addresses.hostname(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a bare hostname such as example.org.") from None


def timezone(text: str) -> str:
    zones = {zone.lower(): zone for zone in available_timezones() | {"UTC"}}
    try:
        return zones[text.lower().replace(" ", "_")]
    except KeyError:
        raise ValueError(f"{text!r} is not a time zone such as Europe/Paris.") from None


def base_path(text: str) -> str:
    path = f"/{text.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[A-Za-z0-9~_-][A-Za-z0-9~_.-]*)*", path):
        raise ValueError(f"{text!r} is not a plain path such as /farkle.")
    return path


def path(text: str | os.PathLike[str]) -> Path:
    # Path.expanduser raises for ~ and an unknown user, which is only a file with an odd name.
    found = Path(os.path.expanduser(text))  # noqa: PTH111
    if re.search(r"\$[A-Za-z_{(]|^%h", str(found)) and not found.exists():
        raise ValueError(
            f"{found} has a variable in it. Spell it out, or write ~ for the home folder."
        )
    return found


def line(text: str) -> str:
    """The text as one line that is short enough for a status line to quote. It may be empty."""
    try:
        return clean_line(text, _LONGEST_LINE) if text.strip() else ""
    except BadText as refusal:
        raise ValueError(f"{text!r}: {templates.explain(refusal)}") from None
