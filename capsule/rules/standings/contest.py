"""A player's month against the house, which is taken by beating it on two days in five."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Literal, NamedTuple

from capsule.rules.days import DAY, Month
from capsule.rules.standings.counting import Exceptions, counts
from capsule.rules.standings.house import Match

FEWEST_DAYS = 5
_FEWEST_WINS = 2


def wins_needed(days: int) -> int:
    return max(days * 2 // 5, _FEWEST_WINS)


class Contest(NamedTuple):
    """Only wins count. The house's score is known beforehand, so losses could be skipped."""

    month: Month
    is_long_enough: bool
    needed: int
    matches: Mapping[date, Match]
    won_on: list[date]
    days_to_play: int
    lost_on: date | None  # the day that left too few to win

    @classmethod
    def over(
        cls,
        month: Month,
        days: Sequence[date],
        exceptions: Exceptions,
        matches: Mapping[date, Match],
        open_from: date,
    ) -> "Contest":
        """The contest over a player's `days`, of which those that are void do not count.

        A day from `open_from` on can still be won, unless its match is already settled.
        """
        counted = [day for day in days if counts(day, "month", exceptions)]
        played = {day: matches[day] for day in counted if day in matches}
        won = [day for day, match in played.items() if match.result == "won"]
        to_play = [day for day in counted if day >= open_from and day not in matches]
        needed = wins_needed(len(counted))
        gone = sorted({*counted} - {*won, *to_play})
        lost_on = next(iter(gone[max(0, len(counted) - needed) :]), None)
        return cls(month, len(days) >= FEWEST_DAYS, needed, played, won, len(to_play), lost_on)

    @property
    def wins(self) -> int:
        return len(self.won_on)

    @property
    def state(self) -> Literal["none", "open", "taken", "out_of_reach", "kept"]:
        """There is none if the player joined too late, or was away until it was too late."""
        if not self.is_long_enough:
            return "none"
        if self.wins >= self.needed:
            return "taken"
        if self.wins + self.days_to_play >= self.needed:
            return "open"
        if not self.matches:
            return "none"
        return "out_of_reach" if self.days_to_play else "kept"

    @property
    def is_decided(self) -> bool:
        return self.state in ("taken", "kept")

    @property
    def taken_on(self) -> date | None:
        return self.won_on[self.needed - 1] if self.state == "taken" else None

    def slipped_away(self, today: date) -> bool:
        """Whether today's game put it out of reach, or not finishing yesterday's has done so."""
        if today in self.matches:
            return self.lost_on == today
        yesterday = self.matches.get(today - DAY)
        return self.lost_on == today - DAY and not (yesterday and yesterday.finished)
