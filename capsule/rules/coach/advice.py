"""What pages advise in a position: the card, unless the house's score comes first.

`need` is always what it still takes to beat the house, or None if there is none left to beat.
"""

from typing import Literal

from capsule.rules.coach import card
from capsule.rules.coach.chase import Need, best_chance
from capsule.rules.game import Roll
from capsule.rules.moves import BANK

# A last round is not worth chasing when the play page shows this percentage or less. A chance that
# shows as 1% can be under one point, which is too little for a verdict to excuse rolling on.
LONG_SHOT = 1

Override = Literal["bank_to_win", "roll_to_win"]
Rule = Literal[1, 2, 3] | Override


def _override(roll: Roll, need: Need | None) -> Override | None:
    if need is None:
        return None
    if roll.bankable >= need.points:
        return "bank_to_win"
    is_worth_chasing = need.rounds == 1 and round(100 * best_chance(need, roll)) > LONG_SHOT
    return "roll_to_win" if is_worth_chasing else None


def card_teaching(roll: Roll, need: Need | None) -> card.Teaching | None:
    """What the card has to say of the move that was made, which is nothing if it is overridden."""
    return None if _override(roll, need) else card.teaching(roll)


def broken_rule(roll: Roll, need: Need | None) -> Rule | None:
    """The piece of advice that the move went against, where that advice was right."""
    if override := _override(roll, need):
        is_obeyed = (roll.move == BANK) == (override == "bank_to_win")
        return None if is_obeyed else override
    taught = card.teaching(roll)
    return None if taught == "exception" else taught
