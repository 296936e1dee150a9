"""Days that players could not play, or lost. Missing one breaks no streak."""

from collections.abc import Iterable
from datetime import date, datetime

from capsule.rules.days import DAY, days_from
from capsule.store.store import Store

# A clock that leaps centuries ahead must not fill the database.
_LONGEST = 366 * DAY


def excuse(store: Store, days: Iterable[date]) -> None:
    with store.writing():
        for day in (new := set(days) - store.days.exceptions()[0].excused_days):
            store.closing.note(day, excused=True)
        if new:
            store.attendances.forget()


def span(store: Store, first: date, last: date) -> list[date]:
    """The days from `first` to `last` that the capsule could have had, up to a year of them."""
    first = max(first, store.days.opened(last))
    return days_from(first, min(last, first + _LONGEST))


def note_outage(store: Store, start: datetime, end: datetime) -> None:
    """Add to the time that the capsule was down on each day, and excuse those that lost most."""
    add = """INSERT INTO days (day, seconds_down) VALUES (?, ?) ON CONFLICT (day) DO UPDATE
        SET seconds_down = seconds_down + excluded.seconds_down RETURNING seconds_down"""
    with store.writing():
        calendar, mostly_down = store.days.calendar(), []
        for day in span(store, calendar.local_date(start), calendar.local_date(end)):
            begins, ends = calendar.start(day), calendar.start(day + DAY)
            lost = (min(end, ends) - max(start, begins)).total_seconds()
            if 2 * store.db.value(add, [str(day), round(lost)]) > (ends - begins).total_seconds():
                mostly_down.append(day)
        excuse(store, mostly_down)
