"""Players' finished games and streaks.

The table `attendance` sums them up over the final days. Whatever changes a final day deletes
its rows, and the server adds them again. Without a row, all of a player's games are read.
"""

from datetime import date
from typing import Any

from capsule.rules.days import Moment
from capsule.rules.standings.streaks import Attendance
from capsule.store.daily.days import Days
from capsule.store.database import Database

_DAYS = "group_concat(day, ' ')"
_FINAL = "(SELECT final_through FROM capsule)"
_UNSUMMARISED = f"""SELECT id FROM accounts WHERE id NOT IN (SELECT player_id FROM attendance)
    AND EXISTS (SELECT 1 FROM counted_games WHERE player_id = id AND finished
        AND day <= {_FINAL})"""


class Attendances:
    def __init__(self, db: Database, days: Days) -> None:
        self._db = db
        self._days = days

    def of(self, player_id: int, through: date = date.max) -> Attendance:
        query = "SELECT * FROM attendance WHERE player_id = ? AND last_day <= ?"
        summary = dict(self._db.rows(_row, query, [player_id, str(through)]))
        return self._carried_on(summary.get(player_id, Attendance()), player_id, through)

    def _carried_on(self, start: Attendance, player_id: int, through: date) -> Attendance:
        # One row of text is several times quicker to read than a row for each game.
        query = f"""SELECT {_DAYS} FROM counted_games
            WHERE player_id = ? AND day > ? AND day <= ? AND finished"""
        finished = _dates(self._db.value(query, [player_id, str(start.last_day), str(through)]))
        return start.after(finished, self._days.exceptions()[player_id])

    def streak(self, player_id: int, moment: Moment) -> int:
        exceptions = self._days.exceptions()[player_id]
        return self.of(player_id, moment.today).current_streak(moment.last_final, exceptions)

    def everyone(self) -> dict[int, Attendance]:
        """All who have a finished game that counts, by their number."""
        found = dict(self._db.rows(_row, "SELECT * FROM attendance")) | self._missing()
        # The list of all accounts looks needless, but with it SQLite looks up each player's open
        # days in the index. Without it, SQLite would read every game.
        query = f"""SELECT player_id, {_DAYS} FROM counted_games WHERE finished
            AND player_id IN (SELECT id FROM accounts) AND day > {_FINAL} GROUP BY player_id"""
        exceptions = self._days.exceptions()
        for id, open_days in self._db.execute(query):
            found[id] = found.get(id, Attendance()).after(_dates(open_days), exceptions[id])
        return dict(sorted(found.items()))

    def is_stale(self) -> bool:
        return any(
            attendance != self._carried_on(Attendance(), id, date.max)
            for id, attendance in self.everyone().items()
        )

    def forget(self, player_id: int | None = None) -> None:
        """Delete one player's row, or all. Call when days become final, or their games change."""
        with self._db.writing():
            self._db.execute("DELETE FROM trophies")  # one player's games bear on everyone's
            self._db.execute(
                "DELETE FROM attendance WHERE player_id = coalesce(?, player_id)", [player_id]
            )

    def summarise(self) -> None:
        if self._db.value(_UNSUMMARISED):
            with self._db.writing():
                rows = [{"player_id": id, **each._asdict()} for id, each in self._missing().items()]
                self._db.table("attendance").insert_all(rows)

    def _missing(self) -> dict[int, Attendance]:
        final_through = self._days.calendar().final_through
        return {id: self.of(id, final_through) for id in self._db.column(_UNSUMMARISED)}


def _dates(days: str | None) -> list[date]:
    return sorted(map(date.fromisoformat, (days or "").split()))


def _row(player_id: int, last_day: str, **counts: Any) -> tuple[int, Attendance]:
    return player_id, Attendance(last_day=date.fromisoformat(last_day), **counts)
