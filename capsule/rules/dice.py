"""Dice that anyone can recompute from a secret. docs/fairness.md is the specification."""

import hashlib
import hmac
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import count, islice

from capsule.rules.game import Roller
from capsule.rules.scoring import FACES, Dice, in_order


@lru_cache(maxsize=32)
def day_secret(master: bytes, day: date, draw: int) -> bytes:
    """A day's first secret is draw 0. It gets another if that may have been shown too early."""
    label = f"day:{day}:{draw}" if draw else f"day:{day}"
    return hmac.digest(master, label.encode(), "sha256")


def commitment(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def _bytes(secret: bytes, label: str) -> Iterator[int]:
    for block in count():
        yield from hmac.digest(secret, f"{label}:{block}".encode(), "sha256")


def _below(bound: int, stream: Iterator[int]) -> Iterator[int]:
    # Bytes past the last whole multiple of `bound` would favour the low numbers.
    unbiased = 256 - 256 % bound
    return (byte % bound for byte in stream if byte < unbiased)


def throw(secret: bytes, label: str, dice: int) -> str:
    """Faces in the order they fell."""
    numbers = _below(len(FACES), _bytes(secret, label))
    return "".join([FACES[number] for number in islice(numbers, dice)])


def shuffled(secret: bytes, label: str, size: int) -> list[int]:
    """The numbers below `size` (at most 256) in an unbiased order."""
    stream = _bytes(secret, label)
    left = list(range(size))
    return [left.pop(next(_below(len(left), stream))) for _ in range(size)]


def roller(secret: bytes, player_id: int) -> Roller:
    def roll(round: int, number: int, dice: int) -> Dice:
        return in_order(throw(secret, f"{player_id}:{round}:{number}", dice))

    return roll
