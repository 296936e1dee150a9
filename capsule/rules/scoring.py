"""What dice are worth. Farkle and Xarkle differ only in the table they pass in."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, combinations_with_replacement, permutations
from math import factorial, prod
from typing import NamedTuple

from capsule.rules.refusal import IllegalMove

# Faces in rising order, such as "14445": one spelling for pages, URLs and the database.
Dice = str
# The points, and the dice then left to roll, of each of a roll's best keeps.
Offer = tuple[tuple[int, int], ...]

FACES = "123456"
ALL_DICE = 6


class Keep(NamedTuple):
    dice: Dice
    points: int
    to_roll: int
    fills: bool


def in_order(faces: Iterable[str]) -> Dice:
    return "".join(sorted(faces))


def without(dice: Dice, taken: Dice) -> Dice:
    for face in taken:
        dice = dice.replace(face, "", 1)
    return dice


def every_roll(count: int) -> dict[Dice, int]:
    """Each distinct roll of `count` dice, and how many of the 6**count throws give it."""
    return {
        "".join(faces): factorial(count) // prod(map(factorial, Counter(faces).values()))
        for faces in combinations_with_replacement(FACES, count)
    }


@dataclass(frozen=True)
class ScoringTable:
    one: int
    five: int
    three_ones: int
    triple_per_pip: int
    four_alike: int
    five_alike: int
    six_alike: int
    three_pairs: int
    four_and_pair: int
    straight: int
    two_triples: int

    def _rows(self) -> dict[Dice, int]:
        rows = {"1": self.one, "5": self.five, FACES: self.straight}
        for face in FACES:
            rows[face * 3] = self.three_ones if face == "1" else self.triple_per_pip * int(face)
            rows[face * 4] = self.four_alike
            rows[face * 5] = self.five_alike
            rows[face * 6] = self.six_alike
        for first, second in permutations(FACES, 2):
            rows[in_order(first * 4 + second * 2)] = self.four_and_pair
            rows[in_order(first * 3 + second * 3)] = self.two_triples
        for faces in combinations(FACES, 3):
            rows[in_order(faces * 2)] = self.three_pairs
        return rows

    @cached_property
    def points(self) -> Mapping[Dice, int]:
        """Every legal keep, worth its best split into rows."""
        rows = self._rows()
        best = dict(rows)
        for size in range(1, ALL_DICE):
            for dice in [dice for dice in best if len(dice) == size]:
                for row, worth in rows.items():
                    if size + len(row) <= ALL_DICE:
                        joined = in_order(dice + row)
                        best[joined] = max(best.get(joined, 0), best[dice] + worth)
        return best

    @cached_property
    def keeps(self) -> Mapping[Dice, list[Keep]]:
        """For every roll, every legal keep: fewest dice first, then fewest points."""
        counts = range(1, ALL_DICE + 1)
        return {roll: self._keeps(roll) for count in counts for roll in every_roll(count)}

    def _keeps(self, roll: Dice) -> list[Keep]:
        sizes = range(1, len(roll) + 1)
        parts = {"".join(part) for size in sizes for part in combinations(roll, size)}
        keeps = [self._keep(roll, part) for part in parts if part in self.points]
        return sorted(keeps, key=lambda keep: (len(keep.dice), keep.points, keep.dice))

    @cached_property
    def best_keeps(self) -> Mapping[Dice, tuple[Keep, ...]]:
        """For every roll, the best keep of each size. The last takes all that scores."""
        return {
            roll: tuple({len(keep.dice): keep for keep in keeps}.values())
            for roll, keeps in self.keeps.items()
        }

    @cached_property
    def offers(self) -> Mapping[int, Mapping[Offer, float]]:
        """By the number of dice rolled, the chance of each offer that a scoring roll can make."""
        offers: dict[int, dict[Offer, float]] = {}
        for count in range(1, ALL_DICE + 1):
            chances = offers[count] = {}
            for roll, ways in every_roll(count).items():
                if offer := tuple((keep.points, keep.to_roll) for keep in self.best_keeps[roll]):
                    chances[offer] = chances.get(offer, 0) + ways / len(FACES) ** count
        return offers

    @cached_property
    def risk(self) -> Mapping[int, float]:
        """The chance that nothing scores, by the number of dice rolled."""
        return {count: 1 - sum(offers.values()) for count, offers in self.offers.items()}

    def fill_chance(self, count: int) -> float:
        """The chance that all of so many dice score."""
        return sum(p for offer, p in self.offers[count].items() if offer[-1][1] == ALL_DICE)

    def keep(self, roll: Dice, dice: Dice) -> Keep:
        """Take `dice` from `roll`, or say which die is wrong."""
        if missing := without(dice, roll):
            raise IllegalMove("not_rolled", face=missing[0], rolled=roll.count(missing[0]))
        if dice not in self.points:
            scoring = self.best_keeps[dice]
            idle = without(dice, scoring[-1].dice if scoring else "")
            raise IllegalMove("does_not_score", face=idle[0])
        return self._keep(roll, dice)

    def _keep(self, roll: Dice, dice: Dice) -> Keep:
        left = len(roll) - len(dice)
        return Keep(dice, self.points[dice], left or ALL_DICE, fills=not left)


FARKLE = ScoringTable(
    one=100,
    five=50,
    three_ones=1000,
    triple_per_pip=100,
    four_alike=1000,
    five_alike=2000,
    six_alike=3000,
    three_pairs=1500,
    four_and_pair=1500,
    straight=1500,
    two_triples=2500,
)
XARKLE = replace(FARKLE, three_ones=300)
