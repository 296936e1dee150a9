"""Taking one's data away, and deleting it."""

from jetforce import Response

from capsule.pages.account.settings import account
from capsule.pages.kit.changes import guarded
from capsule.pages.kit.formats import game_record, long_json_file
from capsule.pages.kit.visit import Visit
from capsule.rules.refusal import Refusal
from capsule.rules.text.names import name_key
from capsule.store.people import accounts
from capsule.store.people.players import Player


def download(visit: Visit) -> Response:
    player, store = visit.require_player(even_banned=True), visit.store
    games = (store.games.offered(player.id, day) for day in store.games.days_played(player.id))
    return long_json_file(
        {
            "player_id": player.id,
            "name": player.name,
            "joined": player.joined,
            "plain": bool(player.plain),
            "certificates": [device._asdict() for device in store.devices.of(player.id)],
            "link": player.link,
            "remarks": store.remarks.by(player.id),
            "leagues": [league.name for league in store.leagues.of(player.id)],
            "xarkle": store.rooms.history(player.id),
        },
        "games",
        (game_record(visit, daily, player.name) for daily in games),
    )


@guarded("delete", account, even_banned=True)
def delete(visit: Visit, player: Player) -> Response:
    if not visit.typed or name_key(visit.typed) != name_key(player.name or ""):
        return visit.prompt("ask_delete", Refusal("not_your_name"), name=player.name)
    accounts.delete(visit.store, player.id, visit.seconds)
    return visit.notice("deleted", "/")
