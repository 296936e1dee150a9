"""The house: the opponent of every day, which always makes the move with the best average."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from capsule.rules import dice
from capsule.rules.coach.average import coach_for
from capsule.rules.game import Game
from capsule.rules.scoring import FARKLE

PLAYER_ID = 0


@lru_cache(maxsize=32)
def game(secret: bytes) -> Game:
    """Its whole game under a day's secret."""
    roller = dice.roller(secret, PLAYER_ID)
    played = Game.opening(roller)
    while not played.over:
        best = coach_for(FARKLE).options(played.roll.dice, played.roll.stake)[0]
        played = played.after(best.move, roller)
    return played


class Match(NamedTuple):
    """A player's score against the house's."""

    score: int
    house: int
    finished: bool = True

    @property
    def margin(self) -> int:
        return abs(self.score - self.house)

    @property
    def result(self) -> Literal["won", "lost", "drawn"]:
        if self.score == self.house:
            return "drawn"
        return "won" if self.score > self.house else "lost"


class Tally(NamedTuple):
    won: int
    lost: int
    drawn: int

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip((0, 0, 0), *tallies, strict=True)))
