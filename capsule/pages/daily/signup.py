"""How a certificate joins an account: by choosing a name, or with a code."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from jetforce import Response

from capsule.pages.account.settings import account
from capsule.pages.daily import play
from capsule.pages.daily.arrival import invitation_page
from capsule.pages.daily.lobby import lobby, newcomer_state, out_of_date
from capsule.pages.kit.certificates import Certificate
from capsule.pages.kit.changes import guarded
from capsule.pages.kit.templates import say
from capsule.pages.kit.tokens import Link
from capsule.pages.kit.visit import ToLobby, Visit
from capsule.rules.refusal import BadCode, BadName
from capsule.rules.text.names import name_key
from capsule.store.people import accounts, spent_links
from capsule.store.people.players import Player


def choose_name(visit: Visit, token: str, invitation: str = "") -> Response:
    link = Link(visit, token, name_key(visit.typed))
    certificate = _newcomer(visit, link)
    if certificate is None:
        return lobby(visit, invitation=invitation) if visit.note else _named(visit, invitation)
    signups = visit.capsule.signups
    if wait := signups.wait(visit.network, visit.seconds):
        return visit.notice("too_many_signups", "/play", wait=timedelta(seconds=wait))
    if not visit.typed:
        return visit.prompt("ask_name")
    try:
        with visit.store.writing():
            player_id = visit.store.players.sign_up(visit.typed, visit.moment.today)
            if link.is_good(newcomer_state(visit, certificate, plain=True)):
                visit.store.players.change(player_id, plain=True)
            _admit(visit, link, certificate, player_id)
    except BadName as refusal:
        return visit.prompt("ask_name", refusal)
    signups.use(visit.network, visit.seconds)
    return _named(visit, invitation)


def _named(visit: Visit, invitation: str) -> Response:
    return invitation_page(visit, invitation) if invitation else play.today(visit)


def enter_code(visit: Visit, token: str, invitation: str = "") -> Response:
    link = Link(visit, token, visit.typed)
    certificate = _newcomer(visit, link)
    if certificate is None:
        if visit.player and visit.note:
            return visit.notice("already_a_player", "/play/account")
        return lobby(visit, invitation=invitation)
    return _redeem(visit, "ask_code", partial(_admit, visit, link, certificate), invitation)


@guarded("code", account)
def change_account(visit: Visit, player: Player) -> Response:
    """Move this certificate to another account, for someone who signed up twice by mistake."""
    certificate, store = visit.certificate, visit.store
    assert certificate is not None
    only_one = len(store.devices.of(player.id)) == 1

    def move_over(player_id: int) -> None:
        if player_id == player.id:
            raise BadCode("code_own")
        if only_one:
            accounts.delete(store, player.id, visit.seconds)
        else:
            store.devices.remove(player.id, certificate.fingerprint)
        store.devices.add(player_id, certificate.device(visit.moment.today))

    return _redeem(visit, "ask_other_code", move_over, "", name=player.name, deletes=only_one)


def _redeem(
    visit: Visit, question: str, admit: Callable[[int], None], invitation: str, **details: object
) -> Response:
    wrong_codes = visit.capsule.wrong_codes
    if wait := wrong_codes.wait(visit.network, visit.seconds):
        return visit.notice("too_many_codes", "/play", wait=timedelta(seconds=wait))
    if not visit.typed:
        return visit.prompt(question, None, **details)
    try:
        with visit.store.writing(), visit.store.undoable():
            code = visit.store.codes.redeem(visit.typed, visit.now)
            admit(code.player_id)
    except BadCode as refusal:
        wrong_codes.use(visit.network, visit.seconds)
        return visit.prompt(question, refusal, **details)
    visit.reread_player()
    visit.note = say(f"{code.kind}_code_taken")
    return invitation_page(visit, invitation) if invitation else lobby(visit)


def _newcomer(visit: Visit, link: Link) -> Certificate | None:
    """The certificate, if it has no player yet and the link is its own."""
    certificate = visit.certificate
    if certificate is None or (visit.player is None and out_of_date(visit, certificate)):
        raise ToLobby
    if visit.store.devices.past(certificate.fingerprint).banned:
        raise ToLobby
    states = (newcomer_state(visit, certificate, plain) for plain in (False, True))
    if visit.player is None and any(map(link.is_good, states)):
        return certificate
    link.turn_away()
    return None


def _admit(visit: Visit, link: Link, certificate: Certificate, player_id: int) -> None:
    visit.store.devices.add(player_id, certificate.device(visit.moment.today))
    link.spend(player_id, spent_links.ACCOUNT)
    visit.reread_player()
