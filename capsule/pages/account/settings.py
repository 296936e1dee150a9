"""The account page, and the settings on it."""

from jetforce import Response

from capsule.pages.kit.changes import guarded, token_to
from capsule.pages.kit.visit import Visit
from capsule.rules.refusal import BadName
from capsule.store.people.devices import Device
from capsule.store.people.players import Player


def account(visit: Visit, done: str = "") -> Response:
    if done:
        visit.reread_player()
    player, store = visit.require_player(even_banned=True), visit.store
    actions = ("name", "plain", "link", "code", "url", "delete")
    return visit.page(
        "account/account.gmi",
        player=player,
        done=done,
        devices=devices(visit, player),
        current=visit.certificate,
        recoverable=store.codes.has_recovery_code(player.id),
        tokens={action: token_to(visit, player, action) for action in actions},
    )


def devices(visit: Visit, player: Player) -> list[Device]:
    """The player's certificates. The one in use may have a name that is not stored yet."""
    assert visit.certificate is not None
    this = visit.certificate.device(visit.moment.today)
    return [
        each._replace(name=each.name or this.name) if each.fingerprint == this.fingerprint else each
        for each in visit.store.devices.of(player.id)
    ]


@guarded("name", account)
def rename(visit: Visit, player: Player) -> Response:
    if player.name_locked:
        return visit.notice("name_locked", "/play/account")
    if not visit.typed:
        return visit.prompt("ask_name")
    try:
        visit.store.players.rename(player.id, visit.typed)
    except BadName as refusal:
        return visit.prompt("ask_name", refusal)
    return account(visit, "renamed")


@guarded("plain", account, even_banned=True)
def switch_plain(visit: Visit, player: Player) -> Response:
    visit.change_account(plain=not player.plain)
    return account(visit, "plain")
