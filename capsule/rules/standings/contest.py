"""A player's month against the house, which is taken by beating it on two days in five."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Literal, NamedTuple

from capsule.rules.days import Month
from capsule.rules.standings.house import Match

FEWEST_DAYS = 5


def wins_needed(days: int) -> int:
    return days * 2 // 5


class Contest(NamedTuple):
    """Only wins count. The house's score is known beforehand, so losses could be skipped."""

    month: Month
    days: int
    won_on: list[date]
    days_to_play: int

    @classmethod
    def over(
        cls, month: Month, days: Sequence[date], matches: Mapping[date, Match], open_from: date
    ) -> "Contest":
        """The contest over the `days` that count for a player.

        A day from `open_from` on can still be won, unless its match is already settled.
        """
        won_on = [day for day in days if day in matches and matches[day].result == "won"]
        to_play = [day for day in days if day >= open_from and day not in matches]
        return cls(month, len(days), won_on, len(to_play))

    @property
    def wins(self) -> int:
        return len(self.won_on)

    @property
    def needed(self) -> int:
        return wins_needed(self.days)

    @property
    def state(self) -> Literal["too_short", "open", "taken", "out_of_reach", "kept"]:
        if self.days < FEWEST_DAYS:
            return "too_short"
        if self.wins >= self.needed:
            return "taken"
        if self.wins + self.days_to_play >= self.needed:
            return "open"
        return "out_of_reach" if self.days_to_play else "kept"

    @property
    def is_decided(self) -> bool:
        return self.state in ("taken", "kept")

    @property
    def taken_on(self) -> date | None:
        return self.won_on[self.needed - 1] if self.state == "taken" else None
