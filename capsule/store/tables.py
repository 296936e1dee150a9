"""Changing Xarkle tables: seats, actions, and what the clock has decided meanwhile."""

from collections.abc import Sequence

from sqlite_utils import Database

from capsule.rules import dice
from capsule.rules.refusal import IllegalMove
from capsule.rules.xarkle.actions import RESIGN, Action
from capsule.rules.xarkle.computer import Computer
from capsule.rules.xarkle.pace import Dealer, Step
from capsule.rules.xarkle.table import Chance, Event, Table
from capsule.rules.xarkle.turns import deal
from capsule.store import snapshots
from capsule.store.database import writing
from capsule.store.keyring import Keyring
from capsule.store.rooms import Room, Rooms

TABLES_EACH = 5
# A table waits for players this many turns' worth of time, and at most a week.
_TURNS_TO_FILL = 12
_WEEK = 7 * 24 * 60 * 60


class Tables:
    """`now` is in seconds since the epoch."""

    def __init__(self, db: Database, keyring: Keyring, rooms: Rooms) -> None:
        self._db = db
        self._keyring = keyring
        self._rooms = rooms
        self._computer = Computer()

    def _dealer(self, table_id: int) -> Dealer:
        secret = self._keyring.secret(f"xarkle:{table_id}")
        chance = Chance(
            lambda serial, count: dice.throw(secret, str(serial), count),
            lambda serial, size: dice.shuffled(secret, str(serial), size),
        )
        return Dealer(chance, self._computer)

    def room(self, table_id: int, now: int) -> Room | None:
        """The table as it is now, each missed deadline having had its effect."""
        room = self._rooms.stored(table_id)
        if room and room.status != "ended" and room.deadline <= now:
            with writing(self._db):
                while (room := self._reread(table_id)).status != "ended" and room.deadline <= now:
                    if room.table is None:
                        self._close_unplayed(table_id)
                    else:
                        steps = self._dealer(table_id).time_runs_out(room.table)
                        self._save(room, steps, room.deadline + room.pace)
        return room

    def _reread(self, table_id: int) -> Room:
        room = self._rooms.stored(table_id)
        assert room is not None
        return room

    def still_open(self, table_ids: Sequence[int], now: int) -> list[Room]:
        rooms = (self.room(table_id, now) for table_id in table_ids)
        return [room for room in rooms if room and room.status != "ended"]

    def seated(self, player_id: int, now: int) -> list[Room]:
        rooms = self.still_open(self._rooms.unfinished(player_id), now)
        # Catching up may have timed the player out of some.
        unfinished = self._rooms.unfinished(player_id) if rooms else []
        return [room for room in rooms if room.id in unfinished]

    def open(self, size: int, pace: int, listed: bool, now: int) -> Room:
        cursor = self._db.execute(
            """INSERT INTO xarkle_tables (size, pace, listed, status, deadline)
            VALUES (?, ?, ?, 'waiting', ?)""",
            [size, pace, listed, now + min(_WEEK, _TURNS_TO_FILL * pace)],
        )
        return self._reread(cursor.lastrowid or 0)

    def sit(self, room: Room, player_id: int | None, now: int) -> Room:
        """Seat a player, or with None a computer. Taking the last seat starts the game."""
        if room.status != "waiting" or (player_id and room.seat_of(player_id) is not None):
            raise IllegalMove("table_moved_on")
        if player_id and len(self.seated(player_id, now)) >= TABLES_EACH:
            raise IllegalMove("too_many_tables", most=TABLES_EACH)
        with writing(self._db):
            self._db.execute(
                "INSERT INTO xarkle_seats (table_id, seat, player_id) VALUES (?, ?, ?)",
                [room.id, len(room.sitters), player_id],
            )
            room = self._reread(room.id)
            if len(room.sitters) == room.size:
                dealer = self._dealer(room.id)
                table = deal([sitter.player_id is None for sitter in room.sitters], dealer.chance)
                self._save(room, list(dealer.computers_act(table)), now + room.pace, dealt=table)
        return self._reread(room.id)

    def leave(self, room: Room, player_id: int, now: int) -> None:
        """Give up a seat before the deal, or resign after it."""
        seat = room.seat_of(player_id)
        if seat is None or room.status == "ended":
            raise IllegalMove("table_moved_on")
        if room.table is not None:
            self.act(room, seat, RESIGN, now)
            return
        with writing(self._db):
            at = "table_id = ? AND seat = ?"
            self._db.execute(f"DELETE FROM xarkle_seats WHERE {at}", [room.id, seat])
            for later in range(seat + 1, len(room.sitters)):
                query = f"UPDATE xarkle_seats SET seat = seat - 1 WHERE {at}"
                self._db.execute(query, [room.id, later])
            if self._reread(room.id).host is None:
                self._close_unplayed(room.id)

    def act(self, room: Room, seat: int, action: Action, now: int) -> None:
        assert room.table is not None
        dealer = self._dealer(room.id)
        steps = dealer.player_acts(room.table, seat, action)
        if room.solitary:
            steps += dealer.skips_formalities(steps[-1].table, seat)
        # A card played out of turn gives the player being waited for no more time.
        moved_on = seat in room.table.awaited or steps[-1].table.turns != room.table.turns
        with writing(self._db):
            self._save(room, steps, now + room.pace if moved_on else room.deadline)
            self._db.execute(
                "UPDATE xarkle_seats SET seen = ? WHERE table_id = ? AND seat = ?",
                [room.events, room.id, seat],
            )

    def remember_link(self, table_id: int, player_id: int, link: str) -> None:
        self._db.execute(
            "UPDATE xarkle_seats SET last_link = ? WHERE table_id = ? AND player_id = ?",
            [link, table_id, player_id],
        )

    def _close_unplayed(self, table_id: int) -> None:
        self._db.execute("UPDATE xarkle_tables SET status = 'ended' WHERE id = ?", [table_id])
        self._db.execute("UPDATE xarkle_seats SET result = 'void' WHERE table_id = ?", [table_id])

    def _save(
        self, room: Room, steps: Sequence[Step], deadline: int, dealt: Table | None = None
    ) -> None:
        tables = [*([dealt] if dealt else []), *(step.table for step in steps)]
        table = tables[-1]
        events: list[Event] = [event for each in tables for event in each.news]
        write_all = self._db.conn.executemany
        write_all(
            "INSERT INTO xarkle_actions VALUES (?, ?, ?, ?, ?)",
            [
                (room.id, sum(seat.acts for seat in then.seats), seat, str(action), taken_by)
                for seat, action, taken_by, then in steps
            ],
        )
        write_all(
            "INSERT INTO xarkle_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(room.id, number, *event) for number, event in enumerate(events, room.events)],
        )
        write_all(
            "UPDATE xarkle_seats SET result = ? WHERE table_id = ? AND seat = ?",
            [(result, room.id, seat) for seat, result in _results(table).items()],
        )
        status = "ended" if table.phase == "over" else "playing"
        self._db.execute(
            "UPDATE xarkle_tables SET status = ?, deadline = ?, events = ?, state = ? WHERE id = ?",
            [status, deadline, room.events + len(events), snapshots.dump(table), room.id],
        )


def _results(table: Table) -> dict[int, str]:
    results = {number: "resigned" for number, seat in enumerate(table.seats) if seat.gone}
    if table.phase == "over":
        for seat in table.present:
            results[seat] = "won" if seat in table.winners else "lost" if table.winners else "void"
    return results
