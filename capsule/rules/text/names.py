"""Which names a player may take, and when two names are the same or look it.

Unicode decides: RFC 8266's character rules through precis-i18n, and UTS 39's look-alikes through
confusable-homoglyphs.
"""

import re
import unicodedata
from functools import cache, lru_cache

from confusable_homoglyphs.categories import alias as script_of
from confusable_homoglyphs.confusables import confusables_data
from precis_i18n import get_profile
from wcwidth import wcswidth

from capsule.rules.refusal import BadName

NARROWEST = 2
WIDEST = 16

# Words that pages put where a name could stand.
_RESERVED = (
    "you", "your", "yours", "nobody", "everyone", "anonymous", "deleted", "computer",
    "operator", "admin", "administrator", "house", "the house",
)  # fmt: skip
# Punctuation that belongs to no one script. The dots part names in Catalan, Chinese and Japanese.
_PUNCTUATION = " -_.'·・"
_JOINERS = "\u200c\u200d"
_SPACES = re.compile("[ \t\r\n\xa0\u2000-\u200a\u202f\u205f\u3000]+")
_MOST_MARKS_IN_A_ROW = 4
# Some letters take no column, so width alone does not bound a name's length.
_MOST_CHARACTERS = 64
_FREEFORM = get_profile("FreeFormClass")


def width(text: str) -> int:
    return len(text) if text.isascii() else wcswidth(text)


def name_key(name: str) -> str:
    """The key is equal for names that differ only in case, spacing, joiners or Unicode form."""
    bare = "".join(character for character in _tidy(name) if character not in _JOINERS)
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", bare).casefold())


def look(name: str) -> str:
    """The look is equal for names that a reader would confuse, such as Bill and BiII."""
    return _skeleton(name_key(_skeleton(name)))


def is_reserved(name: str) -> bool:
    """Whether a name could be taken for one of our own words, however it is spaced or cased."""
    return _bare_look(name) in _reserved_looks() or _bare_look(name.lower()) in _reserved_looks()


@cache
def _reserved_looks() -> set[str]:
    return {_bare_look(form) for word in _RESERVED for form in (word, word.upper())}


@lru_cache(maxsize=2048)  # pages check every name that they show
def _bare_look(name: str) -> str:
    return look("".join(character for character in name if character not in _PUNCTUATION))


def clean_name(typed: str) -> str:
    """The name as it will be shown, or a BadName that says why not."""
    name = _tidy(typed)
    if len(name) > _MOST_CHARACTERS:
        raise BadName("name_long", most=WIDEST)
    name = _without_idle_joiners(name)
    _check_characters(name)
    if width(name) < NARROWEST:
        raise BadName("name_short", least=NARROWEST)
    # A ligature can be one column on paper and a whole phrase on screen.
    spelled_out = unicodedata.normalize("NFKC", name)
    if max(width(name), width(spelled_out)) > WIDEST:
        raise BadName("name_long", most=WIDEST)
    if not name[0].isalnum():
        raise BadName("name_start")
    for script in ("CYRILLIC", "GREEK"):
        if {"LATIN", script} <= set(map(script_of, spelled_out)):
            raise BadName("name_mixed", script=script.title())
    if is_reserved(name):
        raise BadName("name_reserved", name=name)
    return name


def _tidy(typed: str) -> str:
    # Phone keyboards curl apostrophes, and editors start a file with a byte-order mark.
    straight = typed.removeprefix("\ufeff").replace("’", "'").replace("‘", "'")
    return unicodedata.normalize("NFC", _SPACES.sub(" ", straight).strip(" "))


def _without_idle_joiners(name: str) -> str:
    """Persian is typed with a non-joiner between words, even where the letters would not join."""
    at = _first_refused(name)
    if at and name[at] in _JOINERS and script_of(name[at - 1]) == "ARABIC":
        return _without_idle_joiners(name[:at] + name[at + 1 :])
    return name


def _first_refused(name: str) -> int | None:
    try:
        # RFC 8266 allows the middle dot only in Catalan, and no joiner before Bengali's virama.
        _FREEFORM.enforce(name.replace("·", "-").replace("\u200d\u09cd", "\u09cd\u09cd"))
    except UnicodeEncodeError as refusal:
        return refusal.start
    return None


def _check_characters(name: str) -> None:
    refused, marks = _first_refused(name), 0
    for at, character in enumerate(name):
        category = unicodedata.category(character)
        if category == "Cc":
            raise BadName("name_control", character=character)
        if category == "Cf" and unicodedata.bidirectional(character) != "BN":
            raise BadName("name_direction", character=character)
        if at == refused and width(character) < 1:
            raise BadName("name_invisible", character=character)
        of_a_script = category.startswith(("P", "Nl")) and script_of(character) not in (
            "COMMON",
            "LATIN",
        )
        allowed = category.startswith(("L", "Mn", "Mc", "Nd")) or of_a_script
        if at == refused or not (allowed or character in _PUNCTUATION + _JOINERS):
            raise BadName("name_character", character=character)
        marks = marks + 1 if category.startswith("M") else 0
        if marks > _MOST_MARKS_IN_A_ROW:
            raise BadName("name_marks")


def _skeleton(text: str) -> str:
    return "".join(map(_prototype, unicodedata.normalize("NFKD", text)))


def _prototype(character: str) -> str:
    """The one character that stands for all that look like this one.

    The library's data lists each pair both ways round, with U+200E around right-to-left ones.
    """
    key = character if character in confusables_data else f"\u200e{character}\u200e"
    alike = confusables_data.get(key, ())
    if len(alike) != 1:
        return character
    other: str = alike[0]["c"]
    if len(confusables_data[other]) > 1:
        return other.strip("\u200e")
    # Only these two look alike, so either may stand for both.
    return max(character, other.strip("\u200e"), key=lambda text: (len(text), text))
