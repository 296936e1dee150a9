"""Reading Xarkle tables as they were last stored. `Tables` is what brings them up to date."""

from typing import Literal, NamedTuple

from sqlite_utils import Database

from capsule.rules.xarkle.table import Event, Table
from capsule.store import snapshots


class Sitter(NamedTuple):
    player_id: int | None  # None for a computer
    name: str | None
    seen: int  # how many events there were when this player last acted


class Room(NamedTuple):
    """A table with who sits at it. Times are in seconds."""

    id: int
    size: int
    pace: int
    listed: bool
    status: Literal["waiting", "playing", "ended"]
    deadline: int
    events: int
    table: Table | None  # None until the cards are dealt
    sitters: tuple[Sitter, ...]

    def seat_of(self, player_id: int) -> int | None:
        seats = (seat for seat, sitter in enumerate(self.sitters) if sitter.player_id == player_id)
        return next(seats, None)

    @property
    def host(self) -> int | None:
        return next((each.player_id for each in self.sitters if each.player_id), None)

    @property
    def solitary(self) -> bool:
        """One person and one computer, with no spectators."""
        return self.size == 2 and not self.listed and not all(s.player_id for s in self.sitters)

    def needs(self, player_id: int) -> bool:
        seat = self.seat_of(player_id)
        return self.table is not None and seat is not None and self.table.needs(seat)


class Rooms:
    def __init__(self, db: Database) -> None:
        self._db = db

    def stored(self, table_id: int) -> Room | None:
        row = self._db.execute(
            """SELECT id, size, pace, listed, status, deadline, events, state
            FROM xarkle_tables WHERE id = ?""",
            [table_id],
        ).fetchone()
        if row is None:
            return None
        sitters = self._db.execute(
            """SELECT player_id, CASE WHEN NOT banned THEN name END, seen FROM xarkle_seats
            LEFT JOIN players ON id = player_id WHERE table_id = ? ORDER BY seat""",
            [table_id],
        )
        table = row[-1] and snapshots.load(row[-1])
        return Room._make((*row[:-1], table, tuple(map(Sitter._make, sitters))))

    def events(self, table_id: int, since: int, viewer: int | None) -> list[Event]:
        rows = self._db.execute(
            """SELECT kind, seat, rival, points, dice, xarkle_die, card FROM xarkle_events
            WHERE table_id = ? AND number >= ? ORDER BY number""",
            [table_id, since],
        )
        return [Event._make(row).seen_by(viewer) for row in rows]

    def unfinished(self, player_id: int) -> list[int]:
        return self._ids(
            "SELECT table_id FROM xarkle_seats WHERE player_id = ? AND result IS NULL", player_id
        )

    def finished(self, player_id: int, most: int) -> list[int]:
        return self._ids(
            """SELECT table_id FROM xarkle_seats WHERE player_id = ?
            AND result IN ('won', 'lost', 'resigned') ORDER BY table_id DESC LIMIT ?""",
            player_id,
            most,
        )

    def listed(self, status: str, most: int) -> list[int]:
        return self._ids(
            """SELECT id FROM xarkle_tables WHERE listed AND status = ?
            ORDER BY id DESC LIMIT ?""",
            status,
            most,
        )

    def reached_by(self, player_id: int, link: str) -> int | None:
        """The table at which this very link was the player's latest action."""
        query = "SELECT table_id FROM xarkle_seats WHERE player_id = ? AND last_link = ?"
        return next(iter(self._ids(query, player_id, link)), None)

    def _ids(self, query: str, *values: object) -> list[int]:
        return [table_id for (table_id,) in self._db.execute(query, values)]

    def results(self, player_id: int) -> dict[str, int]:
        rows = self._db.execute(
            """SELECT result, count(*) FROM xarkle_seats WHERE player_id = ?
            AND result IN ('won', 'lost', 'resigned') GROUP BY result""",
            [player_id],
        )
        return dict(rows)

    def history(self, player_id: int) -> list[dict[str, object]]:
        rows = self._db.query(
            """SELECT table_id, result, (SELECT group_concat(action, ' ') FROM xarkle_actions AS a
                WHERE a.table_id = s.table_id AND a.seat = s.seat) AS actions
            FROM xarkle_seats AS s WHERE player_id = ? ORDER BY table_id""",
            [player_id],
        )
        return list(rows)
