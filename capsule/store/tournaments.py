"""The monthly tournament, read from the podiums. A name of None is a deleted account."""

from datetime import date
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from sqlite_utils import Database

from capsule.rules.days import Month, last_whole_month
from capsule.rules.standings import places

_REMEMBERED_MONTHS = 8


class Medal(NamedTuple):
    day: str
    place: int
    player_id: int
    name: str | None
    score: int


class Contender(NamedTuple):
    place: int
    player_id: int
    name: str | None
    points: int
    firsts: int
    seconds: int
    thirds: int
    provisional: int


class Champion(NamedTuple):
    month: str
    player_id: int
    name: str | None
    points: int


class Tournament(NamedTuple):
    contenders: tuple[Contender, ...]
    medals: tuple[Medal, ...]
    past_champions: tuple[Champion, ...]


class Tournaments:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._remembered = lru_cache(_REMEMBERED_MONTHS)(self._read)

    def of(self, month: Month, last_final: date) -> Tournament:
        """Remembered by a stamp that triggers change with any podium or name, whoever writes."""
        (stamp,) = self._db.execute("SELECT podium_stamp FROM capsule").fetchone()
        return self._remembered(month, last_final, stamp)

    def _read(self, month: Month, last_final: date, _stamp: int) -> Tournament:
        return Tournament(
            self._contenders(month, last_final),
            self.medals(month.first, month.last),
            self.champions(last_whole_month(last_final)),
        )

    def medals(self, first: date, last: date) -> tuple[Medal, ...]:
        """Podiums from the first day to the last, each from the top."""
        rows = self._db.execute(
            """SELECT day, place, player_id, name, score FROM podiums
            JOIN players ON id = player_id WHERE day BETWEEN ? AND ?
            ORDER BY day, place, player_id""",
            [str(first), str(last)],
        )
        return tuple(starmap(Medal, rows))

    def _contenders(self, month: Month, last_final: date) -> tuple[Contender, ...]:
        rows = self._db.execute(
            """SELECT player_id, name, won, firsts, seconds, thirds, pending FROM (
                SELECT player_id,
                    sum(points * (day <= :final)) AS won,
                    sum(place = 1 AND day <= :final) AS firsts,
                    sum(place = 2 AND day <= :final) AS seconds,
                    sum(place = 3 AND day <= :final) AS thirds,
                    sum(points * (day > :final)) AS pending
                FROM podiums WHERE day BETWEEN :first AND :last GROUP BY +player_id
            ) JOIN players ON id = player_id ORDER BY won DESC, pending DESC, player_id""",
            {"first": str(month.first), "last": str(month.last), "final": str(last_final)},
        ).fetchall()
        ranks = places([row[2] for row in rows])
        return tuple(map(Contender, ranks, *zip(*rows, strict=True)))

    def champions(self, through: Month) -> tuple[Champion, ...]:
        """Newest first."""
        rows = self._db.execute(
            """SELECT month, player_id, name, points FROM champions JOIN players ON id = player_id
            WHERE month <= ? ORDER BY month DESC, player_id""",
            [str(through)],
        )
        return tuple(starmap(Champion, rows))
