"""What is recorded about the calendar. `Closing` is what changes it."""

import json
from datetime import date, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from capsule.rules.days import Calendar
from capsule.store.database import Database


class Redraw(NamedTuple):
    """Days that were given new secrets."""

    draw: int
    first: str
    last: str


class Days:
    def __init__(self, db: Database) -> None:
        self._db = db

    def calendar(self) -> Calendar:
        zone, final_through, promised = self._db.execute(
            """SELECT timezone, final_through, (SELECT json_group_object(day, promised) FROM days
                WHERE day > final_through AND promised IS NOT NULL) FROM capsule"""
        ).fetchone()
        return Calendar(
            ZoneInfo(zone or "UTC"),
            date.fromisoformat(final_through),
            {
                date.fromisoformat(day): datetime.fromisoformat(until)
                for day, until in json.loads(promised).items()
            },
        )

    def first_played(self, today: date) -> date:
        day = self._db.value("SELECT min(day) FROM games")
        return min(date.fromisoformat(day), today) if day else today

    def opened(self, today: date) -> date:
        """The first day that was served or played."""
        day = self._db.value("SELECT opened FROM capsule")
        return min(date.fromisoformat(day) if day else today, self.first_played(today))

    def is_void(self, day: date) -> bool:
        return bool(self._db.value("SELECT void FROM days WHERE day = ?", [str(day)]))

    def excused(self, player_id: int) -> set[date]:
        """Days that a player's streak may skip."""
        days = self._db.column(
            """SELECT day FROM days WHERE excused OR void
            UNION ALL SELECT day FROM games WHERE player_id = ? AND void""",
            [player_id],
        )
        return set(map(date.fromisoformat, days))

    def redraws(self) -> list[Redraw]:
        return self._db.rows(Redraw, "SELECT draw, first, last FROM redraws ORDER BY draw")

    def draws(self, day: date) -> list[int]:
        """The numbers of a day's secrets. The last is in use."""
        query = "SELECT draw FROM redraws WHERE ? BETWEEN first AND last ORDER BY draw"
        return [0, *self._db.column(query, [str(day)])]
