"""A line of someone's own text, judged as a reader sees it."""

import unicodedata

from precis_i18n.unicode import UnicodeData
from wcwidth import iter_graphemes

from capsule.rules.refusal import BadText

LONGEST_REMARK = 140
# One character can be any number of code points, and a prompt may have to quote the line.
MOST_BYTES = 600
# The bidirectional classes of the characters that embed, override and isolate.
_STEERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
_MARKS = "\u200e\u200f\u061c\ufeff"
# Symbols that Unicode counts as visible, and fonts draw as nothing.
_BLANKS = "\u2800\ufffc\U0001d159"
_UNICODE = UnicodeData()


def length(text: str) -> int:
    """A flag or a family emoji is one character, as is a letter with its accents."""
    return sum(1 for _ in iter_graphemes(text))


def is_blank(text: str) -> bool:
    return all(
        unicodedata.category(character).startswith(("Z", "M", "Cc", "Cf"))
        or _UNICODE.default_ignorable(ord(character))
        or character in _BLANKS
        for character in text
    )


def clean_line(typed: str, longest: int) -> str:
    """One line that cannot steer the text around it. Keyboards add direction marks unasked."""
    kept = (c for c in typed if c not in _MARKS and unicodedata.bidirectional(c) not in _STEERING)
    line = unicodedata.normalize("NFC", " ".join("".join(kept).split()))
    for character in line:
        if unicodedata.category(character) in ("Cc", "Cs"):
            raise BadText("text_control", character=character)
    if is_blank(line):
        raise BadText("text_empty")
    if length(line) > longest:
        raise BadText("text_long", most=longest, length=length(line))
    if len(line.encode()) > MOST_BYTES:
        raise BadText("text_heavy", most=MOST_BYTES, size=len(line.encode()))
    return line
