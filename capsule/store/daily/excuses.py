"""Days that players could not play, or lost. Missing one breaks no streak."""

from datetime import date, datetime
from typing import NamedTuple

from capsule.rules.days import DAY, EARLIEST, days_from
from capsule.store.store import Store

# A clock that leaps centuries ahead must not fill the database.
_LONGEST = 366 * DAY


class Outage(NamedTuple):
    start: datetime
    end: datetime
    excused: list[date]

    def __str__(self) -> str:
        ends = sorted({*self.excused[:1], *self.excused[-1:]})
        return (
            f"The capsule counts as down from {self.start:%Y-%m-%d %H:%M} to "
            f"{self.end:%Y-%m-%d %H:%M} UTC. Days excused: {' to '.join(map(str, ends)) or 'none'}."
        )


def span(store: Store, first: date, last: date) -> list[date]:
    """The days from `first` to `last` that the capsule could have had, up to a year of them."""
    first = max(first, store.days.opened(last))
    return days_from(first, min(last, first + _LONGEST))


def last_up(store: Store, mark: datetime) -> datetime:
    """When the capsule was last known to be up, given the mark that says so.

    A server that was up at the mark had made the earlier days final, so a true mark lies within
    the time of the first open day. Any other is missing, a copy's, another database's or from a
    wrong clock. Then all that is known is that the capsule was up as that day began.
    """
    calendar = store.days.calendar()
    first_open = calendar.final_through + DAY
    begins, closes = calendar.start(first_open), calendar.final_at(first_open)
    return mark if begins <= mark <= closes else begins


def note_outage(store: Store, start: datetime, end: datetime) -> Outage | None:
    """Add to the time that the capsule was down on each day, and excuse those that lost most."""
    add = """INSERT INTO days (day, seconds_down) VALUES (?, ?) ON CONFLICT (day) DO UPDATE
        SET seconds_down = seconds_down + excluded.seconds_down RETURNING seconds_down"""
    calendar, mostly_down = store.days.calendar(), []
    if not EARLIEST < start < end:
        return None
    for day in span(store, calendar.local_date(start), calendar.local_date(end)):
        begins, ends = calendar.start(day), calendar.start(day + DAY)
        lost = (min(end, ends) - max(start, begins)).total_seconds()
        if 2 * store.db.value(add, [str(day), round(lost)]) > (ends - begins).total_seconds():
            mostly_down.append(day)
    store.closing.excuse(mostly_down)
    return Outage(start, end, mostly_down)
