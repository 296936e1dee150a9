"""The lobby, which is where a visitor is first asked for a certificate."""

from datetime import timedelta
from typing import Literal

from jetforce import Response, Status

from capsule.pages.account.devices import should_offer_recovery
from capsule.pages.daily.morning import last_month, morning
from capsule.pages.daily.play import leftover
from capsule.pages.kit import templates, tokens
from capsule.pages.kit.certificates import Certificate
from capsule.pages.kit.visit import Visit
from capsule.pages.leagues.view import places
from capsule.pages.xarkle.hall import waiting_for
from capsule.rules.standings.leaderboard import Standing
from capsule.rules.text import names
from capsule.store.people.players import Player

# A phone whose clock runs ahead makes certificates that start a little in the future.
_CLOCK_SLACK = timedelta(days=1)
_SOON = timedelta(days=7)


def lobby(visit: Visit, invitation: str = "") -> Response:
    certificate, player, store = visit.certificate, visit.player, visit.store
    if certificate is None:
        return visit.ask_for_certificate()
    if player is None:
        if store.devices.past(certificate.fingerprint).banned:
            return visit.page("daily/banned.gmi", has_account=False)
        if fault := out_of_date(visit, certificate):
            return Response(
                Status.CERTIFICATE_NOT_VALID, templates.say(fault, contact=visit.settings.contact)
            )
        return visit.page(
            "daily/newcomer.gmi",
            token=tokens.make(visit, newcomer_state(visit, certificate)),
            plain_token=tokens.make(visit, newcomer_state(visit, certificate, plain=True)),
            invitation=invitation,
            names=names,
            expires_in=_expires_in(visit, certificate, None),
        )
    if player.banned:
        return visit.page("daily/banned.gmi", has_account=True)
    moment, today = visit.moment, store.leaderboards.of(visit.moment.today)
    mine = today.standing(player.id)
    state, (xarkle, tables) = _state(visit, player, mine), waiting_for(visit, player)
    expires_in = _expires_in(visit, certificate, player)
    expiry = None if expires_in is None else "soon" if expires_in > timedelta() else "past"
    return visit.page(
        "daily/lobby.gmi",
        player=player,
        crowded=True,
        expires_in=expires_in,
        expiry=expiry,
        state=state,
        morning=state != "played" and morning(visit, player),
        last_month=last_month(visit, player),
        contest=store.contests.of(player, moment.month, moment),
        leftover=state == "leftover" and leftover(visit),
        mine=mine,
        players=today.players,
        house=store.house.to_beat(moment.today),
        match=store.house.match(player.id, moment.today),
        leagues=places(visit, player.id, moment.today if mine else moment.yesterday),
        void_day=store.days.is_void(moment.today),
        streak=store.attendances.streak(player.id, moment),
        offer_recovery=expiry == "soon" or should_offer_recovery(visit, player),
        xarkle=xarkle,
        tables=tables,
    )


def _state(
    visit: Visit, player: Player, mine: Standing | None
) -> Literal["leftover", "void", "sits_out", "played", "begun", "ready"]:
    """Where the player is with today's game."""
    if leftover(visit):
        return "leftover"
    if player.id in visit.store.days.voids(visit.moment.today).players:
        return "void"
    if not player.may_play(visit.moment.today):
        return "sits_out"
    return "ready" if mine is None else "played" if mine.finished else "begun"


def _expires_in(visit: Visit, certificate: Certificate, player: Player | None) -> timedelta | None:
    """The time that a certificate has left, if that is worth a warning."""
    if certificate.ends is None or certificate.ends > visit.now + _SOON:
        return None
    safe = (
        player and certificate.ends > visit.now and visit.store.codes.has_recovery_code(player.id)
    )
    return None if safe else certificate.ends - visit.now


def out_of_date(visit: Visit, certificate: Certificate) -> str | None:
    if certificate.ends and certificate.ends < visit.now:
        return "certificate_expired"
    if certificate.starts and certificate.starts > visit.now + _CLOCK_SLACK:
        return "certificate_early"
    return None


def newcomer_state(visit: Visit, certificate: Certificate, plain: bool = False) -> tokens.State:
    past = visit.store.devices.past(certificate.fingerprint)
    return tokens.to_sign_up(certificate.fingerprint, past.accounts_left, plain)
