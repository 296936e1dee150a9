"""Places and tournament points."""

from collections.abc import Iterable
from typing import Final

PODIUM_POINTS: Final = (5, 3, 1)


def places(scores: Iterable[int], above: int = 0, first_place: int = 1) -> list[int]:
    """Places for scores that run from high to low: ties share, and the next are skipped.

    For a page further down a board, pass the rows `above` it and its `first_place`.
    """
    found: list[int] = []
    previous = None
    place = first_place
    for position, score in enumerate(scores, above + 1):
        if found and score != previous:
            place = position
        found.append(place)
        previous = score
    return found


def points_for(place: int, score: int) -> int:
    return PODIUM_POINTS[place - 1] if place <= len(PODIUM_POINTS) and score > 0 else 0
