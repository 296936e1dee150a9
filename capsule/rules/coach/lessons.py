"""What to explain on each page of someone's first game."""

from typing import Literal

from capsule.rules.game import Game
from capsule.rules.scoring import FARKLE

Lesson = Literal["farkle", "fill", "scoring", "banking", "house"]


def lesson(game: Game, has_house: bool) -> Lesson | None:
    """The first thing that fits the roll being decided, and that no earlier page has explained."""
    taught: list[Lesson | None] = []
    farkled = False
    for roll in game.rolls:
        if roll.outcome != "farkle":
            fitting: dict[Lesson, bool] = {
                "farkle": farkled,
                "fill": FARKLE.best_keeps[roll.dice][-1].fills,
                "scoring": True,
                "banking": True,
                "house": has_house,
            }
            new = (each for each, fits in fitting.items() if fits and each not in taught)
            taught.append(next(new, None))
        farkled = roll.outcome == "farkle"
    return taught[-1]
