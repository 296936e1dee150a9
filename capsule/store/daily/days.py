"""What is recorded about the calendar. `Closing` is what changes it."""

import json
from collections import defaultdict
from datetime import UTC, date, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from capsule.rules.days import EARLIEST, Calendar
from capsule.rules.standings.counting import Exceptions
from capsule.store.database import Database


class Redraw(NamedTuple):
    """Days that were given new secrets."""

    draw: int
    first: date
    last: date


class Voids(NamedTuple):
    whole_day: bool
    players: list[int]  # those whose own game is void


class Days:
    def __init__(self, db: Database) -> None:
        self._db = db

    def calendar(self) -> Calendar:
        (calendar,) = self._db.rows(
            _calendar,
            """SELECT timezone, final_through, (SELECT json_group_object(day, promised) FROM days
                WHERE day > final_through AND promised IS NOT NULL) AS promised FROM capsule""",
        )
        return calendar

    def opened(self, today: date) -> date:
        """The first day that was served or played. Days dated by an unset clock are ignored."""
        query = """SELECT opened FROM capsule WHERE opened >= :earliest
            UNION SELECT min(day) FROM daily_games WHERE day >= :earliest"""
        days = self._db.column(query, {"earliest": str(EARLIEST.date())})
        return min([today, *map(date.fromisoformat, filter(None, days))])

    def any_games(self, first: date, last: date) -> bool:
        query = "SELECT 1 FROM daily_games WHERE day BETWEEN ? AND ? LIMIT 1"
        return bool(self._db.value(query, [str(first), str(last)]))

    def exceptions(self) -> defaultdict[int, Exceptions]:
        """Each player's days that do not count, by the player's number."""
        void, excused = (
            set(map(date.fromisoformat, self._db.column(f"SELECT day FROM days WHERE {flag}")))
            for flag in ("void", "excused")
        )
        found = defaultdict[int, Exceptions](lambda: Exceptions(void, set(), excused))
        for player_id, day in self._db.execute("SELECT player_id, day FROM daily_games WHERE void"):
            void_games = {*found[player_id].void_games, date.fromisoformat(day)}
            found[player_id] = Exceptions(void, void_games, excused)
        return found

    def is_void(self, day: date) -> bool:
        return bool(self._db.value("SELECT void FROM days WHERE day = ?", [str(day)]))

    def voids(self, day: date) -> Voids:
        """What is void on a day, so that pages can say why it is not in the standings."""
        query = "SELECT player_id FROM daily_games WHERE day = ? AND void"
        return Voids(self.is_void(day), self._db.column(query, [str(day)]))

    def corrected(self, first: date, last: date) -> datetime:
        """When the operator last changed the result of any of these days, or else long ago."""
        query = "SELECT coalesce(max(corrected), 0) FROM days WHERE day BETWEEN ? AND ?"
        return datetime.fromtimestamp(self._db.value(query, [str(first), str(last)]), UTC)

    def redraws(self) -> list[Redraw]:
        rows = self._db.execute("SELECT draw, first, last FROM redraws ORDER BY draw")
        return [Redraw(draw, *map(date.fromisoformat, days)) for draw, *days in rows]

    def draws(self, day: date) -> list[int]:
        """The numbers of a day's secrets. The last is in use."""
        query = "SELECT draw FROM redraws WHERE ? BETWEEN first AND last ORDER BY draw"
        return [0, *self._db.column(query, [str(day)])]


def _calendar(timezone: str | None, final_through: str, promised: str) -> Calendar:
    promises = {
        date.fromisoformat(day): datetime.fromisoformat(until)
        for day, until in json.loads(promised).items()
    }
    return Calendar(ZoneInfo(timezone or "UTC"), date.fromisoformat(final_through), promises)
