"""What each action does."""

from capsule.rules.refusal import IllegalMove
from capsule.rules.scoring import ALL_DICE, XARKLE, in_order
from capsule.rules.xarkle.actions import RESIGN, Action, cash_value, legal, outlook
from capsule.rules.xarkle.cards import HAND_LIMIT, STARDUST_POINTS, Card
from capsule.rules.xarkle.table import FLAME_OUTS_IN_A_ROW, PENALTY, Chance, Event, SheetLine, Table
from capsule.rules.xarkle.turns import (
    close_if_done,
    end_turn,
    excuse,
    finish,
    note_theft,
    note_total,
)

_DRAWS_A_CARD = "6"


def after(table: Table, seat: int, action: Action, chance: Chance) -> Table:
    """The table once `seat` has acted. Its `news` tells what happened."""
    may_resign = table.phase != "over" and not table.seats[seat].gone
    if not (may_resign if action == RESIGN else action in legal(table, seat)):
        raise IllegalMove("table_moved_on")
    actor = table.seats[seat]
    table = table.with_seat(seat, actor._replace(acts=actor.acts + 1))._replace(news=())
    match action.verb:
        case "roll":
            table = _roll(table, table.turn.opening_dice - 1, True, chance)
        case "keep":
            table = _keep(table, action, chance)
        case "cash":
            table = _cash_out(table)
        case "accept":
            table = _give_up_points(table, seat)
        case "pass":
            table = excuse(table, seat).telling(Event("passed", seat))
        case "resign":
            table = _resign(table, seat)
        case _:
            table = _use_card(table, seat, action, chance)
    return close_if_done(table)


def _roll(table: Table, plain: int, with_xarkle_die: bool, chance: Chance) -> Table:
    faces = chance.throw(table.serial, plain + with_xarkle_die)
    dice, xarkle_die = in_order(faces[:plain]), faces[plain:]
    turn = table.turn._replace(
        plain_dice=dice, xarkle_die=xarkle_die, card_due=xarkle_die == _DRAWS_A_CARD
    )
    table = table._replace(turn=turn, serial=table.serial + 1)
    return _settle(table.telling(Event("rolled", turn.seat, None, 0, dice, xarkle_die)), chance)


def _settle(table: Table, chance: Chance) -> Table:
    """Draw the card that is due, and only then see whether the roll flamed out."""
    if table.turn.card_due:
        if len(table.seats[table.turn.seat].hand) == HAND_LIMIT:
            return table
        table = _draw(table, chance)
    turn = table.turn
    if XARKLE.best_keeps[turn.dice]:
        return table
    if Card.WARP not in turn.boosts:
        return _flame_out(table)
    table = _use_up(table, Card.WARP).telling(Event("warped", turn.seat, dice=turn.dice))
    return _roll(table, ALL_DICE - 1, True, chance)


def _draw(table: Table, chance: Chance) -> Table:
    if not table.deck:
        order = chance.shuffle(table.serial, len(table.discards))
        deck = tuple(table.discards[index] for index in order)
        table = table._replace(deck=deck, discards=(), serial=table.serial + 1)
        table = table.telling(Event("reshuffled"))
    number = table.turn.seat
    seat = table.seats[number]
    card = table.deck[0]
    table = table.with_seat(number, seat._replace(hand=(*seat.hand, card)))
    table = table._replace(deck=table.deck[1:], turn=table.turn._replace(card_due=False))
    return table.telling(Event("drew", number, card=card))


def _use_up(table: Table, *boosts: Card) -> Table:
    left = tuple(boost for boost in table.turn.boosts if boost not in boosts)
    return table._replace(turn=table.turn._replace(boosts=left))


def _keep(table: Table, keep: Action, chance: Chance) -> Table:
    left = outlook(table.turn, keep)
    kind = "on_fire" if left.on_fire else "kept"
    table = table.telling(Event(kind, table.turn.seat, points=left.stake, dice=keep.dice))
    table = _use_up(table, Card.OVERDRIVE, *([] if left.on_fire else [Card.SALVAGE]))
    table = table._replace(turn=table.turn._replace(stake=left.stake))
    return _roll(table, left.plain_dice, left.xarkle_die, chance)


def _write(table: Table, number: int, entry: SheetLine) -> Table:
    seat = table.seats[number]
    return table.with_seat(number, seat._replace(sheet=(*seat.sheet, entry)))


def _cash_out(table: Table) -> Table:
    number, points = table.turn.seat, cash_value(table.turn)
    table = table.with_seat(number, table.seats[number]._replace(flames=0, exposed=points))
    table = _write(table, number, SheetLine("cash", points))
    return end_turn(note_total(table.telling(Event("cashed", number, points=points)), number))


def _flame_out(table: Table) -> Table:
    turn = table.turn
    flames = (table.seats[turn.seat].flames + 1) % FLAME_OUTS_IN_A_ROW
    table = table.with_seat(turn.seat, table.seats[turn.seat]._replace(flames=flames))
    table = table.telling(Event("flamed", turn.seat, points=turn.stake, dice=turn.dice))
    if not flames:
        table = table.telling(Event("penalty", turn.seat, points=PENALTY))
    return end_turn(_write(table, turn.seat, SheetLine("flame", 0 if flames else -PENALTY)))


def _give_up_points(table: Table, number: int) -> Table:
    victim = table.seats[number]
    thief, points = victim.beamed_by, victim.exposed
    assert thief is not None
    table = table.with_seat(number, victim._replace(exposed=0, beamed_by=None))
    table = _write(
        _write(table, number, SheetLine("robbed", -points)), thief, SheetLine("stole", points)
    )
    return note_theft(table.telling(Event("stole", thief, number, points)), thief)


def _call_off_beam(table: Table, number: int) -> Table:
    seat = table.seats[number]
    exposed = 0 if table.rolling(number) else seat.exposed
    return table.with_seat(number, seat._replace(beamed_by=None, exposed=exposed))


def _use_card(table: Table, number: int, action: Action, chance: Chance) -> Table:
    assert action.card is not None
    hand = list(table.seats[number].hand)
    hand.remove(action.card)
    table = table.with_seat(number, table.seats[number]._replace(hand=tuple(hand)))
    table = table._replace(discards=(*table.discards, action.card))
    if action.verb == "discard":
        table = table.telling(Event("discarded", number))
    else:
        table = _play(table, number, action.card, action.rival)
    return _settle(table, chance) if table.rolling(number) and table.turn.card_due else table


def _play(table: Table, number: int, card: Card, rival: int | None) -> Table:
    turn, points = table.turn, 0
    if card == Card.STARDUST:
        table = table._replace(turn=turn._replace(stake=turn.stake + STARDUST_POINTS))
    elif rival is None:
        table = table._replace(turn=turn._replace(boosts=(*turn.boosts, card)))
    elif card == Card.SHIELD:
        points = table.seats[number].exposed
        table = _call_off_beam(table, number)
    elif card == Card.GRAVITY:
        table = table.with_seat(rival, table.seats[rival]._replace(weighed_down=True))
    else:
        points = table.seats[rival].exposed
        table = table.with_seat(rival, table.seats[rival]._replace(beamed_by=number))
        if table.phase == "closing":
            table = excuse(table, number)
    return table.telling(Event("played", number, rival, points, card=card))


def _resign(table: Table, number: int) -> Table:
    if table.beamed(number):
        table = _give_up_points(table, number)
    for rival in table.rivals(number):
        if table.seats[rival].beamed_by == number:
            table = _call_off_beam(table, rival)
    seat = table.seats[number]
    table = table._replace(discards=table.discards + seat.hand)
    table = table.with_seat(number, seat._replace(gone=True, hand=(), exposed=0))
    table = excuse(table, number).telling(Event("resigned", number))
    if len(table.present) == 1:
        return finish(table, table.present)
    if all(table.seats[other].computer for other in table.present):
        return finish(table, [])
    return end_turn(table) if table.rolling(number) else table
