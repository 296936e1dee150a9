"""Days in a row with a finished game."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from capsule.rules.days import DAY
from capsule.rules.standings.counting import Exceptions, counts


class Attendance(NamedTuple):
    """A player's finished games. `streak` is as it stood on the last day with one."""

    games: int = 0
    last_day: date = date.min
    streak: int = 0
    longest_streak: int = 0

    def after(self, finished: Sequence[date], exceptions: Exceptions) -> "Attendance":
        """Carry on through more days with a finished game, oldest first."""
        games, last_day, streak, longest = self
        for day in finished:
            if day - last_day > DAY and not _missed_none(last_day, day, exceptions):
                longest, streak = max(longest, streak), 0
            last_day, streak = day, streak + 1
        return Attendance(games + len(finished), last_day, streak, max(longest, streak))

    def current_streak(self, last_final: date, exceptions: Exceptions) -> int:
        """A streak lasts until a day becomes final without a finished game."""
        return self.streak if _missed_none(self.last_day, last_final + DAY, exceptions) else 0


def _missed_none(after: date, before: date, exceptions: Exceptions) -> bool:
    between = (after + age * DAY for age in range(1, (before - after).days))
    return not any(counts(day, "streak", exceptions) for day in between)
