"""The links at a table that change something."""

from jetforce import Response

from capsule.pages.kit import templates, tokens
from capsule.pages.kit.moves import TYPED
from capsule.pages.kit.visit import NotFound, Visit
from capsule.pages.xarkle.hall import hall
from capsule.pages.xarkle.view import admit, find, show
from capsule.rules.refusal import IllegalMove, Refusal
from capsule.rules.xarkle import actions, hosting
from capsule.rules.xarkle.room import Room
from capsule.store.people.spent_links import at_table


def make_move(visit: Visit, table_id: int, token: str, move: str) -> Response:
    player, store = visit.require_player(), visit.store
    link = tokens.Link(visit, token, f"{move} {visit.typed}" if move == TYPED else move)
    with store.writing():
        room = find(visit, table_id)
        if not link.is_good(tokens.to_act(room, player)):
            link.turn_away()
        elif prompt := _unconfirmed(visit, room, move):
            return prompt
        else:
            try:
                changed = _outcome(visit, room, player.id, move)
            except IllegalMove as refusal:
                visit.note = templates.explain(refusal)
            else:
                if isinstance(changed, Response):
                    return changed
                if room.table is None:
                    visit.spend_account_links()
                store.rooms.save(room := changed)
                link.spend(player.id, at_table(table_id))
    if player.id in room.people or (room.terms.listed and move != "leave"):
        return show(visit, table_id)
    visit.note = visit.note or templates.say("left_table")
    return hall(visit)


def _unconfirmed(visit: Visit, room: Room, move: str) -> Response | None:
    if move in ("resign", "leave") and hosting.leaving_is_final(room):
        return visit.unconfirmed("confirm_resigning" if room.table else "confirm_leaving")
    return None


def _outcome(visit: Visit, room: Room, player_id: int, move: str) -> Room | Response:
    """The room after the move, or a prompt while a typed keep is not yet a legal one."""
    rooms, now = visit.store.rooms, visit.seconds
    chance, table, seat = rooms.chance(room.id), room.table, room.seat_of(player_id)
    if table is None or seat is None:
        match move:
            case "join":
                return hosting.join(room, player_id, len(rooms.seating(player_id)), chance, now)
            case "computer":
                return hosting.add_computer(room, player_id, chance, now)
            case "leave":
                return hosting.leave(room, player_id, chance, now)
        raise IllegalMove("table_moved_on")
    if move != TYPED or actions.CASH not in actions.legal(table, seat):
        return hosting.act(room, player_id, actions.named(table, seat, move), chance, now)
    try:
        keep = actions.typed_keep(table.turn, visit.typed)
    except Refusal as refusal:
        return visit.prompt("ask_xarkle_keep", refusal, turn=table.turn)
    return hosting.act(room, player_id, keep, chance, now)


def about_resigning(visit: Visit, table_id: int) -> Response:
    room, seat = admit(visit, table_id, watching=False)
    if seat is None:
        raise NotFound
    if room.table is None or room.result(seat):
        return show(visit, table_id)
    token = tokens.make(visit, tokens.to_act(room, visit.require_player()))
    return visit.page("xarkle/resign.gmi", table_id=table_id, token=token)
