"""Everyone's medals and titles, over the final days.

Working them out takes every tournament there has been, so the table `trophies` keeps them. It is
emptied along with `attendance`, and the server fills it again.
"""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from capsule.rules.days import Month
from capsule.store.daily.days import Days
from capsule.store.daily.tournaments import Tournaments
from capsule.store.database import Database


class Trophies(NamedTuple):
    medals: list[int]  # how many of gold, silver and bronze
    titles: list[Month]


class Cabinet:
    def __init__(self, db: Database, days: Days, tournaments: Tournaments) -> None:
        self._db = db
        self._days = days
        self._tournaments = tournaments

    def of(self, player_id: int) -> Trophies:
        return self.everyone().get(player_id) or _none()

    def everyone(self) -> dict[int, Trophies]:
        """All who have been on a podium, though it takes a rival to earn anything there."""
        stored = {
            player_id: Trophies(medals, list(map(Month.parse, titles.split())))
            for player_id, titles, *medals in self._db.execute(
                "SELECT player_id, titles, gold, silver, bronze FROM trophies"
            )
        }
        return stored or self._worked_out()

    def is_stale(self) -> bool:
        return self.everyone() != self._worked_out()

    def summarise(self) -> None:
        any_podium = """SELECT 1 FROM counted_games
            WHERE day <= (SELECT final_through FROM capsule) AND day_counts AND score > 0 LIMIT 1"""
        if not self._db.value("SELECT 1 FROM trophies LIMIT 1") and self._db.value(any_podium):
            with self._db.writing():
                self._db.conn.executemany(
                    "REPLACE INTO trophies VALUES (?, ?, ?, ?, ?)",
                    [
                        (player_id, *medals, " ".join(map(str, titles)))
                        for player_id, (medals, titles) in self._worked_out().items()
                    ],
                )

    def _worked_out(self) -> dict[int, Trophies]:
        last_final, found = self._days.calendar().final_through, defaultdict[int, Trophies](_none)
        for month, tournament in self._tournaments.between(date.min, last_final).items():
            for board in tournament.days.values():
                for row in board.podium:
                    found[row.player_id].medals[row.place - 1] += board.opposed
            for champion in tournament.champions if month.last <= last_final else ():
                found[champion.player_id].titles.append(month)
        return found


def _none() -> Trophies:
    return Trophies([0, 0, 0], [])
