"""Certificates, and the codes that add one."""

from jetforce import Response

from capsule.pages.account.settings import account, devices
from capsule.pages.kit.changes import guarded, token_to
from capsule.pages.kit.visit import Visit
from capsule.store.people.codes import LINK_LIFETIME
from capsule.store.people.devices import Device
from capsule.store.people.players import Player


@guarded("link", account, even_banned=True)
def link_code(visit: Visit, player: Player) -> Response:
    visit.store.players.spend_links(player.id)
    code = visit.store.codes.new_link_code(player.id, visit.now)
    return visit.page("account/link_code.gmi", code=code, lifetime=LINK_LIFETIME)


def how_to_get_one(visit: Visit) -> Response:
    return visit.page("account/certificates.gmi")


def about_recovery(visit: Visit) -> Response:
    player = visit.require_player(even_banned=True)
    return visit.page(
        "account/recovery.gmi",
        code=None,
        recoverable=visit.store.codes.has_recovery_code(player.id),
        token=token_to(visit, player, "recovery"),
        decline=should_offer_recovery(visit, player) and token_to(visit, player, "decline"),
    )


def should_offer_recovery(visit: Visit, player: Player) -> bool:
    store, today = visit.store, visit.moment.today
    return (
        not player.declined_recovery
        and not store.codes.has_recovery_code(player.id)
        and len(store.devices.of(player.id)) == 1
        and bool(
            store.games.last_day(player.id, today) or store.games.has_finished(player.id, today)
        )
    )


@guarded("decline", account, even_banned=True)
def decline_recovery(visit: Visit, player: Player) -> Response:
    visit.change_account(declined_recovery=True)
    return visit.notice("recovery_declined", "/play")


@guarded("recovery", account, even_banned=True)
def recovery_code(visit: Visit, player: Player) -> Response:
    codes = visit.store.codes
    if codes.has_recovery_code(player.id) and (prompt := visit.unconfirmed("confirm_new_code")):
        return prompt
    visit.store.players.spend_links(player.id)
    return visit.page("account/recovery.gmi", code=codes.new_recovery_code(player.id))


def _removable(visit: Visit, player: Player, fingerprint: str) -> Device | None:
    theirs = {device.fingerprint: device for device in devices(visit, player)}
    return theirs.get(fingerprint) if len(theirs) > 1 else None


def about_removal(visit: Visit, fingerprint: str) -> Response:
    player = visit.require_player(even_banned=True)
    device = _removable(visit, player, fingerprint)
    if device is None:
        return visit.notice("not_removable", "/play/account")
    token = token_to(visit, player, "remove", fingerprint)
    return visit.page("account/remove.gmi", device=device, current=visit.certificate, token=token)


@guarded("remove", account, even_banned=True)
def remove(visit: Visit, player: Player, fingerprint: str) -> Response:
    if _removable(visit, player, fingerprint) is None:
        return visit.notice("not_removable", "/play/account")
    if prompt := visit.unconfirmed("confirm_removal"):
        return prompt
    visit.store.devices.remove(player.id, fingerprint)
    if visit.certificate and visit.certificate.fingerprint == fingerprint:
        return visit.notice("signed_out", "/")
    return account(visit, "removed")
