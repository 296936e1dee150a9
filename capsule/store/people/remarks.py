"""Each player's line of the day."""

import json
from datetime import date

from capsule.rules.text.lines import LONGEST_REMARK, clean_line
from capsule.store.database import Database


class Remarks:
    def __init__(self, db: Database) -> None:
        self._db = db

    def on(self, day: date, player_ids: list[int]) -> dict[int, str]:
        query = """SELECT player_id, text FROM remarks
            WHERE player_id IN (SELECT value FROM json_each(?)) AND day = ? AND NOT hushed"""
        return dict(self._db.execute(query, [json.dumps(player_ids), str(day)]))

    def by(self, player_id: int) -> list[dict[str, object]]:
        query = "SELECT day, text FROM remarks WHERE player_id = ? ORDER BY day"
        return list(self._db.query(query, [player_id]))

    def say(self, player_id: int, day: date, typed: str) -> None:
        row = {"player_id": player_id, "day": str(day), "text": clean_line(typed, LONGEST_REMARK)}
        with self._db.writing():
            self._db.table("remarks").insert(row, replace=True)

    def erase(self, player_id: int, day: date) -> None:
        with self._db.writing():
            query = "DELETE FROM remarks WHERE player_id = ? AND day = ?"
            self._db.execute(query, [player_id, str(day)])

    def set_hushed(self, player_id: int, day: date | None, hushed: bool) -> int:
        """Hide or show one day's remark, or all of them. Gives how many changed."""
        query = """UPDATE remarks SET hushed = NOT hushed
            WHERE player_id = ? AND day = coalesce(?, day) AND hushed != ?"""
        with self._db.writing():
            return self._db.execute(query, [player_id, day and str(day), hushed]).rowcount
