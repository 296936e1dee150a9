"""Which day it is, which days are final, and the months they fall in."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

DAY = timedelta(days=1)
GRACE = timedelta(minutes=30)
_MINUTE = timedelta(minutes=1)


class Month(NamedTuple):
    year: int
    month: int

    @classmethod
    def of(cls, day: date) -> "Month":
        return cls(day.year, day.month)

    @classmethod
    def parse(cls, text: str) -> "Month":
        return cls.of(date.fromisoformat(f"{text}-01"))

    @property
    def first(self) -> date:
        return date(self.year, self.month, 1)

    @property
    def last(self) -> date:
        return self.next.first - DAY

    @property
    def previous(self) -> "Month":
        return Month.of(self.first - DAY)

    @property
    def next(self) -> "Month":
        return Month.of(self.first + 31 * DAY)

    def __str__(self) -> str:
        return f"{self.year:04}-{self.month:02}"


def last_whole_month(through: date) -> Month:
    return Month.of(through + DAY).previous


class Moment(NamedTuple):
    """Where the calendar stands. The time left is in whole minutes, rounded up."""

    today: date
    last_final: date
    time_left: timedelta

    @property
    def open_days(self) -> tuple[date, ...]:
        """The days that accept moves, oldest first."""
        yesterday = self.today - DAY
        return (self.today,) if self.is_final(yesterday) else (yesterday, self.today)

    @property
    def last_final_month(self) -> Month:
        return last_whole_month(self.last_final)

    def is_final(self, day: date) -> bool:
        return day <= self.last_final


@dataclass(frozen=True)
class Calendar:
    zone: tzinfo
    # A move to a zone further west must not reopen a day whose secret is out.
    final_through: date = date.min

    def start(self, day: date) -> datetime:
        # In UTC, so that sums count real time across a daylight-saving change.
        return datetime.combine(day, time(), self.zone).astimezone(UTC)

    def final_at(self, day: date) -> datetime:
        return self.start(day + DAY) + GRACE

    def at(self, now: datetime) -> Moment:
        today = max(now.astimezone(self.zone).date(), self.final_through + DAY)
        yesterday = today - DAY
        last_final = yesterday if now >= self.final_at(yesterday) else yesterday - DAY
        time_left = -((now - self.start(today + DAY)) // _MINUTE) * _MINUTE
        return Moment(today, max(last_final, self.final_through), time_left)
