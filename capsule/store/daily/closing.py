"""When days become final."""

from datetime import date, datetime

from capsule.rules.days import DAY, days_from
from capsule.store.daily.attendance import Attendances
from capsule.store.daily.days import Days, Redraw
from capsule.store.daily.house import House
from capsule.store.database import Database


class Closing:
    def __init__(self, db: Database, days: Days, attendances: Attendances, house: House) -> None:
        self._db = db
        self._days = days
        self._attendances = attendances
        self._house = house

    def close_days(self, now: datetime) -> None:
        """Record as final every day whose time has come."""
        with self._db.writing():
            calendar = self._days.calendar()
            opened = self._days.opened(calendar.today(now))
            self._db.table("capsule").update(1, {"opened": str(opened)})
            self._finalise(calendar.due_final(now))

    def _finalise(self, through: date) -> None:
        before = self._days.calendar().final_through
        self._db.table("capsule").update(1, {"final_through": str(max(before, through))})
        self._attendances.forget()
        self._house.summarise()

    def adopt_zone(self, zone: str | None, now: datetime) -> str | None:
        """Store the zone, and give the one it replaces. No open day closes sooner for it."""
        query = "SELECT timezone FROM capsule"
        stored = self._db.value(query)
        zone = zone or stored or "UTC"
        if zone == stored:
            return None
        with self._db.writing():
            old_zone: str | None = self._db.value(query)
            if old_zone:
                self.close_days(now)
                old = self._days.calendar()
                open_days = old.at(now).open_days
                for day in open_days:
                    self.note(day, promised=old.final_at(day).isoformat())
            self._db.table("capsule").update(1, {"timezone": zone})
            if old_zone:
                self.excuse(days_from(open_days[-1], self._days.calendar().today(now)))
        return old_zone

    def excuse(self, days: list[date]) -> None:
        with self._db.writing():
            for day in days:
                self.note(day, excused=True)

    def note(self, day: date, **columns: object) -> None:
        days = self._db.table("days").insert({"day": str(day)}, ignore=True)
        days.update(str(day), columns)

    def carry_over(self, theirs: date, redraws: list[Redraw]) -> None:
        """Let a restored copy offer no dice whose secret has been published since it was made.

        `theirs` is the last final day of the database that it replaces.
        """
        ours = self._days.calendar().final_through
        with self._db.writing():
            for draw, first, last in redraws:
                # A rewind redraws the days that were final, and the next two. So the secrets
                # had been published up to two days before the end of its redraw.
                if max(theirs, last - 2 * DAY) > ours and last > ours:
                    row = {"draw": draw, "first": max(first, ours + DAY), "last": last}
                    self._db.table("redraws").insert(row, ignore=True)
            self._finalise(theirs)
