"""Making days final, changing the time zone, and undoing what a fast clock did."""

from datetime import date, datetime
from typing import NamedTuple

from capsule.rules.days import DAY, days_from
from capsule.store.daily.attendance import Attendances
from capsule.store.daily.days import Days, Redraw
from capsule.store.daily.house import House
from capsule.store.database import Database
from capsule.store.numbers import Numbers

_LONGEST_EXCUSE = 31 * DAY
_FORGETTING_THE_FUTURE = (
    "UPDATE days SET promised = NULL, excused = 0, seconds_down = 0 WHERE day >= :today",
    "DELETE FROM house_scores WHERE day >= :today",
    "UPDATE capsule SET house_from = min(house_from, date(:today, '+1 day'))",
    "UPDATE accounts SET joined = :today WHERE joined > :today",
    "UPDATE members SET joined = :today WHERE joined > :today",
    "UPDATE accounts SET sits_out = NULL WHERE sits_out > :today",
    "UPDATE released_certificates SET last_played = NULL WHERE last_played > :today",
)


class Rewound(NamedTuple):
    today: date
    through: date
    games_removed: int

    def __str__(self) -> str:
        return (
            f"Today is {self.today} again, and the days through {self.through} have new dice. "
            f"Games removed, to be played afresh: {self.games_removed:,}."
        )


class Closing:
    def __init__(
        self, db: Database, days: Days, attendances: Attendances, house: House, numbers: Numbers
    ) -> None:
        self._db = db
        self._days = days
        self._attendances = attendances
        self._house = house
        self._numbers = numbers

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
                for day in days_from(open_days[-1], self._days.calendar().today(now)):
                    self.note(day, excused=True)
        return old_zone

    def note(self, day: date, **columns: object) -> None:
        days = self._db.table("days").insert({"day": str(day)}, ignore=True)
        days.update(str(day), columns)

    def days_at_stake(self, now: datetime) -> int:
        """How many days with games a rewind would reopen or remove."""
        query = "SELECT count(DISTINCT day) FROM daily_games WHERE day >= ?"
        return int(self._db.value(query, [str(self._days.calendar().local_date(now))]))

    def carry_over(self, replaced: Days) -> None:
        """Let a restored copy offer no dice whose secret has been published since it was made."""
        ours, theirs = self._days.calendar().final_through, replaced.calendar().final_through
        with self._db.writing():
            for draw, first, last in replaced.redraws():
                # All but the last two days of a redraw had been final before it.
                if max(theirs, date.fromisoformat(last) - 2 * DAY) > ours and last > str(ours):
                    row = {"draw": draw, "first": max(first, str(ours + DAY)), "last": last}
                    self._db.table("redraws").insert(row, ignore=True)
            self._finalise(theirs)

    def rewind(self, now: datetime) -> Rewound:
        """Take the clock's word for today. Each day that reopens gets a new secret.

        Today's finished games stand. Those unfinished, whose dice may be known, are removed
        with all later ones, and their players start again.
        """
        with self._db.writing():
            calendar = self._days.calendar()
            today, through = calendar.local_date(now), calendar.today(now) + DAY
            redraw = Redraw(self._numbers.take("redraws"), str(today), str(through))
            self._db.table("redraws").insert(redraw._asdict())
            final_through = min(calendar.final_through, today - DAY)
            row = {"final_through": str(final_through), "opened": str(self._days.opened(today))}
            self._db.table("capsule").update(1, row)
            for statement in _FORGETTING_THE_FUTURE:
                self._db.execute(statement, {"today": str(today)})
            self._excuse_lost_days(today)
            removed = self._remove_spoiled_games(today)
            self._attendances.forget()
        return Rewound(today, through, removed)

    def _remove_spoiled_games(self, today: date) -> int:
        spoiled = "FROM daily_games WHERE day > :today OR (day = :today AND NOT finished)"
        values = {"today": str(today)}
        for table in ("rolls", "remarks"):
            theirs = f"(day, player_id) IN (SELECT day, player_id {spoiled})"
            self._db.execute(f"DELETE FROM {table} WHERE {theirs}", values)
        return self._db.execute(f"DELETE {spoiled}", values).rowcount

    def _excuse_lost_days(self, today: date) -> None:
        """While the clock ran ahead, the real days went by with nobody able to play them."""
        query = "SELECT max(day) FROM daily_games WHERE day <= ?"
        if last := self._db.value(query, [str(today)]):
            first = max(date.fromisoformat(last) + DAY, today - _LONGEST_EXCUSE)
            for day in days_from(first, today - DAY):
                self.note(day, excused=True)
