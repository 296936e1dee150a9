"""Which day it is, which days are final, and the months they fall in."""

from calendar import monthrange
from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

DAY = timedelta(days=1)
GRACE = timedelta(minutes=30)
# No capsule is older than this. A computer with no clock battery starts up long before it.
EARLIEST = datetime(2025, 1, 1, tzinfo=UTC)
_MINUTE = timedelta(minutes=1)
_FURTHEST_ZONES = timedelta(hours=26)
# A clock that is behind by less than this is simply waited for.
_LONGEST_SLIP = timedelta(hours=3)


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
        return date(self.year, self.month, monthrange(self.year, self.month)[1])

    @property
    def previous(self) -> "Month":
        return Month.of(self.first - DAY)

    @property
    def next(self) -> "Month":
        return Month.of(self.first + 31 * DAY)

    @property
    def year_ago(self) -> "Month":
        return Month(self.year - 1, self.month)

    def __str__(self) -> str:
        return f"{self.year:04}-{self.month:02}"


def days_from(first: date, last: date) -> list[date]:
    return [first + age * DAY for age in range((last - first).days + 1)]


class Moment(NamedTuple):
    """The calendar as one request sees it."""

    today: date
    last_final: date
    open_days: tuple[date, ...]  # those that accept moves, oldest first
    time_left: timedelta | None  # in whole minutes; None while the clock is adrift

    @property
    def yesterday(self) -> date:
        return self.today - DAY

    @property
    def month(self) -> Month:
        return Month.of(self.today)

    @property
    def days_left(self) -> int:
        """The days left in the month, today included."""
        return (self.month.last - self.today).days + 1

    @property
    def last_final_month(self) -> Month:
        return Month.of(self.last_final + DAY).previous

    def is_final(self, day: date) -> bool:
        return day <= self.last_final


class Calendar(NamedTuple):
    """A day is final once that is recorded, and then stays so whatever the clock says."""

    zone: tzinfo
    final_through: date
    # Days that were open when the time zone changed, and when they were due to close then.
    promised: Mapping[date, datetime]

    def start(self, day: date) -> datetime:
        # In UTC, so that sums count real time across a daylight-saving change.
        return datetime.combine(day, time(), self.zone).astimezone(UTC)

    def final_at(self, day: date) -> datetime:
        promises = [until for promised, until in self.promised.items() if promised <= day]
        return max([self.start(day + DAY) + GRACE, *promises]).astimezone(UTC)

    def closing_time(self, day: date) -> time:
        return self.final_at(day).astimezone(self.zone).time()

    def local_date(self, now: datetime) -> date:
        return now.astimezone(self.zone).date()

    def today(self, now: datetime) -> date:
        return max(self.local_date(now), self.final_through + DAY, *self.promised)

    def due_final(self, now: datetime) -> date:
        """The last day that is final, or should now be made so."""
        day = self.today(now) - DAY
        while day > self.final_through and now < self.final_at(day):
            day -= DAY
        return day

    def lag(self, now: datetime) -> timedelta:
        """How far the clock is behind the day being played, beyond what a new zone explains."""
        today = self.today(now)
        excused = _FURTHEST_ZONES if today in self.promised else timedelta()
        return max(timedelta(), self.start(today) - now - excused)

    def adrift(self, now: datetime) -> bool:
        return self.lag(now) > _LONGEST_SLIP

    def at(self, now: datetime) -> Moment:
        today = self.today(now)
        open_days = tuple(days_from(self.due_final(now) + DAY, today))
        time_left = -((now - self.start(today + DAY)) // _MINUTE) * _MINUTE
        adrift = time_left > DAY and self.adrift(now)
        return Moment(today, self.final_through, open_days, None if adrift else time_left)
