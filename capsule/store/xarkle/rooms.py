"""Xarkle tables, as rules/xarkle/hosting.py last left them."""

from collections.abc import Iterator
from typing import Any

from capsule.rules import dice
from capsule.rules.xarkle import hosting
from capsule.rules.xarkle.room import Room, Sitter, Terms
from capsule.rules.xarkle.table import Chance, Event
from capsule.store.database import Database
from capsule.store.keyring import Keyring
from capsule.store.xarkle import snapshots

_MINE = "id IN (SELECT table_id FROM xarkle_seats WHERE player_id = ? AND {})"
_PLAYED_OUT = "result IN ('won', 'lost', 'resigned')"


class Rooms:
    def __init__(self, db: Database, keyring: Keyring) -> None:
        self._db = db
        self._keyring = keyring

    def chance(self, table_id: int) -> Chance:
        secret = self._keyring.secret(f"xarkle:{table_id}")
        return Chance(
            throw=lambda serial, count: dice.throw(secret, str(serial), count),
            shuffle=lambda serial, size: dice.shuffled(secret, str(serial), size),
        )

    def numbered(self, table_id: int) -> Room | None:
        return next(self._where("id = ?", table_id), None)

    def seating(self, player_id: int) -> list[Room]:
        """The tables at which the player sits now."""
        return list(self._where(_MINE.format("result IS NULL"), player_id))

    def finished(self, player_id: int, most: int) -> list[Room]:
        condition = f"{_MINE.format(_PLAYED_OUT)} ORDER BY id DESC LIMIT ?"
        return list(self._where(condition, player_id, most))

    def listed(self, status: str, now: int, most: int) -> list[Room]:
        condition = "listed AND status = ? AND deadline > ? ORDER BY id DESC LIMIT ?"
        return list(self._where(condition, status, now, most))

    def rematch_of(self, table_id: int) -> Room | None:
        """A table's rematch, unless that closed without a game."""
        condition = "rematch_of = ? AND (status != 'ended' OR state IS NOT NULL)"
        return next(self._where(condition, table_id), None)

    def rematches_for(self, player_id: int) -> list[Room]:
        """The rematches that have a seat waiting for the player."""
        condition = """status != 'ended' AND state IS NULL AND EXISTS
            (SELECT 1 FROM xarkle_seats WHERE table_id = rematch_of AND player_id = ?)"""
        return [room for room in self._where(condition, player_id) if player_id not in room.people]

    def running(self) -> list[Room]:
        return list(self._where("status != 'ended' ORDER BY deadline"))

    def overdue(self, now: int) -> list[Room]:
        return list(self._where("status != 'ended' AND deadline <= ? ORDER BY deadline", now))

    def _where(self, condition: str, *values: object) -> Iterator[Room]:
        rows = self._db.query(f"SELECT * FROM xarkle_tables WHERE {condition}", values)
        return map(self._room, list(rows))

    def _room(self, row: dict[str, Any]) -> Room:
        query = """SELECT player_id, CASE WHEN NOT banned THEN name END AS name, seen
            FROM xarkle_seats LEFT JOIN accounts ON id = player_id
            WHERE table_id = ? ORDER BY seat"""
        return Room(
            id=row["id"],
            terms=Terms(row["size"], row["pace"], bool(row["listed"])),
            deadline=row["deadline"],
            sitters=tuple(self._db.rows(Sitter, query, [row["id"]])),
            table=snapshots.load(row["state"]) if row["state"] else None,
            closed=row["status"] == "ended" and not row["state"],
            events=row["events"],
            rematch_of=row["rematch_of"],
        )

    def events(self, table_id: int, since: int, viewer: int | None) -> list[Event]:
        source = "xarkle_events WHERE table_id = ? AND number >= ? ORDER BY number"
        return [each.seen_by(viewer) for each in self._db.select(Event, source, [table_id, since])]

    def results(self, player_id: int) -> dict[str, int]:
        query = f"""SELECT result, count(*) FROM xarkle_seats WHERE player_id = ? AND {_PLAYED_OUT}
            GROUP BY result"""
        return dict(self._db.execute(query, [player_id]))

    def history(self, player_id: int) -> list[dict[str, object]]:
        query = """SELECT table_id, result, (SELECT group_concat(action, ' ') FROM xarkle_actions
                WHERE table_id = seats.table_id AND seat = seats.seat) AS actions
            FROM xarkle_seats AS seats WHERE player_id = ? ORDER BY table_id"""
        return list(self._db.query(query, [player_id]))

    def resume(self, stopped: int, now: int) -> None:
        with self._db.writing():
            for room in self.running():
                if (resumed := hosting.resume(room, stopped, now)) != room:
                    self.save(resumed)

    def prune(self, closed_before: int) -> None:
        """Forget tables that closed without a game."""
        old = """SELECT id FROM xarkle_tables
            WHERE status = 'ended' AND state IS NULL AND deadline < ?"""
        with self._db.writing():
            for table_id in self._db.column(old, [closed_before]):
                self._db.table("xarkle_seats").delete_where("table_id = ?", [table_id])
                self._db.table("xarkle_tables").delete(table_id)

    def save(self, room: Room) -> None:
        """Store a room that was read in this same transaction, and has changed since."""
        with self._db.writing():
            self._db.table("xarkle_tables").upsert(table_row(room), pk="id")
            seats = self._db.table("xarkle_seats").delete_where("table_id = ?", [room.id])
            seats.insert_all(seat_rows(room))
            self._db.table("xarkle_actions").insert_all(
                {
                    "table_id": room.id,
                    "number": sum(seat.acts for seat in step.table.seats),
                    "seat": step.seat,
                    "action": str(step.action),
                    "taken_by": step.taken_by,
                }
                for step in room.steps
            )
            self._db.table("xarkle_events").insert_all(
                {"table_id": room.id, "number": number, **event._asdict()}
                for number, event in enumerate(room.news, room.events - len(room.news))
            )
            if room.table and room.news:
                self._db.table("xarkle_tables").update(
                    room.id, {"state": snapshots.dump(room.table)}
                )


def table_row(room: Room) -> dict[str, object]:
    """A table's columns, except the one that holds the game itself."""
    return room.terms._asdict() | {
        "id": room.id,
        "status": room.status,
        "deadline": room.deadline,
        "events": room.events,
        "rematch_of": room.rematch_of,
    }


def seat_rows(room: Room) -> list[dict[str, object]]:
    return [
        {
            "table_id": room.id,
            "seat": seat,
            "player_id": sitter.player_id,
            "seen": sitter.seen,
            "result": room.result(seat),
        }
        for seat, sitter in enumerate(room.sitters)
    ]
