"""A game of Xarkle at one moment."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from capsule.rules.scoring import ALL_DICE, Dice, in_order
from capsule.rules.xarkle.cards import Card

FEWEST_SEATS, MOST_SEATS = 2, 6
TARGET = 9999
FLAME_OUTS_IN_A_ROW = 3
PENALTY = 500


class Chance(NamedTuple):
    """A table's dice and shuffles. Each call takes a serial number that is never used twice."""

    throw: Callable[[int, int], str]
    shuffle: Callable[[int, int], Sequence[int]]


class SheetLine(NamedTuple):
    """A line of the scoresheet."""

    kind: Literal["cash", "flame", "stole", "robbed"]
    points: int


class Event(NamedTuple):
    """Something that happened at the table."""

    kind: str
    seat: int | None = None
    rival: int | None = None
    points: int = 0
    dice: str = ""
    xarkle_die: str = ""
    card: str = ""

    def seen_by(self, viewer: int | None) -> "Event":
        return self._replace(card="") if self.kind == "drew" and self.seat != viewer else self


class Seat(NamedTuple):
    computer: bool
    hand: tuple[Card, ...] = ()
    sheet: tuple[SheetLine, ...] = ()
    flames: int = 0
    exposed: int = 0  # the last cash-out, while it can still be stolen
    beamed_by: int | None = None
    weighed_down: bool = False  # by a Gravity Well
    acts: int = 0
    missed: int = 0  # time-outs in a row
    gone: bool = False

    @property
    def total(self) -> int:
        return sum(entry.points for entry in self.sheet)

    @property
    def on_the_brink(self) -> bool:
        """Whether one more flame-out brings the penalty."""
        return self.flames == FLAME_OUTS_IN_A_ROW - 1

    @property
    def cash_outs(self) -> int:
        return sum(entry.kind == "cash" for entry in self.sheet)


class Turn(NamedTuple):
    seat: int
    opening_dice: int = ALL_DICE
    plain_dice: Dice = ""
    xarkle_die: str = ""  # empty while it is set aside
    stake: int = 0
    card_due: bool = False
    boosts: tuple[Card, ...] = ()  # played, and not yet used up

    @property
    def dice(self) -> Dice:
        """The roll being decided; empty before the turn's first."""
        return in_order(self.plain_dice + self.xarkle_die)

    def stake_after(self, points: int) -> int:
        return self.stake + points * (2 if Card.OVERDRIVE in self.boosts else 1)


class Table(NamedTuple):
    seats: tuple[Seat, ...]
    turn: Turn
    deck: tuple[Card, ...]
    discards: tuple[Card, ...] = ()
    phase: Literal["turns", "last_turns", "closing", "over"] = "turns"
    owed: tuple[int, ...] = ()  # seats yet to finish their last turn, or to play or pass
    winners: tuple[int, ...] = ()
    pacesetter: int = 0  # who set off the last turns, once someone has
    turns: int = 0
    serial: int = 0
    news: tuple[Event, ...] = ()  # what the latest action caused

    @property
    def present(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if not seat.gone]

    @property
    def goal_reached(self) -> bool:
        """Whether whoever set off the last turns still has the target. A theft can undo that."""
        return self.phase != "turns" and self.seats[self.pacesetter].total >= TARGET

    @property
    def ranking(self) -> list[int]:
        seats = self.seats
        return sorted(range(len(seats)), key=lambda seat: (seats[seat].gone, -seats[seat].total))

    def rivals(self, seat: int) -> list[int]:
        return [number for number in self.present if number != seat]

    def gap(self, seat: int) -> int:
        """How far a seat is behind its best rival; negative if it leads."""
        return max(self.seats[rival].total for rival in self.rivals(seat)) - self.seats[seat].total

    def chasing(self, seat: int | None) -> bool:
        """Whether a seat is behind, with its last turn still to finish."""
        return self.phase == "last_turns" and seat in self.owed and self.gap(seat) > 0

    def result(self, seat: int) -> Literal["won", "lost", "resigned", "void"] | None:
        if self.seats[seat].gone:
            return "resigned"
        if self.phase != "over":
            return None
        return "won" if seat in self.winners else "lost" if self.winners else "void"

    def rolling(self, seat: int) -> bool:
        return self.phase in ("turns", "last_turns") and self.turn.seat == seat

    def has_turn_coming(self, seat: int) -> bool:
        """Whether a seat has a turn still to begin."""
        if self.phase == "last_turns":
            return seat in self.owed and not self.rolling(seat)
        return self.phase == "turns" and not self.seats[seat].gone

    @property
    def awaited(self) -> list[int]:
        """The seats that the game cannot go on without."""
        if self.phase == "closing":
            return [seat for seat in self.present if seat in self.owed or self.beamed(seat)]
        return [] if self.phase == "over" else [self.turn.seat]

    def beamed(self, seat: int) -> bool:
        return self.seats[seat].beamed_by is not None

    def needs(self, seat: int) -> bool:
        return self.phase != "over" and (seat in self.awaited or self.beamed(seat))

    def seen_by(self, viewer: int | None) -> "Table":
        """The table with the deck and other hands hidden. A viewer of None is a spectator."""
        seats = tuple(
            seat if number == viewer else seat._replace(hand=(Card.UNSEEN,) * len(seat.hand))
            for number, seat in enumerate(self.seats)
        )
        return self._replace(seats=seats, deck=(), discards=())

    def with_seat(self, number: int, seat: Seat) -> "Table":
        return self._replace(seats=(*self.seats[:number], seat, *self.seats[number + 1 :]))

    def telling(self, *events: Event) -> "Table":
        return self._replace(news=self.news + events)
