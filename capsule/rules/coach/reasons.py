"""Why a move is better for reaching a total. A reason is given only if the answer turns on it."""

from typing import Literal, NamedTuple

from capsule.rules.coach.chase import Chase, Need, banking
from capsule.rules.game import Roll
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import FARKLE


class Reason(NamedTuple):
    kind: Literal[
        "left_behind", "falls_short", "too_much_to_do", "sure_win", "too_risky", "more_dice",
        "more_points", "more_of_both", "fills",
    ]  # fmt: skip
    points: int = 0


def reason(roll: Roll, need: Need, chase: Chase, best: Move, worse: Move) -> Reason | None:
    short, extra = need.points - roll.bankable, roll.points_of(best) - roll.points_of(worse)
    if worse == BANK:
        return Reason("falls_short" if need.rounds == 1 else "too_much_to_do", short)
    if short <= 0:
        return Reason("sure_win")
    worth, its_worth = chase.worth(need, roll, best), chase.worth(need, roll, worse)
    dice, farkled = roll.to_roll(worse), banking(need, 0)
    if extra > 0 and chase.rolling(need, roll.stake + roll.points_of(best), dice) > worth:
        return Reason("left_behind" if best == BANK else "more_points", extra)
    if best == BANK:
        is_the_risk = farkled + (its_worth - farkled) / (1 - FARKLE.risk[dice]) > worth
        return Reason("too_risky") if is_the_risk else None
    if roll.to_roll(best) > dice:
        return Reason("more_dice" if extra < 0 else "more_of_both", abs(extra))
    # A last die either fills or farkles, so its worth shrinks with its chance of a fill.
    as_seldom = farkled + (worth - farkled) * FARKLE.fill_chance(dice) / FARKLE.fill_chance(1)
    return Reason("fills") if roll.to_roll(best) == 1 and as_seldom < its_worth else None
