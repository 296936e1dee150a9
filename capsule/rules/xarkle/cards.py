"""The deck. docs/xarkle.md shows the simulation behind the counts."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Final


class Card(StrEnum):
    BEAM = "beam"
    SHIELD = "shield"
    # House cards.
    SALVAGE = "salvage"
    WARP = "warp"
    OVERDRIVE = "overdrive"
    STARDUST = "stardust"
    GRAVITY = "gravity"
    # What a card in someone else's hand looks like.
    UNSEEN = "unseen"


COUNTS: Final[Mapping[Card, int]] = {
    Card.BEAM: 6,
    Card.SHIELD: 8,
    Card.SALVAGE: 9,
    Card.WARP: 8,
    Card.OVERDRIVE: 5,
    Card.STARDUST: 8,
    Card.GRAVITY: 8,
}
DECK: Final = tuple(card for card, count in COUNTS.items() for _ in range(count))
PUBLISHED = (Card.BEAM, Card.SHIELD)

DEALT = 2
HAND_LIMIT = 3
STARDUST_POINTS = 300
