"""Which of a table's events are worth telling, and to whom."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from capsule.rules.xarkle.cards import Card
from capsule.rules.xarkle.table import Event

_TURN_ENDS = ("cashed", "flamed", "resigned")
_MID_TURN = ("kept", "on_fire", "warped")
_FOR_ALL = ("last_turns", "goes_on")
_FOR_ONESELF = (*_TURN_ENDS, "on_fire", "warped", "penalty", "drew", "played", "stole", "timed_out")
_FOR_RIVALS = (*_TURN_ENDS, "penalty", "stole", "timed_out")


class Digest(NamedTuple):
    mine: list[Event]  # what the reader did, and what was done to them
    rivals: dict[int, list[Event]]  # each one's latest turn, in a few events
    ending: Event | None

    @property
    def flame_out(self) -> Event | None:
        return next((event for event in reversed(self.mine) if event.kind == "flamed"), None)


def digest(events: Sequence[Event], me: int | None) -> Digest:
    mine: list[Event] = []
    rivals: dict[int, list[Event]] = {}
    for event in events:
        if me is not None and me in (event.seat, event.rival):
            if event.kind in _FOR_ONESELF:
                mine.append(event)
        elif event.seat is not None and event.kind in _FOR_RIVALS:
            told = rivals.setdefault(event.seat, [])
            if event.kind in _TURN_ENDS and any(each.kind in _TURN_ENDS for each in told):
                told.clear()
            told.append(event)
    return Digest(mine, rivals, next((e for e in reversed(events) if e.kind in _FOR_ALL), None))


def bulletin(events: Sequence[Event], me: int | None) -> list[Event]:
    """For the live page: how turns begin and end, beams, and cards aimed at the reader."""
    ended = {event.seat for event in events if event.kind in _TURN_ENDS}
    told, mid_turn = [], False
    for event in events:
        opens = event.kind == "rolled" and not mid_turn and event.seat not in ended
        aimed = event.card in (Card.BEAM, Card.SHIELD) or (me is not None and event.rival == me)
        if (
            opens
            or (event.kind == "played" and aimed)
            or event.kind in (*_FOR_RIVALS, *_FOR_ALL, "starts")
        ):
            told.append(event)
        mid_turn = event.kind in _MID_TURN
    return told


def runs(events: Sequence[Event]) -> list[list[Event]]:
    """Events in a row by one seat belong together, as one sentence."""
    return [list(run) for _, run in groupby(events, lambda event: event.seat)]
