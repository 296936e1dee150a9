"""The account page: certificates, codes, name, data."""

from collections.abc import Callable
from functools import wraps

from capsule.pages.exports import game_record, long_json_file
from capsule.pages.gemini import Response
from capsule.pages.router import Handler
from capsule.pages.visit import Visit
from capsule.rules.names import name_key
from capsule.rules.refusal import BadName, Refusal
from capsule.store.keyring import same_token
from capsule.store.players import Device


def _token(visit: Visit, *action: object) -> str:
    return visit.store.keyring.token("account", visit.account.id, visit.account.revision, *action)


def _guarded(action: str) -> Callable[[Handler], Handler]:
    """Run a handler in a transaction, and only for a token made for that very change."""

    def guard(handler: Handler) -> Handler:
        @wraps(handler)
        def guarded(visit: Visit, token: str, **parts: str) -> Response:
            if not same_token(token, _token(visit, action, *parts.values())):
                return visit.notice("spent_link", "/play/account")
            with visit.store.writing():
                return handler(visit, **parts)

        return guarded

    return guard


def account(visit: Visit, done: str = "") -> Response:
    store = visit.store
    if done:
        visit.reread_visitor()
    return visit.page(
        "account.gmi",
        player=visit.account,
        done=done,
        devices=store.players.devices(visit.account.id),
        current=visit.request.certificate,
        recoverable=store.codes.has_recovery_code(visit.account.id),
        tokens={action: _token(visit, action) for action in ("name", "plain", "link", "delete")},
    )


@_guarded("name")
def rename(visit: Visit) -> Response:
    player = visit.player
    if not visit.request.query:
        return visit.prompt("ask_name")
    try:
        visit.store.players.rename(player.id, visit.request.query)
    except BadName as refusal:
        return visit.prompt("ask_name", refusal)
    return account(visit, "renamed")


@_guarded("plain")
def switch_plain(visit: Visit) -> Response:
    visit.store.players.set_plain(visit.account.id, not visit.account.plain)
    return account(visit, "plain")


@_guarded("link")
def link_code(visit: Visit) -> Response:
    visit.store.players.spend_links(visit.account.id)
    code = visit.store.codes.new_link_code(visit.account.id, visit.now)
    return visit.page("link_code.gmi", code=code)


def about_recovery(visit: Visit) -> Response:
    return visit.page(
        "recovery.gmi",
        code=None,
        recoverable=visit.store.codes.has_recovery_code(visit.account.id),
        token=_token(visit, "recovery"),
    )


@_guarded("recovery")
def recovery_code(visit: Visit) -> Response:
    visit.store.players.spend_links(visit.account.id)
    return visit.page("recovery.gmi", code=visit.store.codes.new_recovery_code(visit.account.id))


def _removable(visit: Visit, fingerprint: str) -> Device | None:
    devices = visit.store.players.devices(visit.account.id)
    named = [device for device in devices if device.fingerprint == fingerprint]
    return named[0] if named and len(devices) > 1 else None


def about_removal(visit: Visit, fingerprint: str) -> Response:
    device = _removable(visit, fingerprint)
    if device is None:
        return visit.notice("not_removable", "/play/account")
    token = _token(visit, "remove", fingerprint)
    return visit.page("remove.gmi", device=device, current=visit.request.certificate, token=token)


@_guarded("remove")
def remove_certificate(visit: Visit, fingerprint: str) -> Response:
    if _removable(visit, fingerprint) is None:
        return visit.notice("not_removable", "/play/account")
    visit.store.players.remove_device(visit.account.id, fingerprint)
    if visit.request.certificate and visit.request.certificate.fingerprint == fingerprint:
        return visit.notice("signed_out", "/")
    return account(visit, "removed")


@_guarded("delete")
def delete(visit: Visit) -> Response:
    player, typed = visit.account, visit.request.query
    if not typed or name_key(typed) != name_key(player.name or ""):
        return visit.prompt(
            "ask_delete", Refusal("not_your_name") if typed else None, name=player.name
        )
    for room in visit.store.tables.seated(player.id, visit.seconds):
        visit.store.tables.leave(room, player.id, visit.seconds)
    visit.store.players.delete(player.id)
    return visit.notice("deleted", "/")


def download(visit: Visit) -> Response:
    player, store = visit.account, visit.store
    games = (store.games.offered(player.id, day) for day in store.games.days_played(player.id))
    return long_json_file(
        {
            "player_id": player.id,
            "name": player.name,
            "joined": player.joined,
            "plain": bool(player.plain),
            "certificates": [device._asdict() for device in store.players.devices(player.id)],
            "xarkle": store.rooms.history(player.id),
        },
        "games",
        (game_record(visit, daily, player.name) for daily in games),
    )
