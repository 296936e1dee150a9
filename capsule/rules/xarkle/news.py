"""Which of a table's events are worth telling, and to whom."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from capsule.rules.xarkle.cards import Card
from capsule.rules.xarkle.table import Event

_TURN_ENDS = ("cashed", "flamed", "resigned")
_MID_TURN = ("rolled", "kept", "on_fire", "warped")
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
            # A beam on the reader is told beside their answer to it, and then by how it ended.
            beams_me = event.card == Card.BEAM and event.rival == me
            if event.kind in _FOR_ONESELF and not beams_me:
                mine.append(event)
        elif event.seat is not None and event.kind in _FOR_RIVALS:
            told = rivals.setdefault(event.seat, [])
            if event.kind in _TURN_ENDS and any(each.kind in _TURN_ENDS for each in told):
                told.clear()
            told.append(event)
    return Digest(mine, rivals, next((e for e in reversed(events) if e.kind in _FOR_ALL), None))


def bulletin(events: Sequence[Event], me: int | None) -> list[list[Event]]:
    """Lines for the live page: each move and its roll, beams, and cards aimed at the reader."""
    lines: list[list[Event]] = []
    for event in events:
        aimed = event.card in (Card.BEAM, Card.SHIELD) or (me is not None and event.rival == me)
        if event.kind in (*_MID_TURN, *_FOR_RIVALS, *_FOR_ALL, "starts") or (
            event.kind == "played" and aimed
        ):
            last = lines[-1][-1] if lines else None
            if last and last.kind == "rolled" and event.kind in ("flamed", "warped"):
                lines[-1][-1] = event  # it names the same dice
            elif last and last.kind in ("kept", "on_fire", "warped"):
                lines[-1].append(event)
            else:
                lines.append([event])
    return lines


def runs(events: Sequence[Event]) -> list[list[Event]]:
    """Events in a row by one seat belong together, as one sentence."""
    return [list(run) for _, run in groupby(events, lambda event: event.seat)]
