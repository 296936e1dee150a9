"""The lobby: the one page that asks for a certificate."""

from datetime import timedelta

from jetforce import Response, Status

from capsule.pages.kit import tokens
from capsule.pages.kit.certificates import Certificate
from capsule.pages.kit.visit import Visit

# A phone whose clock runs ahead makes certificates that start a little in the future.
_CLOCK_SLACK = timedelta(days=1)


def lobby(visit: Visit, greeting: str = "") -> Response:
    certificate, player, store = visit.certificate, visit.player, visit.store
    if certificate is None:
        return Response(Status.CLIENT_CERTIFICATE_REQUIRED, visit.say("certificate_required"))
    if player is None:
        if fault := out_of_date(visit, certificate):
            return Response(Status.CERTIFICATE_NOT_VALID, visit.say(fault))
        token = tokens.make(visit, newcomer_state(visit, certificate))
        return visit.page("daily/newcomer.gmi", token=token)
    if player.banned:
        return visit.page("daily/banned.gmi")
    today = visit.moment.today
    standings = {day: store.leaderboards.standing(day, player.id) for day in visit.moment.open_days}
    mine = standings.pop(today)
    tables = [] if visit.settings.no_xarkle else store.rooms.seating(player.id)
    return visit.page(
        "daily/lobby.gmi",
        your_move=[room.id for room in tables if room.needs(player.id)],
        player=player,
        greeting=greeting,
        expired=certificate.ends and certificate.ends < visit.now,
        mine=mine,
        leftover=next(((day, it) for day, it in standings.items() if it and not it.finished), None),
        players=store.leaderboards.players(today),
        streak=store.records.streak(player.id, visit.moment),
    )


def out_of_date(visit: Visit, certificate: Certificate) -> str | None:
    if certificate.ends and certificate.ends < visit.now:
        return "certificate_expired"
    if certificate.starts and certificate.starts > visit.now + _CLOCK_SLACK:
        return "certificate_early"
    return None


def newcomer_state(visit: Visit, certificate: Certificate) -> tokens.State:
    times = visit.store.devices.times_released(certificate.fingerprint)
    return tokens.to_sign_up(certificate.fingerprint, times)
