"""Hostnames and links, spelled as a browser would send them."""

import ipaddress
import re
from urllib.parse import quote, urlsplit

import idna

from capsule.rules.refusal import BadText
from capsule.rules.text.lines import MOST_BYTES, clean_line

LONGEST_URL = 1024
# What may cling to an address that is copied out of a sentence. No path of ours ends in these.
SENTENCE_MARKS = r"""\s/.,;:!?)\]>'"`*”’»…。、，）」"""
SENTENCE_END = f"[{SENTENCE_MARKS}]*"
_SCHEME = "[a-z][a-z0-9+.-]*://"
_LABEL = "[a-z0-9_-]{1,63}"
_PLAIN_IN_A_URL = "/?#%=&~+,;:@!$'()*[]"


def hostname(text: str) -> str:
    """Lower-case ASCII, or an address without brackets. Anything else is a ValueError."""
    if ":" in text or text.startswith("["):
        return str(ipaddress.IPv6Address(text.strip("[]")))
    # idna.encode would refuse names that browsers open, such as my--log and my_log.
    mapped = text.lower() if text.isascii() else idna.uts46_remap(text, std3_rules=False)
    labels = mapped.removesuffix(".").split(".")
    name = ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels
    )
    if not re.fullmatch(rf"{_LABEL}(\.{_LABEL})*", name):
        raise ValueError(text)
    return name


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def clean_link(typed: str) -> str:
    """A gemini:// URL in plain ASCII. The scheme may be left out, if the host has a dot."""
    text = clean_line(typed, MOST_BYTES)
    has_scheme = re.match(f"{_SCHEME}|//", text, re.IGNORECASE)
    try:
        url = urlsplit(text if has_scheme else f"//{text}", scheme="gemini")
        host, port = hostname(url.hostname or ""), f":{url.port}" if url.port else ""
    except ValueError:
        raise BadText("not_a_gemini_link") from None
    if url.scheme != "gemini" or "@" in url.netloc or not (has_scheme or "." in host):
        raise BadText("not_a_gemini_link")
    rest = url._replace(scheme="", netloc="host").geturl().removeprefix("//host")
    link = f"gemini://{bracketed(host)}{port}{quote(rest, safe=_PLAIN_IN_A_URL)}"
    if len(link) > LONGEST_URL:
        raise BadText("text_heavy", most=LONGEST_URL, size=len(link))
    return link


def link_in(text: str) -> str | None:
    """The first URL in a sentence, without the punctuation that follows it."""
    found = re.search(rf"({_SCHEME}|mailto:)[^\s<>“”\"]+", text, re.IGNORECASE)
    if not found:
        return None
    link = found[0].rstrip(".,;:!?)'")
    # A bracket that the URL itself opened is part of it, as in /wiki/Farkle_(game).
    while link.count("(") > link.count(")") and found[0].startswith(f"{link})"):
        link += ")"
    return link
