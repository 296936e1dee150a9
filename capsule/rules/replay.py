"""Play a recorded game again from its dice, to find where the record is not true."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from capsule.rules.game import Game, Roll, Roller
from capsule.rules.moves import Move
from capsule.rules.refusal import Refusal


class Difference(NamedTuple):
    """One side is None where the record stops early or runs on."""

    recorded: Roll | None
    replayed: Roll | None

    def __str__(self) -> str:
        roll = self.replayed or self.recorded
        assert roll is not None
        where = f"round {roll.round}, roll {roll.number}"
        if self.recorded is None:
            return f"{where} is missing from the record"
        if self.replayed is None:
            return f"{where} is recorded but was never rolled"
        fields = zip(Roll._fields, self.recorded, self.replayed, strict=True)
        field, recorded, replayed = next(each for each in fields if each[1] != each[2])
        return f"{where} differs: {field} recorded as {recorded!r}, recomputed as {replayed!r}"


def first_difference(rolls: Sequence[Roll], roller: Roller) -> Difference | None:
    game = Game.opening(roller)
    for roll in rolls:
        if roll.move is not None:
            try:
                game = game.after(Move.parse(str(roll.move)), roller)
            except Refusal:
                break
    pairs = zip_longest(rolls, game.rolls)
    return next((Difference(*pair) for pair in pairs if pair[0] != pair[1]), None)
