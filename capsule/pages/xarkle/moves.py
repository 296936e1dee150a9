"""The links at a table that change something."""

from capsule.pages.gemini import NotFound, Response
from capsule.pages.play import TYPED
from capsule.pages.visit import Visit
from capsule.pages.xarkle.view import admit, find, link_token, path, show
from capsule.rules.refusal import IllegalMove, Refusal
from capsule.rules.xarkle.actions import CASH, RESIGN, Action, legal, typed_keep
from capsule.rules.xarkle.table import Table
from capsule.store.keyring import same_token
from capsule.store.rooms import Room


def make_move(visit: Visit, table_id: int, token: str, move: str) -> Response:
    player, store = visit.player, visit.store
    typed = visit.request.query if move == TYPED else ""
    link = store.keyring.token("link", token, move, typed) if typed else f"{token}/{move}"
    with store.writing():
        room = find(visit, table_id)
        seat = room.seat_of(player.id)
        onward = "/play/xarkle" if seat is None else path(room, watching=False)
        if not same_token(token, link_token(visit, room)):
            if store.rooms.reached_by(player.id, link) == table_id:
                return show(visit, table_id)
            return visit.notice("table_moved_on", onward)
        try:
            if room.table is None or seat is None:
                _change_seats(visit, room, move)
            elif move == TYPED and CASH in legal(room.table, seat):
                if prompt := _keep_typed(visit, room, room.table, seat, typed):
                    return prompt
            else:
                store.tables.act(room, seat, _action(room.table, seat, move), visit.seconds)
        except IllegalMove as refusal:
            return visit.notice(refusal.reason, onward, **refusal.details)
        store.tables.remember_link(table_id, player.id, link)
    return visit.notice("left_table", "/play/xarkle") if move == "leave" else show(visit, table_id)


def _action(table: Table, seat: int, move: str) -> Action:
    for action in (*legal(table, seat), RESIGN):
        if str(action) == move:
            return action
    raise IllegalMove("table_moved_on")


def _keep_typed(visit: Visit, room: Room, table: Table, seat: int, typed: str) -> Response | None:
    """Gives a prompt if there is no legal keep to make yet."""
    if not typed:
        return visit.prompt("ask_xarkle_keep", turn=table.turn)
    try:
        keep = typed_keep(table.turn, typed)
    except Refusal as refusal:
        return visit.prompt("ask_xarkle_keep", refusal, turn=table.turn)
    visit.store.tables.act(room, seat, keep, visit.seconds)
    return None


def _change_seats(visit: Visit, room: Room, move: str) -> None:
    player, tables = visit.player, visit.store.tables
    if move == "join":
        tables.sit(room, player.id, visit.seconds)
    elif move == "computer" and room.host == player.id:
        tables.sit(room, None, visit.seconds)
    elif move == "leave":
        tables.leave(room, player.id, visit.seconds)
    else:
        raise IllegalMove("table_moved_on")
    visit.store.players.spend_links(player.id)
    visit.reread_visitor()


def about_resigning(visit: Visit, table_id: int) -> Response:
    room, seat = admit(visit, table_id, watching=False)
    if seat is None:
        raise NotFound
    if room.table is None or room.status == "ended" or room.table.seats[seat].gone:
        return show(visit, table_id)
    return visit.page("xarkle/resign.gmi", room=room.id, token=link_token(visit, room))
