"""The one spelling of each setting that has several. A ValueError's message is for the operator."""

import ipaddress
import re
from zoneinfo import available_timezones

import idna

_LONGEST_LINE = 200


def hostname(text: str) -> str:
    """Lower-case ASCII, or an address without brackets."""
    try:
        if ":" in text or text.startswith("["):
            return str(ipaddress.IPv6Address(text.strip("[]")))
        name = text.lower() if text.isascii() else idna.encode(text, uts46=True).decode()
        if re.fullmatch(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*\.?", name):
            return name.removesuffix(".")
    except ValueError:
        pass
    raise ValueError(f"{text!r} is not a bare hostname such as example.org.")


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


def line(text: str) -> str:
    """One line, short enough for a status line to quote."""
    text = " ".join(text.split())
    if len(text) > _LONGEST_LINE or re.search("[\x00-\x1f\x7f-\x9f]", text):
        raise ValueError(f"{text!r} is not plain text of at most {_LONGEST_LINE} characters.")
    return text
