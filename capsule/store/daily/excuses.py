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


def note_outage(store: Store, mark: datetime, end: datetime) -> Outage | None:
    """Add to the time that the capsule was down on each day, and excuse those that lost most."""
    add = """INSERT INTO days (day, seconds_down) VALUES (?, ?) ON CONFLICT (day) DO UPDATE
        SET seconds_down = seconds_down + excluded.seconds_down RETURNING seconds_down"""
    calendar, mostly_down = store.days.calendar(), []
    # The mark may be missing, another database's, or from a clock that ran ahead. Then all that
    # is known is that the capsule was up on its first open day, to make the day before final.
    first_open = calendar.start(calendar.final_through + DAY)
    start = mark if first_open <= mark <= end + DAY else first_open
    if not EARLIEST < start < end:
        return None
    for day in span(store, calendar.local_date(start), calendar.local_date(end)):
        begins, ends = calendar.start(day), calendar.start(day + DAY)
        lost = (min(end, ends) - max(start, begins)).total_seconds()
        if 2 * store.db.value(add, [str(day), round(lost)]) > (ends - begins).total_seconds():
            mostly_down.append(day)
    store.closing.excuse(mostly_down)
    return Outage(start, end, mostly_down)
