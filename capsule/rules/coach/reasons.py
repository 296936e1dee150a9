"""Why one move is better than another, as something to use again."""

from typing import Literal, NamedTuple

from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import Need
from capsule.rules.game import Roll
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import FARKLE


class Reason(NamedTuple):
    kind: Literal[
        "too_little", "enough", "left_behind",
        "falls_short", "too_much_to_do", "sure_win", "good_step",
        "more_dice", "more_points", "more_of_both",
    ]  # fmt: skip
    points: int = 0


def reason(roll: Roll, need: Need | None, best: Move, worse: Move) -> Reason:
    extra = roll.points_of(best) - roll.points_of(worse)
    if BANK not in (best, worse):
        if extra < 0:
            return Reason("more_dice", -extra)
        has_more_dice = roll.to_roll(best) > roll.to_roll(worse)
        return Reason("more_of_both" if has_more_dice else "more_points", extra)
    if need:
        short = need.points - roll.bankable
        if best == BANK:
            return Reason("good_step" if short > 0 else "sure_win", short)
        return Reason("falls_short" if need.rounds == 1 else "too_much_to_do", short)
    if worse == BANK:
        return Reason("too_little")
    bank_from = coach_for(FARKLE).bank_from(roll.to_roll(worse))
    if roll.stake + roll.points_of(worse) >= bank_from:
        return Reason("enough", bank_from)
    return Reason("left_behind", extra)
