"""The daily game: the play page, and the moves on it."""

from jetforce import Response

from capsule.pages.kit import tokens
from capsule.pages.kit.moves import attempt, spelling
from capsule.pages.kit.visit import ToLobby, Visit
from capsule.rules.goals import Field, goal, leads
from capsule.store.daily.games import DailyGame
from capsule.store.people import spent_links


def today(visit: Visit) -> Response:
    return _play_page(visit, _current(visit))


def make_move(visit: Visit, token: str, move: str) -> Response:
    player, games = visit.require_player(), visit.store.games
    link = tokens.Link(visit, token, spelling(visit, move))
    with visit.store.writing():
        offered = (
            games.offered(player.id, day) for day in visit.moment.open_days if player.may_play(day)
        )
        in_play = (daily for daily in offered if daily.takes_moves)
        daily = next((each for each in in_play if link.is_good(tokens.to_move(each))), None)
        if daily is None:
            return _after_spent_link(visit, link)
        outcome = attempt(visit, daily.game, daily.roller, move)
        if isinstance(outcome, Response):
            return outcome
        field = visit.store.leaderboards.field(daily.day, player.id, (outcome or daily.game).score)
        if outcome:
            if visit.certificate and not daily.game.last_decided:
                visit.store.devices.describe(visit.certificate.device(daily.day))
            daily = games.record(daily, outcome, field.marks)
            link.spend(player.id, spent_links.GAME)
    return _play_page(visit, daily, field)


def _after_spent_link(visit: Visit, link: tokens.Link) -> Response:
    link.turn_away()
    if link.is_reload():
        player, open_days = visit.require_player(), visit.moment.open_days
        played = (visit.store.games.played(player.id, day) for day in reversed(open_days))
        return _play_page(visit, next(filter(None, played), None) or _current(visit))
    daily = _current(visit)
    if daily.game.over:
        return visit.notice("game_finished", f"/play/leaderboard/{daily.day}")
    return _play_page(visit, daily)


def leftover(visit: Visit) -> DailyGame | None:
    """A game begun on an earlier day that can still be finished."""
    player, games = visit.require_player(), visit.store.games
    played = (games.played(player.id, day) for day in visit.moment.open_days[:-1])
    return next((daily for daily in played if daily and daily.takes_moves), None)


def _current(visit: Visit) -> DailyGame:
    player = visit.require_player()
    if not player.may_play(visit.moment.today):
        raise ToLobby
    return leftover(visit) or visit.store.games.offered(player.id, visit.moment.today)


def _play_page(visit: Visit, daily: DailyGame, field: Field | None = None) -> Response:
    if not daily.counts:
        raise ToLobby
    if daily.game.over:
        return visit.redirect(f"/play/leaderboard/{daily.day}")
    field = field or visit.store.leaderboards.field(daily.day, daily.player_id, daily.game.score)
    return visit.bare_page(
        "daily/play.gmi",
        game=daily.game,
        day=daily.day,
        link=f"/play/m/{tokens.make(visit, tokens.to_move(daily))}",
        field=field,
        goal=goal(daily.game, field),
        leading=leads(daily.game, field),
    )
