"""The play that maximises the chance of reaching a total. docs/coach.md has the method.

Inside this module points are counted in steps of 50, and arrays run over the steps still needed.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from capsule.rules.coach.average import Option, coach_for
from capsule.rules.game import ROUNDS, Roll
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import ALL_DICE, FARKLE, Offer, ScoringTable

STEP = 50
FURTHEST = 20_000
HIGHEST_SHIPPED_STAKE = 3000

Chances = NDArray[np.float64]


class Need(NamedTuple):
    """Points still to bank, in this many rounds. A round under way counts as one of them."""

    rounds: int
    points: int

    @classmethod
    def at(cls, roll: Roll, banked: int, total: int) -> "Need":
        return cls(ROUNDS - roll.round + 1, total - banked)

    @property
    def steps(self) -> int:
        return max(0, -(-self.points // STEP))

    @property
    def is_open(self) -> bool:
        """Whether there is still something to get, and not too much to solve."""
        return 0 < self.points <= FURTHEST

    @property
    def chance(self) -> float:
        """The chance from the start of the round, for someone who plays for it."""
        return self._looked_up(way=0)

    @property
    def chance_on_average(self) -> float:
        """The same chance, for someone who plays for the average."""
        return self._looked_up(way=1)

    def _looked_up(self, way: int) -> float:
        chance = float(shipped_odds()[way, self.rounds, self.steps])
        return _uncertain(chance) if self.rounds and self.steps else chance


class Chase:
    """The round under way, solved for several needs at once: that costs little more than one."""

    def __init__(self, needs: Iterable[Need], table: ScoringTable = FARKLE) -> None:
        """The shipped odds are Farkle's, so another table can be solved only for a last round."""
        self._table = table
        self._columns = {need: column for column, need in enumerate(set(needs))}
        if self._columns:
            later = shipped_odds()[0, [need.rounds - 1 for need in self._columns]].T
            self._rolling = solve_round(table, later, [need.steps for need in self._columns])

    def rolling(self, need: Need, stake: int, dice: int) -> float:
        """The chance if `dice` are rolled now and the rest is played best."""
        left = max(0, need.steps - stake // STEP)
        return _uncertain(float(self._rolling[left, dice - 1, self._columns[need]]))

    def worth(self, need: Need, roll: Roll, move: Move | None) -> float:
        """The chance after a move. None is leaving the game, which ends all hope."""
        if move is None:
            return 0
        if move == BANK:
            return banking(need, roll.bankable)
        keep = self._table.keep(roll.dice, move.kept)
        return self.rolling(need, roll.stake + keep.points, keep.to_roll)

    def options(self, need: Need, roll: Roll) -> list[Option]:
        """The moves worth considering, likeliest first. The average coach breaks ties."""
        moves = [option.move for option in coach_for(FARKLE).options(roll.dice, roll.stake)]
        options = [Option(move, self.worth(need, roll, move)) for move in moves]
        return sorted(options, key=lambda option: -round(option.worth, 12))

    def bank_from(self, need: Need, dice: int) -> int:
        """The lowest stake at which banking is as good as rolling `dice` dice."""
        stakes = range(STEP, need.points + 2 * STEP, STEP)
        return next(
            stake for stake in stakes if banking(need, stake) >= self.rolling(need, stake, dice)
        )


def banking(need: Need, stake: int) -> float:
    """The chance once the round ends with `stake` banked. A farkle banks 0."""
    return Need(need.rounds - 1, need.points - stake).chance


def best_chance(need: Need, roll: Roll) -> float:
    """The chance after the best move, to a percent. Play pages show these, so most are shipped."""
    if roll.bankable > HIGHEST_SHIPPED_STAKE:
        return Chase([need]).options(need, roll)[0].worth
    rolling = max(_percent(need, roll, Move(each.keep.dice)) for each in roll.choices)
    return max(banking(need, roll.bankable), _uncertain(rolling / 100))


def may_be_better(need: Need, roll: Roll, move: Move, other: Move) -> bool:
    """False if the shipped percents show that `move` is not a whole percent better than `other`."""
    is_shipped = roll.bankable <= HIGHEST_SHIPPED_STAKE
    return not is_shipped or _percent(need, roll, move) > _percent(need, roll, other)


def _percent(need: Need, roll: Roll, move: Move) -> int:
    if move == BANK:
        return round(100 * banking(need, roll.bankable))
    stake, dice = roll.stake + roll.points_of(move), roll.to_roll(move)
    return int(_shipped_percents()[need.rounds - 1, dice - 1, need.steps, stake // STEP])


def _uncertain(chance: float) -> float:
    """Only what is settled may be exactly 0 or 1, but floats round a near thing to those."""
    return min(max(chance, 1e-15), 1 - 1e-15)


def solve_round(table: ScoringTable, later: Chances, needs: list[int]) -> Chances:
    """The chance by steps left to win in this round, dice to roll, and need.

    `later[steps, need]` is the chance of so many steps in the rounds that follow. Every keep
    brings the goal nearer, so the induction runs outward from it and cuts nothing off.
    """
    reach, places, weights = _offers(table)
    risk = np.array([[table.risk[dice]] for dice in range(1, ALL_DICE + 1)])
    farkled = risk * later[needs, range(len(needs))]
    rolling = np.empty((max(needs) + 1, ALL_DICE, len(needs)))
    rolling[0] = 1 - risk + farkled
    # `best` is the better of banking and rolling on. Its first rows are past the goal, so are 1.
    best = np.ones(((reach + len(rolling)) * ALL_DICE, len(needs)))
    for left in range(1, len(rolling)):
        offered = np.maximum.reduce(best[left * ALL_DICE :].take(places, axis=0))
        rolling[left] = weights @ offered + farkled
        row = (reach + left) * ALL_DICE
        np.maximum(rolling[left], later[left], out=best[row : row + ALL_DICE])
    return rolling


@cache
def _offers(table: ScoringTable) -> tuple[int, NDArray[np.intp], Chances]:
    """What rolls can offer, in the form that `solve_round` needs.

    Gives the most steps that any keep gains, where the keeps of each offer lead, and the chance
    of each offer by the number of dice rolled.
    """
    reach = max(table.points.values()) // STEP
    chances: dict[Offer, Chances] = defaultdict(lambda: np.zeros(ALL_DICE))
    for rolled, offers in table.offers.items():
        for offer, chance in offers.items():
            # A fill has the most points and leaves the most dice, so no other keep can be better.
            fills = offer[-1][1] == ALL_DICE
            chances[offer[-1:] if fills else offer][rolled - 1] += chance
    widest = max(map(len, chances))
    places = [
        [
            (reach - points // STEP) * ALL_DICE + dice - 1
            for points, dice in (offer * widest)[:widest]
        ]
        for offer in chances
    ]
    return reach, np.array(places).T.copy(), np.array([*chances.values()]).T.copy()


@cache
def shipped_odds() -> Chances:
    with (files("capsule.rules.coach") / "odds.npy").open("rb") as file:
        odds: Chances = np.load(file)
    return odds


@cache
def _shipped_percents() -> NDArray[np.uint8]:
    with (files("capsule.rules.coach") / "percents.npz").open("rb") as file:
        percents: NDArray[np.uint8] = np.load(file)["arr_0"]
    return percents
