"""The play that maximises the average score, solved from a scoring table."""

from collections.abc import Mapping
from functools import cache
from itertools import count
from math import ceil, gcd
from typing import NamedTuple

from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import ALL_DICE, Dice, Offer, ScoringTable

_COUNTS = range(1, ALL_DICE + 1)


class Option(NamedTuple):
    """A move, and the points that the round will end with on average if it is made."""

    move: Move
    worth: float


class Coach:
    """Solves by backward induction over the stake, which only ever grows within a round.

    Above a ceiling, one more roll loses more to a farkle than it gains, for any number of
    dice, and that stays so at every higher stake. There banking is best and a roll's worth
    has a closed form, so the induction starts from exact values and cuts nothing off.
    """

    def __init__(self, table: ScoringTable) -> None:
        self.table = table
        self._step = gcd(*table.points.values())
        chances = table.offers
        self._gain = {
            dice: sum(chance * keeps[-1][0] for keeps, chance in chances[dice].items())
            for dice in _COUNTS
        }
        break_even = max(self._gain[dice] / table.risk[dice] for dice in _COUNTS)
        self._ceiling = ceil(break_even / self._step) * self._step
        self._solved: dict[tuple[int, int], float] = {}
        for stake in range(self._ceiling - self._step, -1, -self._step):
            for dice in _COUNTS:
                self._solved[dice, stake] = self._average(chances[dice], stake)

    def _average(self, chances: Mapping[Offer, float], stake: int) -> float:
        average = 0.0
        for offer, chance in chances.items():
            best: float = stake + offer[-1][0]
            for points, left in offer:
                if (worth := self.rolling(left, stake + points)) > best:
                    best = worth
            average += chance * best
        return average

    def rolling(self, dice: int, stake: int) -> float:
        """The round's average points if `dice` are rolled now and the rest is played best."""
        if stake >= self._ceiling:
            return (1 - self.table.risk[dice]) * stake + self._gain[dice]
        return self._solved[dice, stake]

    @property
    def round_par(self) -> float:
        return self.rolling(ALL_DICE, 0)

    def bank_from(self, dice: int) -> int:
        """The lowest stake at which banking is as good as rolling `dice` dice."""
        return next(stake for stake in count(0, self._step) if stake >= self.rolling(dice, stake))

    def worth(self, roll: Dice, stake: int, move: Move) -> float:
        if move == BANK:
            return stake + self.table.best_keeps[roll][-1].points
        keep = self.table.keep(roll, move.kept)
        return self.rolling(keep.to_roll, stake + keep.points)

    def options(self, roll: Dice, stake: int) -> list[Option]:
        """The moves worth considering, best first. Banking wins a tie, and a farkle has none."""
        keeps = self.table.best_keeps[roll]
        if not keeps:
            return []
        options = [Option(BANK, stake + keeps[-1].points)]
        for keep in keeps:
            options.append(Option(Move(keep.dice), self.rolling(keep.to_roll, stake + keep.points)))
        return sorted(options, key=lambda option: -option.worth)


@cache
def coach_for(table: ScoringTable) -> Coach:
    """A table is solved once, when it is first needed."""
    return Coach(table)
