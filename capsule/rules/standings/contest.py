"""A player's month against the house, which is taken by beating it on two days in five."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import Literal, NamedTuple

from capsule.rules.days import DAY, Month
from capsule.rules.standings.counting import Exceptions, counts
from capsule.rules.standings.house import Match, Tally

FEWEST_DAYS = 5
_FEWEST_WINS = 2
# Someone who has been away for this many days is only welcomed back, and hears of no defeat.
A_BREAK = 7
# Needing to win this share of the days that are left leaves little hope.
_ALL_BUT_GONE = 0.75
_WITHIN_SIGHT = 3  # wins

News = Literal[
    "open", "stood", "just_taken", "taken", "just_kept", "kept", "out_of_reach", "wins",
    "next_month", "none",
]  # fmt: skip


def wins_needed(days: int) -> int:
    return max(days * 2 // 5, _FEWEST_WINS)


def months_taken(tallies: Mapping[Month, Tally], first: date, odd: Exceptions) -> Iterator[Month]:
    """What a `Contest` for each month since `first` would find, without going through its days."""
    unusual = {day for days in odd for day in days if day >= first}
    void = Counter(Month.of(day) for day in unusual if not counts(day, "month", odd))
    for month, tally in tallies.items():
        days = (month.last - max(first, month.first)).days + 1
        if days >= FEWEST_DAYS and tally.won >= wins_needed(days - void[month]):
            yield month


class Contest(NamedTuple):
    """Only wins count. The house's score is known beforehand, so losses could be skipped."""

    month: Month
    is_long_enough: bool
    needed: int
    matches: Mapping[date, Match]
    won_on: list[date]
    days_to_play: int
    lost_on: date | None  # the day that left too few to win
    came_back_late: bool  # after a break, with the month all but gone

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
        there = [-1, *(at for at, day in enumerate(counted) if day in played or day in to_play)]
        returns = (counted[at:] for before, at in pairwise(there) if at - before > A_BREAK)
        late = any(
            needed - sum(day < rest[0] for day in won) >= _ALL_BUT_GONE * len(rest)
            for rest in returns
        )
        is_long_enough = len(days) >= FEWEST_DAYS
        return cls(month, is_long_enough, needed, played, won, len(to_play), lost_on, late)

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
    def is_news_to_player(self) -> bool:
        """Whether to bring them the verdict. A month that they came back to late is not mourned."""
        return self.state == "taken" or (self.state == "kept" and not self.came_back_late)

    @property
    def taken_on(self) -> date | None:
        return self.won_on[self.needed - 1] if self.state == "taken" else None

    def news(self, today: date, day: date | None) -> News:
        """What to tell of the month, on a page about `day`'s game or about none."""
        state = self.state
        if state == "taken":
            return "just_taken" if day == self.taken_on else state
        if self.month != Month.of(today) or day not in (None, today):
            if state == "open" and not self.came_back_late:
                return "stood"
            return "kept" if state == "kept" else "none"
        if state == "none":
            return "next_month"
        if state == "open" and (
            not self.came_back_late or self.needed - self.wins <= _WITHIN_SIGHT
        ):
            return state
        if not self.came_back_late and self._slipped_away(today):
            return "just_kept" if state == "kept" else "out_of_reach"
        return "wins" if self.wins else "next_month"

    def _slipped_away(self, today: date) -> bool:
        """Whether today's game put it out of reach, or not finishing yesterday's has done so."""
        if today in self.matches:
            return self.lost_on == today
        yesterday = self.matches.get(today - DAY)
        return self.lost_on == today - DAY and not (yesterday and yesterday.finished)
