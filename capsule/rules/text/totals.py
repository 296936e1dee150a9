"""Rounds and points, as people type them."""

import re
import unicodedata

from capsule.rules.game import ROUNDS
from capsule.rules.refusal import Refusal

_NUMBER = re.compile(r"(?<![\d.,])\d{1,3}(?:[\s,.'’_٬]\d{3})(?!\d|[.,]\d)|\d+")
_IN_K = re.compile(r"(?i)(?<!\d)(\d+)(?:\.(\d{1,3}))? ?k\b")
# When rounds and points were asked for, "3 500" means both, but "2 000" is only points.
_ROUNDS_THEN_HUNDREDS = re.compile(r"\D*(\d{1,2})\s+([1-9]\d\d)\D*")
_LEAST_POINTS = 50


def _numbers(typed: str) -> list[int]:
    """Thousands may be set apart in any usual way, or written as 2k."""
    text = unicodedata.normalize("NFKC", typed)
    text = _IN_K.sub(lambda found: found[1] + (found[2] or "").ljust(3, "0"), text)
    if re.search(r"(?<!\d)[-−]\d|\d\.\d{1,2}(?!\d)", text):
        raise Refusal("not_whole_numbers")
    return [int(re.sub(r"\D", "", number)) for number in _NUMBER.findall(text)]


def points(typed: str) -> int:
    found = _numbers(typed)
    if len(found) != 1:
        raise Refusal("not_one_number")
    return found[0] if typed.isdecimal() else _as_points(found[0])


def rounds_and_points(typed: str) -> tuple[int, int | None]:
    """They may come in either order. The points are None if only the rounds are given."""
    both = _ROUNDS_THEN_HUNDREDS.fullmatch(typed)
    found = list(map(int, both.groups())) if both else _numbers(typed)
    if len(found) != 2 and not (len(found) == 1 and found[0] <= ROUNDS):
        raise Refusal("not_two_numbers")
    rounds, *rest = found if found[0] <= ROUNDS else found[::-1]
    if not 1 <= rounds <= ROUNDS:
        raise Refusal("not_rounds", most=ROUNDS)
    # "Round 8" and "8th" say which round it is, and not how many are left.
    which = rf"\b(round|turn|r)[ #]*{rounds}\b(?![,.]\d)|\b{rounds}(st|nd|rd|th)\b"
    if re.search(which, typed.lower()):
        raise Refusal("which_round", round=rounds, left=ROUNDS - rounds + 1)
    return rounds, _as_points(rest[0]) if rest else None


def _as_points(number: int) -> int:
    """So small a number was part of something else, such as "2 thousand"."""
    if 0 < number < _LEAST_POINTS:
        raise Refusal("too_few_points")
    return number
