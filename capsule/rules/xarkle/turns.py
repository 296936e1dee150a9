"""Whose turn it is, from the roll-off to the end of the game."""

from collections.abc import Sequence

from capsule.rules.scoring import ALL_DICE
from capsule.rules.xarkle.cards import DEALT, DECK
from capsule.rules.xarkle.table import TARGET, Chance, Event, Seat, Table, Turn


def deal(computers: Sequence[bool], chance: Chance) -> Table:
    """A new game. `computers` says for each seat whether a computer has it."""
    deck = tuple(DECK[index] for index in chance.shuffle(0, len(DECK)))
    seats = tuple(
        Seat(computer, deck[number * DEALT : (number + 1) * DEALT])
        for number, computer in enumerate(computers)
    )
    table = Table(seats, Turn(0), deck[len(seats) * DEALT :], serial=1)
    tied = table.present
    while len(tied) > 1:
        sums = {}
        for seat in tied:
            dice = chance.throw(table.serial, 2)
            sums[seat] = sum(map(int, dice))
            table = table._replace(serial=table.serial + 1)
            table = table.telling(Event("roll_off", seat, points=sums[seat], dice=dice))
        tied = [seat for seat in tied if sums[seat] == max(sums.values())]
    return _begin_turn(table.telling(Event("starts", tied[0], points=sums[tied[0]])), tied[0])


def _begin_turn(table: Table, number: int) -> Table:
    seat = table.seats[number]
    turn = Turn(number, opening_dice=ALL_DICE - seat.weighed_down)
    # A beam already in flight must still be answered; no new one may come.
    exposed = seat.exposed if table.beamed(number) else 0
    table = table.with_seat(number, seat._replace(exposed=exposed, weighed_down=False))
    return table._replace(turn=turn, turns=table.turns + 1)


def _next_seat(table: Table, among: Sequence[int]) -> int:
    return min(among, key=lambda seat: (seat - table.turn.seat - 1) % len(table.seats))


def note_total(table: Table, seat: int) -> Table:
    """Call after a seat cashes out."""
    if table.goal_reached or table.seats[seat].total < TARGET:
        return table
    return _set_off_last_turns(table, seat)


def note_theft(table: Table, thief: int) -> Table:
    """Call after a theft, which may set off the last turns, or set them off afresh."""
    leader = max(table.present, key=lambda seat: (table.seats[seat].total, seat == thief))
    if table.goal_reached or table.seats[leader].total < TARGET:
        return table
    was_closing, table = table.phase == "closing", _set_off_last_turns(table, leader)
    # A turn under way is its player's last, but the leader does not begin another.
    if was_closing or (table.turn.seat == leader and not table.turn.dice):
        return _begin_turn(table, _next_seat(table, table.owed))
    return table


def _set_off_last_turns(table: Table, seat: int) -> Table:
    table = table._replace(phase="last_turns", pacesetter=seat, owed=tuple(table.rivals(seat)))
    return table.telling(Event("last_turns", seat, points=table.seats[seat].total))


def excuse(table: Table, seat: int) -> Table:
    return table._replace(owed=tuple(other for other in table.owed if other != seat))


def end_turn(table: Table) -> Table:
    if table.phase == "turns":
        return _begin_turn(table, _next_seat(table, table.present))
    table = excuse(table, table.turn.seat)
    if table.owed:
        return _begin_turn(table, _next_seat(table, table.owed))
    return table._replace(
        phase="closing",
        owed=tuple(table.present),
        turn=Turn(table.turn.seat),
        turns=table.turns + 1,
    ).telling(Event("closing"))


def close_if_done(table: Table) -> Table:
    if table.phase != "closing":
        return table
    # Everyone can see that a hand is empty, so passing for it gives nothing away.
    table = table._replace(owed=tuple(seat for seat in table.owed if table.seats[seat].hand))
    if table.awaited:
        return table
    highest = max(table.seats[seat].total for seat in table.present)
    if highest < TARGET:
        return end_turn(table._replace(phase="turns").telling(Event("goes_on")))
    return finish(table, [seat for seat in table.present if table.seats[seat].total == highest])


def finish(table: Table, winners: Sequence[int]) -> Table:
    return table._replace(phase="over", owed=(), winners=tuple(winners), turn=Turn(table.turn.seat))
