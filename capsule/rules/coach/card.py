"""Three rules of thumb that play nearly as well as the solver. They are what pages teach."""

from functools import cache
from math import inf
from typing import Literal

from capsule.rules.coach.average import coach_for
from capsule.rules.game import ROUNDS, Roll
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import ALL_DICE, FARKLE

# Rule 1 is to roll on after a fill. Rule 2 keeps as few dice as it can from a small roll.
SMALL_ROLL = 300
# Rule 3 banks from these amounts, by the dice left to roll.
BANK_FROM = {1: 0, 2: 0, 3: 350, 4: 1000}
_NEGLIGIBLE = 1e-9

# The rule that a move broke, or "exception" where the card itself misses the best move.
Teaching = Literal[1, 2, 3, "exception"]


def _keeps_all(points: int, to_roll: int) -> bool:
    return to_roll == ALL_DICE or points > SMALL_ROLL


def _banks(bankable: int, to_roll: int) -> bool:
    return bankable >= BANK_FROM.get(to_roll, inf)


def move(roll: Roll) -> Move:
    keeps = FARKLE.best_keeps[roll.dice]
    keep = keeps[-1 if _keeps_all(keeps[-1].points, keeps[-1].to_roll) else 0]
    return BANK if _banks(roll.bankable, keep.to_roll) else Move(keep.dice)


def teaching(roll: Roll) -> Teaching | None:
    """What the card has to say of the move that was made, if the aim is the best average."""
    ours, banked = move(roll), roll.move == BANK
    if ours != coach_for(FARKLE).options(roll.dice, roll.stake)[0].move:
        return "exception"
    if roll.move in (ours, None):
        return None
    if ours.kept == roll.dice:
        return 1
    # If banking or rolling on was right for the dice that were kept, the keep was at fault.
    suits_its_keep = banked == _banks(roll.bankable, roll.to_roll(Move(roll.kept)))
    return 2 if suits_its_keep or banked == (ours == BANK) else 3


@cache
def average() -> float:
    """The score of a game, found by following every way that a round can go."""
    banked, chances = 0.0, {(0, ALL_DICE): 1.0}
    while chances:
        stake, dice = min(chances)  # The stake only grows, so nothing more can lead here.
        reached = chances.pop((stake, dice))
        for offer, chance in FARKLE.offers[dice].items() if reached > _NEGLIGIBLE else ():
            points, to_roll = offer[-1 if _keeps_all(*offer[-1]) else 0]
            if _banks(bankable := stake + offer[-1][0], to_roll):
                banked += reached * chance * bankable
            else:
                after = stake + points, to_roll
                chances[after] = chances.get(after, 0) + reached * chance
    return ROUNDS * banked
