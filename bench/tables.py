"""Writes the two solved tables that ship with the coach. docs/coach.md says what they hold."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from capsule.rules.coach import chase
from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import (
    FURTHEST,
    HIGHEST_SHIPPED_STAKE,
    STEP,
    Chances,
    shipped_odds,
    solve_round,
)
from capsule.rules.game import ROUNDS
from capsule.rules.scoring import ALL_DICE, FARKLE


def solve_percents() -> NDArray[np.uint8]:
    """The chance of rolling on, by rounds, dice, steps needed and steps at stake.

    0 stands for anything under 1%, and 100 for anything over 99%.
    """
    needs, stakes = np.ogrid[: FURTHEST // STEP + 1, : HIGHEST_SHIPPED_STAKE // STEP + 1]
    solved = (_solve_every_need(later) for later in shipped_odds()[0, :ROUNDS])
    chances = [each[np.maximum(0, needs - stakes), :, needs].transpose(2, 0, 1) for each in solved]
    exact = 100 * np.array(chances)
    return np.select([exact < 1, exact > 99], [0, 100], np.rint(exact)).astype(np.uint8)


def _solve_every_need(later: Chances) -> Chances:
    return solve_round(FARKLE, np.tile(later, (len(later), 1)).T, list(range(len(later))))


def solve_odds() -> Chances:
    """The chances by way of playing, rounds and steps. This takes seconds, so odds.npy holds it."""
    size = FURTHEST // STEP + 1
    odds = np.zeros((2, ROUNDS + 1, size))
    odds[:, :, 0] = 1
    ending = _average_round(size)
    for rounds in range(1, ROUNDS + 1):
        odds[0, rounds, 1:] = _solve_every_need(odds[0, rounds - 1])[:, -1].diagonal()[1:]
        short = np.convolve(ending, 1 - odds[1, rounds - 1])[:size]
        odds[1, rounds] = 1 - short
    return odds


def _average_round(size: int) -> Chances:
    """The chance that the average coach ends a round on each number of steps below `size`."""
    coach = coach_for(FARKLE)
    ending, rolling = np.zeros(2 * size), np.zeros((2 * size, ALL_DICE + 1))
    rolling[0, ALL_DICE] = 1
    # Past `size` the coach always banks, since it never rolls with so much at stake.
    for steps in range(size):
        for dice, offers in FARKLE.offers.items():
            ending[0] += rolling[steps, dice] * FARKLE.risk[dice]
            for offer, chance in offers.items():
                stakes = [(steps * STEP + points, left) for points, left in offer]
                stake, left = max(stakes, key=lambda keep: coach.rolling(keep[1], keep[0]))
                if coach.rolling(left, stake) > stakes[-1][0]:
                    rolling[stake // STEP, left] += rolling[steps, dice] * chance
                else:
                    ending[stakes[-1][0] // STEP] += rolling[steps, dice] * chance
    return ending[:size]


if __name__ == "__main__":
    folder = Path(chase.__file__).parent
    # The percents are solved from the odds, which are read back from their file.
    np.save(folder / "odds.npy", solve_odds())
    np.savez_compressed(folder / "percents.npz", solve_percents())
