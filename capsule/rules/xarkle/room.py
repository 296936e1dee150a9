"""A table together with who sits at it and its clock. Times are seconds since the epoch."""

from typing import Final, Literal, NamedTuple

from capsule.rules.xarkle.pace import Step
from capsule.rules.xarkle.table import FEWEST_SEATS, MOST_SEATS, Event, Table

_DAY = 24 * 60 * 60
PACES: Final = {"5m": 5 * 60, "1d": _DAY, "3d": 3 * _DAY}
SIZES = range(FEWEST_SEATS, MOST_SEATS + 1)
TABLES_EACH = 5
_TURNS_TO_FILL = 12
_LONGEST_WAIT = 7 * _DAY


class Terms(NamedTuple):
    size: int
    pace: int  # seconds a turn
    listed: bool

    @property
    def time_to_fill(self) -> int:
        return min(_LONGEST_WAIT, _TURNS_TO_FILL * self.pace)


AGAINST_THE_COMPUTER = Terms(FEWEST_SEATS, max(PACES.values()), listed=False)


class Sitter(NamedTuple):
    player_id: int | None  # None for a computer
    name: str | None = None
    seen: int = 0  # how many events there were when this player last acted


class Room(NamedTuple):
    id: int
    terms: Terms
    deadline: int
    sitters: tuple[Sitter, ...] = ()
    table: Table | None = None  # None until the cards are dealt
    closed: bool = False  # before the deal
    events: int = 0
    rematch_of: int | None = None
    # What has happened since the room was last stored.
    steps: tuple[Step, ...] = ()
    news: tuple[Event, ...] = ()

    @property
    def status(self) -> Literal["waiting", "playing", "ended"]:
        if self.table is None:
            return "ended" if self.closed else "waiting"
        return "ended" if self.table.phase == "over" else "playing"

    @property
    def people(self) -> list[int]:
        return [sitter.player_id for sitter in self.sitters if sitter.player_id]

    @property
    def host(self) -> int | None:
        """The host is the person who has sat longest."""
        return next(iter(self.people), None)

    @property
    def solitary(self) -> bool:
        """Whether this is one person against one computer, with no spectators."""
        return self.terms.size == 2 and not self.terms.listed and len(self.people) == 1

    def seat_of(self, player_id: int) -> int | None:
        seats = (seat for seat, sitter in enumerate(self.sitters) if sitter.player_id == player_id)
        return next(seats, None)

    def needs(self, player_id: int) -> bool:
        seat = self.seat_of(player_id)
        return self.table is not None and seat is not None and self.table.needs(seat)

    def result(self, seat: int) -> str | None:
        if self.table is None:
            return "void" if self.closed else None
        return self.table.result(seat)

    def seen_by(self, viewer: int | None) -> "Room":
        return self._replace(table=self.table and self.table.seen_by(viewer))
