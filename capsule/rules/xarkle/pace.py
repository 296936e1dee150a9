"""Keeps a table moving: computers act at once, and the clock acts for whoever is late."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from capsule.rules.xarkle.actions import PASS, RESIGN, ROLL, Action, legal
from capsule.rules.xarkle.cards import Card
from capsule.rules.xarkle.computer import the_computer
from capsule.rules.xarkle.play import after
from capsule.rules.xarkle.table import Chance, Event, Table
from capsule.rules.xarkle.turns import finish

MISSES_TO_LEAVE = 3


class Step(NamedTuple):
    seat: int
    action: Action
    taken_by: Literal["player", "computer", "clock"]
    table: Table


def computers_act(table: Table, chance: Chance) -> Iterator[Step]:
    """Computers act until a person is needed. They play cards before the next player rolls."""
    while step := _computer_step(table, chance):
        yield step
        table = step.table


def _computer_step(table: Table, chance: Chance) -> Step | None:
    for seat in sorted(table.present, key=table.rolling):
        if table.seats[seat].computer and (
            action := the_computer().choose(table.seen_by(seat), seat)
        ):
            return Step(seat, action, "computer", after(table, seat, action, chance))
    return None


def player_acts(table: Table, seat: int, action: Action, chance: Chance) -> list[Step]:
    table = table.with_seat(seat, table.seats[seat]._replace(missed=0))
    table = after(table, seat, action, chance)
    return [Step(seat, action, "player", table), *computers_act(table, chance)]


def skips_formalities(table: Table, seat: int, chance: Chance) -> list[Step]:
    """Roll or pass for a player unasked, unless they have a beam to aim or answer first.

    That gives away something of their hand, so it is only for a game that nobody else sees.
    """
    actions = legal(table, seat)
    if not actions or actions[0] not in (ROLL, PASS):
        return []
    if any(action.card == Card.BEAM for action in actions):
        return []
    steps = player_acts(table, seat, actions[0], chance)
    return steps + skips_formalities(steps[-1].table, seat, chance)


def time_runs_out(table: Table, chance: Chance) -> list[Step]:
    """The computer sees each late player through the turn, or the closing round."""
    steps: list[Step] = []
    turn = table.turns
    for seat in table.awaited:
        table = table.with_seat(
            seat, table.seats[seat]._replace(missed=table.seats[seat].missed + 1)
        )
        notice: tuple[Event, ...] = (Event("timed_out", seat),)
        while table.turns == turn and seat in table.awaited:
            action, table = _stand_in(table, seat, chance)
            table, notice = table._replace(news=notice + table.news), ()
            steps += [Step(seat, action, "clock", table), *computers_act(table, chance)]
            table = steps[-1].table
    return steps


def _stand_in(table: Table, seat: int, chance: Chance) -> tuple[Action, Table]:
    if table.seats[seat].missed < MISSES_TO_LEAVE:
        action = the_computer().choose(table.seen_by(seat), seat)
        assert action is not None
        return action, after(table, seat, action, chance)
    people = [table.seats[rival] for rival in table.rivals(seat)]
    # If the others have been away as long, they have left too, and so nobody wins.
    deserted = all(other.computer or other.missed >= MISSES_TO_LEAVE - 1 for other in people)
    table = after(table, seat, RESIGN, chance)
    return RESIGN, finish(table, []) if deserted else table
