"""A player who has read /strategy, and knows nothing else but the scoring."""

import re
from functools import cache
from math import inf

from capsule.rules.game import Roll
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import FARKLE, every_roll

WORDING = (
    r"# Strategy\n"
    r"Three rules of thumb average ([\d,]+) a game\. Perfect play averages 6,016\.\n\n"
    r"1\. (If every die scores, keep them all and roll six again\.)\n\n"
    r"2\. (If this roll alone scores (\d+) or less, keep as few dice as you can "
    r"\(a 1 rather than a 5\)\. If it scores more, keep all that score\.)\n\n"
    r"3\. (Count the dice you would roll next\. With one or two, bank instead\. "
    r"With three, bank if Bank offers (\d+) or more\. "
    r"With four, bank if it offers ([\d,]+) or more\. In any other case, roll\.)\n\n"
    r"## Beating the house\nUntil you have passed the house, two things come first:\n\n"
    r"\* In any round, if Bank would take you past the house, bank\.\n"
    r"\* In the last round, if Bank would not beat the house, roll on, "
    r"unless your chance of beating it is (\d+)% or less\.\n\n"
    r"At any other time, keep to the three rules\.\n"
)


class Reader:
    """Someone who knows only the scoring and that page."""

    def __init__(self, page):
        promised, one, two, small, three, *figures = re.match(WORDING, page.text).groups()
        self.rules = {1: one, 2: two, 3: three}
        self.small = int(small)
        numbers = (int(each.replace(",", "")) for each in (promised, *figures))
        self.promised, with_three, with_four, self.long_shot = numbers
        self.bank_from = {1: 0, 2: 0, 3: with_three, 4: with_four}

    def keep(self, dice):
        keeps = FARKLE.keeps[dice]
        everything = max(keeps, key=lambda keep: keep.points)
        if everything.dice == dice or everything.points > self.small:
            return everything
        return min(keeps, key=lambda keep: (len(keep.dice), "1" not in keep.dice))

    def banks(self, roll, keep):
        return roll.bankable >= self.bank_from.get(keep.to_roll, inf)

    def move(self, roll):
        keep = self.keep(roll.dice)
        return BANK if self.banks(roll, keep) else Move(keep.dice)

    def broken(self, roll):
        """The rules that the move broke. A bank takes all that scores."""
        kept, due = FARKLE.keep(roll.dice, roll.kept), self.keep(roll.dice)
        if roll.move == self.move(roll):
            return set()
        if due.fills:
            return {1}
        wrong = {2: kept != due, 3: (roll.move == BANK) != self.banks(roll, kept)}
        return {rule for rule in wrong if wrong[rule]}

    def average(self):
        rolls = {n: [(d, w / 6**n) for d, w in every_roll(n).items()] for n in range(1, 7)}
        keeps = {dice: self.keep(dice) for dice in FARKLE.keeps if FARKLE.keeps[dice]}

        @cache
        def worth(count, stake):
            total = 0
            for dice, chance in rolls[count]:
                if keep := keeps.get(dice):
                    roll = Roll(1, 1, stake, dice)
                    stops = self.banks(roll, keep) or stake > 20_000  # which is all but never
                    total += chance * (
                        roll.bankable if stops else worth(keep.to_roll, stake + keep.points)
                    )
            return total

        for stake in range(20_000, 0, -2000):  # so that the recursion stays shallow
            worth(6, stake)
        return 10 * worth(6, 0)
