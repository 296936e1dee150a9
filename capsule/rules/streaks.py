"""Days in a row with a finished game."""

from collections.abc import Container, Iterable
from datetime import date
from typing import NamedTuple

from capsule.rules.days import DAY


class Streak(NamedTuple):
    last_day: date
    length: int

    def lasts_through(self, day: date, excused: Container[date]) -> bool:
        """Nobody has to play on an excused day, such as one that the operator voided."""
        missed = (self.last_day + age * DAY for age in range(1, (day - self.last_day).days + 1))
        return all(each in excused for each in missed)


NO_STREAK = Streak(date.min, 0)


def streaks(finished: Iterable[date], excused: Container[date], streak: Streak) -> dict[date, int]:
    """The streak's length after each finished game, carrying on from `streak`."""
    lengths = {}
    for day in finished:
        streak = Streak(day, streak.length + 1 if streak.lasts_through(day - DAY, excused) else 1)
        lengths[day] = streak.length
    return lengths
