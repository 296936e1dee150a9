"""Why one move is better than another. A reason is given only if the answer turns on it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import Need, banking
from capsule.rules.game import Roll
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import FARKLE


class Reason(NamedTuple):
    kind: Literal[
        "too_little", "enough", "left_behind", "falls_short", "too_much_to_do", "sure_win",
        "too_risky", "more_dice", "more_points", "more_of_both", "fills",
    ]  # fmt: skip
    points: int = 0


def reason(
    roll: Roll, need: Need | None, rolling: Callable[[int, int], float], best: Move, worse: Move
) -> Reason | None:
    """`rolling` gives the worth of rolling so many dice with so much at stake."""
    short = need and need.points - roll.bankable
    extra = roll.points_of(best) - roll.points_of(worse)
    if worse == BANK:
        if need and short:
            return Reason("falls_short" if need.rounds == 1 else "too_much_to_do", short)
        return Reason("too_little", coach_for(FARKLE).bank_from(roll.to_roll(best), -extra) - extra)
    if short is not None and short <= 0 and best == BANK:
        return Reason("sure_win")
    bank = (lambda points: banking(need, points)) if need else float
    stake, dice = roll.stake + roll.points_of(best), roll.to_roll(worse)
    worth = bank(stake) if best == BANK else rolling(roll.to_roll(best), stake)
    its_worth, farkled = rolling(dice, stake - extra), bank(0)
    if extra > 0 and rolling(dice, stake) > worth:
        return Reason("left_behind" if best == BANK else "more_points", extra)
    if best == BANK and need:
        is_the_risk = farkled + (its_worth - farkled) / (1 - FARKLE.risk[dice]) > worth
        return Reason("too_risky") if is_the_risk else None
    if best == BANK:
        enough = coach_for(FARKLE).bank_from(dice)
        rolls_with_less = not extra or rolling(dice, roll.points_of(worse)) > roll.points_of(best)
        return Reason("enough", enough) if rolls_with_less and stake - extra >= enough else None
    if roll.to_roll(best) > dice:
        return Reason("more_dice" if extra < 0 else "more_of_both", abs(extra))
    # A last die either fills or farkles, so its worth shrinks with its chance of a fill.
    as_seldom = farkled + (worth - farkled) * FARKLE.fill_chance(dice) / FARKLE.fill_chance(1)
    return Reason("fills") if roll.to_roll(best) == 1 and as_seldom < its_worth else None
