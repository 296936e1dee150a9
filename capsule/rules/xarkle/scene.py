"""What matters most at a table just now, to one seat or to a spectator."""

from typing import Literal, NamedTuple

from capsule.rules.scoring import ALL_DICE
from capsule.rules.xarkle.cards import Card
from capsule.rules.xarkle.table import Table

Heading = Literal["you_win", "winners", "resigned", "deserted", "closing", "turn"]
Alert = Literal["beamed", "hand_full", "on_the_brink"]


class Scene(NamedTuple):
    heading: Heading
    alert: Alert | None
    is_seated: bool  # and still in the game
    is_awaited: bool
    is_waiting: bool
    gap: int | None  # how far the reader is behind, with their last turn still to finish
    in_effect: list[Card]  # on the turn under way
    weighed_down: list[int]  # the seats whose next turn starts on five dice

    @classmethod
    def of(cls, table: Table, me: int | None) -> "Scene":
        turn, is_seated = table.turn, me is not None and not table.result(me)
        starts_on_five = turn.opening_dice < ALL_DICE and not turn.stake
        return cls(
            _heading(table, me),
            _alert(table, me) if me is not None and is_seated else None,
            is_seated,
            is_awaited=me in table.awaited,
            is_waiting=table.phase != "over" and me not in table.awaited,
            gap=table.gap(me) if me is not None and table.chasing(me) else None,
            in_effect=[Card.GRAVITY] * starts_on_five + list(turn.boosts),
            weighed_down=[
                number
                for number, seat in enumerate(table.seats)
                if seat.weighed_down and table.has_turn_coming(number)
            ],
        )


def _heading(table: Table, me: int | None) -> Heading:
    if table.winners:
        return "you_win" if me in table.winners else "winners"
    if table.phase == "over":
        return "resigned" if me is not None and table.seats[me].gone else "deserted"
    return "closing" if table.phase == "closing" else "turn"


def _alert(table: Table, me: int) -> Alert | None:
    if table.beamed(me):
        return "beamed"
    if not table.rolling(me):
        return None
    if table.turn.card_due:
        return "hand_full"
    return "on_the_brink" if table.seats[me].on_the_brink else None
