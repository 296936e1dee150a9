"""What people and the clock do to a room: sitting, leaving, acting and being late."""

from collections.abc import Sequence

from capsule.rules.refusal import IllegalMove
from capsule.rules.xarkle import pace
from capsule.rules.xarkle.actions import RESIGN, Action
from capsule.rules.xarkle.pace import Step
from capsule.rules.xarkle.room import SIZES, TABLES_EACH, Room, Sitter, Terms
from capsule.rules.xarkle.table import Chance
from capsule.rules.xarkle.turns import deal


def empty_room(table_id: int, terms: Terms, now: int) -> Room:
    return Room(table_id, terms, now + terms.time_to_fill)


def join(room: Room, player_id: int, other_tables: int, chance: Chance, now: int) -> Room:
    if room.seat_of(player_id) is not None:
        raise IllegalMove("table_moved_on")
    if other_tables >= TABLES_EACH:
        raise IllegalMove("too_many_tables", most=TABLES_EACH)
    return _seat(room, Sitter(player_id), chance, now)


def add_computer(room: Room, player_id: int, chance: Chance, now: int) -> Room:
    if player_id != room.host:
        raise IllegalMove("not_the_host")
    return _seat(room, Sitter(None), chance, now)


def rematch(
    old: Room, table_id: int, player_id: int, other_tables: int, chance: Chance, now: int
) -> Room:
    """A private table for the same people, less any who are gone, and as many computers."""
    if old.status != "ended" or old.table is None or player_id not in old.people:
        raise IllegalMove("table_moved_on")
    size = sum(bool(sitter.name or not sitter.player_id) for sitter in old.sitters)
    if size not in SIZES:
        raise IllegalMove("nobody_to_play")
    room = empty_room(table_id, Terms(size, old.terms.pace, listed=False), now)
    room = join(room._replace(rematch_of=old.id), player_id, other_tables, chance, now)
    for _ in range(len(old.sitters) - len(old.people)):
        room = add_computer(room, player_id, chance, now)
    return room


def _seat(room: Room, sitter: Sitter, chance: Chance, now: int) -> Room:
    """Taking the last seat starts the game."""
    if room.status != "waiting":
        raise IllegalMove("table_moved_on")
    room = room._replace(sitters=(*room.sitters, sitter))
    if len(room.sitters) < room.terms.size:
        return room
    table = deal([each.player_id is None for each in room.sitters], chance)
    room = room._replace(table=table, news=table.news, events=len(table.news))
    return _after(room, list(pace.computers_act(table, chance)), now + room.terms.pace)


def leave(room: Room, player_id: int, chance: Chance, now: int) -> Room:
    """Give up a seat before the deal, or resign after it."""
    if room.seat_of(player_id) is None or room.status == "ended":
        raise IllegalMove("table_moved_on")
    if room.table is not None:
        return act(room, player_id, RESIGN, chance, now)
    room = room._replace(sitters=tuple(s for s in room.sitters if s.player_id != player_id))
    return room if room.people else _close(room, now)


def expel(room: Room, player_id: int, chance: Chance, now: int) -> Room:
    """A banned player leaves, and a table that they were still filling closes."""
    if room.table is None and room.host == player_id:
        return _close(room, now)
    return leave(room, player_id, chance, now)


def leaving_is_final(room: Room) -> bool:
    """Whether someone who leaves may well be unable to come back."""
    return room.table is not None or not room.terms.listed or len(room.people) == 1


def act(room: Room, player_id: int, action: Action, chance: Chance, now: int) -> Room:
    table, seat = room.table, room.seat_of(player_id)
    if table is None or seat is None:
        raise IllegalMove("table_moved_on")
    steps = pace.player_acts(table, seat, action, chance)
    if room.solitary:
        steps += pace.skips_formalities(steps[-1].table, seat, chance)
    sitters = list(room.sitters)
    sitters[seat] = sitters[seat]._replace(seen=room.events)
    # A card played out of turn gives the player being waited for no more time.
    moved_on = seat in table.awaited or steps[-1].table.turns != table.turns
    deadline = now + room.terms.pace if moved_on else room.deadline
    return _after(room._replace(sitters=tuple(sitters)), steps, deadline)


def catch_up(room: Room, chance: Chance, now: int) -> Room:
    """The room once every deadline that has passed has had its effect."""
    while room.status != "ended" and room.deadline <= now:
        if room.table is None:
            return _close(room, room.deadline)
        room = _after(room, pace.time_runs_out(room.table, chance), room.deadline + room.terms.pace)
    return room


def resume(room: Room, stopped: int, now: int) -> Room:
    """Give back the time since play stopped.

    After a wrong clock, that may leave a deadline past or too far off. Then the turn starts afresh.
    """
    deadline = room.deadline + max(now - stopped, 0)
    afresh = now + (room.terms.pace if room.table else room.terms.time_to_fill)
    return room._replace(deadline=deadline if now <= deadline <= afresh else afresh)


def _close(room: Room, when: int) -> Room:
    return room._replace(closed=True, deadline=when)


def _after(room: Room, steps: Sequence[Step], deadline: int) -> Room:
    news = [event for step in steps for event in step.table.news]
    return room._replace(
        table=steps[-1].table if steps else room.table,
        deadline=deadline,
        events=room.events + len(news),
        steps=(*room.steps, *steps),
        news=(*room.news, *news),
    )
