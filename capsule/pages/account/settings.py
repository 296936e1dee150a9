"""The account page, and the settings on it."""

from collections.abc import Callable
from functools import wraps

from jetforce import Response

from capsule.pages.kit import tokens
from capsule.pages.kit.visit import Visit
from capsule.rules.refusal import BadName
from capsule.store.devices import Device
from capsule.store.players import Player

Handler = Callable[..., Response]


def account(visit: Visit, done: str = "") -> Response:
    if done:
        visit.reread_player()
    player, store = visit.require_player(even_banned=True), visit.store
    actions = ("name", "plain", "link", "code", "delete")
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
    """The one in use may have a name that is not stored yet."""
    assert visit.certificate is not None
    this = visit.certificate.device(visit.moment.today)
    return [
        each._replace(name=each.name or this.name) if each.fingerprint == this.fingerprint else each
        for each in visit.store.devices.of(player.id)
    ]


def token_to(visit: Visit, player: Player, *action: object) -> str:
    return tokens.make(visit, tokens.to_change_account(player, *action))


def guarded(action: str, otherwise: Handler = account) -> Callable[[Handler], Handler]:
    """Run a handler in a transaction, and only for a token made for that very change."""

    def guard(handler: Handler) -> Handler:
        @wraps(handler)
        def change(visit: Visit, token: str, **parts: object) -> Response:
            player = visit.require_player(even_banned=True)
            link = tokens.Link(visit, token, visit.typed)
            if not link.is_good(tokens.to_change_account(player, action, *parts.values())):
                link.turn_away()
                return otherwise(visit)
            with visit.store.writing():
                response = handler(visit, player, **parts)
                if visit.player and visit.player != player:
                    link.spend(visit.player.id, "account")
            return response

        return change

    return guard


@guarded("name")
def rename(visit: Visit, player: Player) -> Response:
    visit.require_player()
    if not visit.typed:
        return visit.prompt("ask_name")
    try:
        visit.store.players.rename(player.id, visit.typed)
    except BadName as refusal:
        return visit.prompt("ask_name", refusal)
    return account(visit, "renamed")


@guarded("plain")
def switch_plain(visit: Visit, player: Player) -> Response:
    visit.store.players.change(player.id, plain=not player.plain)
    return account(visit, "plain")
