"""Which days count for a player. The store's view `counted_games` says which games do.

A void game is left out of everything. The games of a void day stay on its leaderboard and in
the records, but earn no points and are in no average.
"""

from collections.abc import Set
from datetime import date
from typing import Literal, NamedTuple


class Exceptions(NamedTuple):
    """The days that are out of the ordinary for one player."""

    void_days: Set[date]
    void_games: Set[date]  # the days on which the player's own game is void
    excused_days: Set[date]  # those that the capsule's own trouble spoiled


def counts(day: date, toward: Literal["month", "streak"], exceptions: Exceptions) -> bool:
    """Toward the month: whether the day can earn points and goes into the average.

    Toward a streak: whether missing the day breaks one.
    """
    if day in exceptions.void_days or day in exceptions.void_games:
        return False
    return toward == "month" or day not in exceptions.excused_days
