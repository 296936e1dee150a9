"""Which of a table's events are worth telling, to whom, and in what order."""

from collections.abc import Sequence
from typing import NamedTuple

from capsule.rules.xarkle.actions import BOOSTS
from capsule.rules.xarkle.cards import Card
from capsule.rules.xarkle.table import Event, Table

_TURN_ENDS = ("cashed", "flamed", "penalty")
_EACH_ROLL = ("rolled", "kept")
_IN_A_TURN = (*_EACH_ROLL, *_TURN_ENDS, "on_fire", "warped", "drew", "discarded")
_FOR_ALL = ("last_turns", "goes_on")
_UNTOLD = ("reshuffled", "closing", "passed")
# A player has just seen or done these, or is told them among the table's other news.
_NOT_OWN_NEWS = (*_EACH_ROLL, *_FOR_ALL, *_UNTOLD, "discarded", "roll_off", "starts")
_TURNS_IN_FULL = 2


class Passage(NamedTuple):
    """One player's turn, or what was done between two turns."""

    seat: int | None  # None if it is not a turn
    events: list[Event]


def passages(events: Sequence[Event]) -> list[Passage]:
    """A card played in the middle of someone else's turn is told after that turn."""
    found: list[Passage] = []
    turn = None
    for event in events:
        if _is_in_a_turn(event):
            is_over = turn and turn.events[-1].kind in _TURN_ENDS and event.kind != "penalty"
            if turn is None or turn.seat != event.seat or is_over:
                found.append(turn := Passage(event.seat, []))
            turn.events.append(event)
        elif event.kind not in _UNTOLD:
            if not found or found[-1].seat is not None:
                found.append(Passage(None, []))
            found[-1].events.append(event)
    return found


def _is_in_a_turn(event: Event) -> bool:
    return event.kind in _IN_A_TURN or (event.kind == "played" and event.card in BOOSTS)


class OwnNews(NamedTuple):
    """What a player did, and what was done to them, since they last acted."""

    last_turn: list[Event]
    since: list[Event]
    ending: Event | None  # what set off the last turns, or called them off, while that holds
    is_of_two_turns: bool = False  # True if `since` opens with a card drawn in the turn under way

    @property
    def flamed_out(self) -> bool:
        return bool(self.last_turn) and self.last_turn[-1].kind != "cashed"

    @classmethod
    def of(cls, events: Sequence[Event], table: Table, me: int | None) -> "OwnNews":
        mine = [each for each in events if _is_own_news(each, table, me)]
        ended = max((at for at, each in enumerate(mine, 1) if each.kind in _TURN_ENDS), default=0)
        ending = next((each for each in reversed(events) if each.kind in _FOR_ALL), None)
        still_holds = table.phase == "turns" or (table.phase == "last_turns" and table.goal_reached)
        # Once the game is over, the recap tells the rest.
        last_turn, since = mine[:ended], [] if table.phase == "over" else mine[ended:]
        is_of_two_turns = bool(last_turn and since) and since[0].kind == "drew"
        return cls(last_turn, since, ending if still_holds else None, is_of_two_turns)


def _is_own_news(event: Event, table: Table, me: int | None) -> bool:
    # A beam that is still in flight is told beside the links that answer it.
    if me is not None and table.beamed(me) and (event.card, event.rival) == (Card.BEAM, me):
        return False
    return _involves(event, me) and event.kind not in _NOT_OWN_NEWS


def _involves(event: Event, seat: int | None) -> bool:
    return seat is not None and seat in (event.seat, event.rival)


class Recap(NamedTuple):
    events: list[Event]
    is_earlier: bool = False  # True for a past turn of the player whose turn it is again


def recap(events: Sequence[Event], table: Table, me: int | None, unseen: int) -> list[Recap]:
    """Each rival's latest turn, and what else was done since, or in the last `unseen` events.

    Only the last two turns have every roll. Once the game is over, so does the winner's, and the
    reader's own turn is told with the others.
    """
    me = None if table.phase == "over" else me
    every = passages(events)
    latest = {each.seat: at for at, each in enumerate(every) if each.seat not in (None, me)}
    starts = [latest.get(seat, 0) for seat in table.present if seat != me]
    # The last passage that the reader has seen may have gone on since.
    last_seen = max(0, len(passages(events[: len(events) - unseen])) - 1)
    first = min(*starts, last_seen)
    in_full = [*sorted(latest.values())[-_TURNS_IN_FULL:], *map(latest.get, table.winners)]
    told = []
    for at, (seat, its_events) in enumerate(every[first:], first):
        if seat is None:
            told.append(Recap([each for each in its_events if _is_table_news(each, me)]))
        elif latest.get(seat) == at:
            shown = [each for each in its_events if at in in_full or each.kind not in _EACH_ROLL]
            told.append(Recap(shown, table.rolling(seat) and its_events[-1].kind in _TURN_ENDS))
    return [each for each in told if each.events]


def _is_table_news(event: Event, me: int | None) -> bool:
    opens = event.kind in ("roll_off", "starts")
    return opens or not (_involves(event, me) or event.kind in _FOR_ALL)


def runs(events: Sequence[Event]) -> list[list[Event]]:
    """The events of each sentence. A sentence is about one player, and has one roll at most."""
    found: list[list[Event]] = []
    for event in events:
        if not found or not _goes_on(found[-1][-1], event):
            found.append([])
        # A flame-out names its dice, which need no repeating after the roll itself.
        repeats = event.kind in ("flamed", "warped") and found[-1] and found[-1][0].kind == "rolled"
        found[-1].append(event._replace(dice="") if repeats else event)
    return found


def _goes_on(last: Event, event: Event) -> bool:
    """A theft happens when its victim answers, so it shares a sentence only with its own beam."""
    if last.kind == "stole":
        return False
    if event.kind == "stole":
        return (last.card, last.seat, last.rival) == (Card.BEAM, event.seat, event.rival)
    return event.seat == last.seat and event.kind not in ("rolled", "starts")
