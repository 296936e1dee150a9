"""The ways in which a move can be wrong."""

from typing import Literal

from capsule.rules.coach.average import coach_for
from capsule.rules.game import Roll
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import FARKLE

Habit = Literal["banked_early", "pressed_on", "kept_too_much", "kept_too_little", "threw", "left"]


def habit(roll: Roll, best: Move, threw: bool = False) -> Habit:
    """What is wrong with the move that was made. If it `threw` the match, that comes first."""
    made = roll.move
    if made is None:
        return "left"
    if threw:
        return "threw"
    if made == BANK:
        return "banked_early"
    if best != BANK:
        return "kept_too_much" if len(made.kept) > len(best.kept) else "kept_too_little"
    keep = FARKLE.keep(roll.dice, made.kept)
    # With so little kept it was right to roll on. The fault was in passing up the rest.
    worth_rolling = roll.stake + keep.points < coach_for(FARKLE).bank_from(keep.to_roll)
    return "kept_too_little" if worth_rolling else "pressed_on"
