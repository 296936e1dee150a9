"""Which names a player may take, and when two names are the same."""

import re
import unicodedata

from wcwidth import wcswidth

from capsule.rules.refusal import BadName

NARROWEST = 2
WIDEST = 16

_PUNCTUATION = " -_.'"
_SPACES = re.compile("[ \t\r\n\xa0\u2000-\u200a\u202f\u205f\u3000]+")
_DIRECTION = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# Unicode files these under letters and marks, yet they draw nothing.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_MOST_MARKS_IN_A_ROW = 4
# Some letters take no column, so width alone does not bound a name's length.
_MOST_CHARACTERS = 64


def width(text: str) -> int:
    return len(text) if text.isascii() else wcswidth(text)


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKD", _tidy(name)).casefold()
    return unicodedata.normalize("NFKC", folded)


def clean_name(typed: str) -> str:
    """The name as it will be shown, or a BadName that says why not."""
    name = _tidy(typed)
    marks = 0
    for character in name:
        _check_character(character)
        marks = marks + 1 if unicodedata.category(character).startswith("M") else 0
        if marks > _MOST_MARKS_IN_A_ROW:
            raise BadName("name_marks")
    if width(name) < NARROWEST:
        raise BadName("name_short", least=NARROWEST)
    # A ligature can be one column on paper and a whole phrase on screen.
    spelled_out = unicodedata.normalize("NFKC", name)
    if max(width(name), width(spelled_out)) > WIDEST or len(name) > _MOST_CHARACTERS:
        raise BadName("name_long", most=WIDEST)
    if not name[0].isalnum():
        raise BadName("name_start")
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in spelled_out}
    for script in ("CYRILLIC", "GREEK"):
        if {"LATIN", script} <= scripts:
            raise BadName("name_mixed", script=script.title())
    return name


def _tidy(typed: str) -> str:
    # Phone keyboards curl apostrophes, and editors start a file with a byte-order mark.
    straight = typed.removeprefix("\ufeff").replace("’", "'").replace("‘", "'")
    return unicodedata.normalize("NFC", _SPACES.sub(" ", straight).strip(" "))


def _check_character(character: str) -> None:
    category = unicodedata.category(character)
    if _DIRECTION.match(character):
        raise BadName("name_direction", character=character)
    if category == "Cc":
        raise BadName("name_control", character=character)
    if category in ("Cf", "Zl", "Zp") or _BLANK.match(character):
        raise BadName("name_invisible", character=character)
    if not category.startswith(("L", "Mn", "Mc", "Nd")) and character not in _PUNCTUATION:
        raise BadName("name_character", character=character)
