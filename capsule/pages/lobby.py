"""The lobby, and how a new certificate becomes a player."""

from datetime import timedelta

from capsule.pages import gemini
from capsule.pages.gemini import Certificate, Response
from capsule.pages.visit import ToLobby, Visit
from capsule.rules.names import name_key
from capsule.rules.refusal import BadCode, BadName
from capsule.store.keyring import same_token

# A phone whose clock runs ahead makes certificates that start a little in the future.
_CLOCK_SLACK = timedelta(days=1)


def lobby(visit: Visit, greeting: str = "") -> Response:
    certificate, player, store = visit.request.certificate, visit.visitor, visit.store
    if certificate is None:
        return Response(gemini.CERTIFICATE_REQUIRED, visit.say("certificate_required"))
    if player is None:
        if fault := _out_of_date(visit, certificate):
            return Response(gemini.CERTIFICATE_INVALID, visit.say(fault))
        token = store.players.newcomer_token(certificate.fingerprint)
        return visit.page("newcomer.gmi", token=token)
    if player.banned:
        return visit.page("banned.gmi")
    today = visit.moment.today
    standings = {day: store.boards.standing(day, player.id) for day in visit.moment.open_days}
    mine = standings.pop(today)
    tables = store.tables.seated(player.id, visit.seconds) if visit.capsule.settings.xarkle else []
    return visit.page(
        "lobby.gmi",
        your_move=[room for room in tables if room.needs(player.id)],
        player=player,
        greeting=greeting,
        expired=certificate.dates()[1] < visit.now,
        mine=mine,
        leftover=next((each for each in standings.values() if each and not each.finished), None),
        players=store.boards.players(today),
        streak=store.records.streak(player.id, visit.moment),
    )


def _out_of_date(visit: Visit, certificate: Certificate) -> str | None:
    starts, ends = certificate.dates()
    if ends < visit.now:
        return "certificate_expired"
    return "certificate_early" if starts > visit.now + _CLOCK_SLACK else None


def _newcomer(visit: Visit, token: str) -> Certificate | None:
    """The certificate, if it has no player yet and the token is its own."""
    certificate = visit.request.certificate
    if certificate is None or (visit.visitor is None and _out_of_date(visit, certificate)):
        raise ToLobby
    expected = visit.store.players.newcomer_token(certificate.fingerprint)
    return certificate if visit.visitor is None and same_token(token, expected) else None


def _admit(visit: Visit, certificate: Certificate, player_id: int) -> None:
    expires = certificate.dates()[1].date()
    visit.store.players.add_device(player_id, certificate.fingerprint, visit.moment.today, expires)
    visit.reread_visitor()


def choose_name(visit: Visit, token: str) -> Response:
    typed, network = visit.request.query, visit.request.network
    certificate = _newcomer(visit, token)
    if certificate is None:
        reloaded = visit.visitor and name_key(typed) == name_key(visit.visitor.name or "")
        return lobby(visit) if reloaded else visit.notice("spent_link", "/play")
    signups, now = visit.capsule.signups, visit.now.timestamp()
    if wait := signups.wait(network, now):
        return visit.notice("too_many_signups", "/play", wait=timedelta(seconds=wait))
    if not typed:
        return visit.prompt("ask_name")
    try:
        with visit.store.writing():
            _admit(visit, certificate, visit.store.players.sign_up(typed, visit.moment.today))
    except BadName as refusal:
        return visit.prompt("ask_name", refusal)
    signups.use(network, now)
    return lobby(visit, greeting="named")


def enter_code(visit: Visit, token: str) -> Response:
    typed, network = visit.request.query, visit.request.network
    certificate = _newcomer(visit, token)
    if certificate is None:
        return visit.notice("already_a_player" if visit.visitor else "spent_link", "/play")
    wrong_codes, now = visit.capsule.wrong_codes, visit.now
    if wait := wrong_codes.wait(network, now.timestamp()):
        return visit.notice("too_many_codes", "/play", wait=timedelta(seconds=wait))
    if not typed:
        return visit.prompt("ask_code")
    try:
        with visit.store.writing():
            player_id, kind = visit.store.codes.redeem(typed, now)
            _admit(visit, certificate, player_id)
    except BadCode as refusal:
        wrong_codes.use(network, now.timestamp())
        return visit.prompt("ask_code", refusal)
    return lobby(visit, greeting=kind)
