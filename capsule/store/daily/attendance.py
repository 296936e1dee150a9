"""Finished games and streaks: one player's from their games, everyone's from a summary.

The table `attendance` is the store's only summary. It covers final days, and later games are
added as it is read. So a missing row is slow, but not wrong.
"""

from datetime import date
from typing import Any

from capsule.rules.counting import Exceptions
from capsule.rules.days import Moment
from capsule.rules.streaks import Attendance
from capsule.store.daily.days import Days
from capsule.store.database import Database


class Attendances:
    def __init__(self, db: Database, days: Days) -> None:
        self._db = db
        self._days = days

    def of(self, player_id: int, through: date = date.max) -> Attendance:
        return self._after(Attendance(), player_id, through, self._days.exceptions()[player_id])

    def streak(self, player_id: int, moment: Moment) -> int:
        exceptions = self._days.exceptions()[player_id]
        attendance = self._after(Attendance(), player_id, moment.today, exceptions)
        return attendance.current_streak(moment.last_final, exceptions)

    def everyone(self, through: date = date.max) -> dict[int, Attendance]:
        """All who have a finished game that counts, by their number."""
        stored = dict(self._db.rows(_row, "SELECT * FROM attendance"))
        exceptions, found = self._days.exceptions(), {}
        for id in self._db.column("SELECT id FROM accounts ORDER BY id"):
            found[id] = self._after(stored.get(id, Attendance()), id, through, exceptions[id])
        return {id: attendance for id, attendance in found.items() if attendance.games}

    def is_stale(self) -> bool:
        return any(attendance != self.of(id) for id, attendance in self.everyone().items())

    def rebuild(self, player_id: int | None = None) -> None:
        """Rebuild one player's row, or all. Call when days become final, or their games change."""
        with self._db.writing():
            summary = self._db.table("attendance")
            summary.delete_where("player_id = coalesce(?, player_id)", [player_id])
            final = self.everyone(self._days.calendar().final_through)
            rows = ({"player_id": id, **attendance._asdict()} for id, attendance in final.items())
            summary.insert_all(rows, replace=True)

    def _after(
        self, known: Attendance, player_id: int, through: date, exceptions: Exceptions
    ) -> Attendance:
        # One row of text is several times quicker to read than a row for each game.
        query = """SELECT group_concat(day, ' ') FROM counted_games
            WHERE player_id = ? AND day > ? AND day <= ? AND finished"""
        days = self._db.value(query, [player_id, str(known.last_day), str(through)]) or ""
        return known.after(sorted(map(date.fromisoformat, days.split())), exceptions)


def _row(player_id: int, last_day: str, **counts: Any) -> tuple[int, Attendance]:
    return player_id, Attendance(last_day=date.fromisoformat(last_day), **counts)
