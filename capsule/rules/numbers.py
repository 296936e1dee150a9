"""Rounds and points, as people type them."""

import re
import unicodedata

from capsule.rules.game import ROUNDS
from capsule.rules.refusal import Refusal

_NUMBER = re.compile(r"(?<![\d.,])\d{1,3}(?:[\s,.'’_٬]\d{3})(?!\d|[.,]\d)|\d+")


def numbers(typed: str) -> list[int]:
    """Thousands may be set apart in any usual way, or written 2k."""
    text = re.sub(r"(?i)(?<=\d)k\b", "000", unicodedata.normalize("NFKC", typed))
    if re.search(r"(?<!\d)[-−]\d|\d\.\d{1,2}(?!\d)", text):
        raise Refusal("not_whole_numbers")
    return [int(re.sub(r"\D", "", number)) for number in _NUMBER.findall(text)]


def points(typed: str) -> int:
    found = numbers(typed)
    if len(found) != 1:
        raise Refusal("not_one_number")
    return found[0]


def rounds_and_points(typed: str) -> tuple[int, int | None]:
    """In either order. The points are None if only the rounds are given."""
    found = numbers(typed)
    if len(found) == 1 and len(typed.split()) == 2:  # "3 500" is two numbers here, not 3,500
        found = [number for word in typed.split() for number in numbers(word)]
    if not 1 <= len(found) <= 2:
        raise Refusal("not_two_numbers")
    rounds, *rest = found if found[0] <= ROUNDS else found[::-1]
    if not 1 <= rounds <= ROUNDS:
        raise Refusal("not_rounds", most=ROUNDS)
    return rounds, next(iter(rest), None)
