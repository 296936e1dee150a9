"""Rounds and points, as people type them."""

import re
import unicodedata

from capsule.rules.game import ROUNDS
from capsule.rules.refusal import Refusal

_NUMBER = re.compile(r"(?<![\d.,])\d{1,3}(?:[\s,.'’_٬]\d{3})(?!\d|[.,]\d)|\d+")
_THOUSANDS = re.compile(r"(?i)(?<!\d)(\d+)(?:\.(\d{1,3}))?\s*(?:k|thousand|grand)\b")
# When rounds and points were asked for, "3 500" means both, but "2 000" is only points.
_ROUNDS_THEN_HUNDREDS = re.compile(r"\D*(\d{1,2})\s+([1-9]\d\d)\D*")
_LEAST_POINTS = 50


def _spelled_out(thousands: re.Match[str]) -> str:
    return thousands[1] + (thousands[2] or "").ljust(3, "0")


def numbers(typed: str) -> list[int]:
    """Thousands may be set apart in any usual way, or written as 2k or 2 thousand."""
    text = _THOUSANDS.sub(_spelled_out, unicodedata.normalize("NFKC", typed))
    if re.search(r"(?<!\d)[-−]\d|\d\.\d{1,2}(?!\d)", text):
        raise Refusal("not_whole_numbers")
    return [int(re.sub(r"\D", "", number)) for number in _NUMBER.findall(text)]


def points(typed: str) -> int:
    found = numbers(typed)
    if len(found) != 1:
        raise Refusal("not_one_number")
    return found[0]


def rounds_and_points(typed: str) -> tuple[int, int | None]:
    """They may come in either order. The points are None if only the rounds are given."""
    both = _ROUNDS_THEN_HUNDREDS.fullmatch(typed)
    found = list(map(int, both.groups())) if both else numbers(typed)
    if len(found) != 2 and not (len(found) == 1 and found[0] <= ROUNDS):
        raise Refusal("not_two_numbers")
    rounds, *rest = found if found[0] <= ROUNDS else found[::-1]
    if not 1 <= rounds <= ROUNDS:
        raise Refusal("not_rounds", most=ROUNDS)
    if _names_a_round(typed, rounds):
        raise Refusal("which_round", round=rounds, left=ROUNDS - rounds + 1)
    if rest and rest[0] < _LEAST_POINTS:
        raise Refusal("too_few_points", points=rest[0])
    return rounds, next(iter(rest), None)


def _names_a_round(typed: str, number: int) -> bool:
    """Whether the number says which round it is, as in "round 8", and not how many are left."""
    text = unicodedata.normalize("NFKC", typed).lower()
    which = rf"\b(round|turn|rd|r)\W*{number}\b|\b{number}(st|nd|rd|th)\b"
    how_many = rf"\b{number}\s*(round|turn)"
    return bool(re.search(which, text)) and not re.search(how_many, text)
