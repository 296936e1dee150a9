"""The daily game: the play page, and the moves on it."""

from typing import NamedTuple

from jetforce import Response

from capsule.pages.kit import templates, tokens
from capsule.pages.kit.moves import attempt, spelling
from capsule.pages.kit.visit import ToLobby, Visit
from capsule.rules.coach import goals
from capsule.rules.coach.goals import Marks, Rival, Target
from capsule.rules.coach.lessons import lesson
from capsule.rules.game import Roll
from capsule.store.daily.games import DailyGame


class _Field(NamedTuple):
    """Whom a player is up against, besides the house."""

    rivals: list[Rival]
    marks: Marks
    is_first_game: bool


def _field(visit: Visit, daily: DailyGame) -> _Field:
    """A player who has no rival yet today is up against their own earlier games, if any."""
    rivals = visit.store.leaderboards.top_rivals(daily.day, daily.player_id)
    is_first_game = visit.store.records.is_first_game(daily.player_id, daily.day)
    if rivals or is_first_game:
        return _Field(rivals, goals.marks(rivals), is_first_game)
    career = visit.store.records.career(daily.player_id, before=daily.day)
    return _Field(rivals, Marks(average=career.average, best=career.best), is_first_game)


def today(visit: Visit) -> Response:
    return _play_page(visit, _current(visit))


def make_move(visit: Visit, token: str, move: str) -> Response:
    player, games = visit.require_player(), visit.store.games
    with visit.store.writing():
        offered = (
            games.offered(player.id, day) for day in visit.moment.open_days if player.may_play(day)
        )
        in_play = (daily for daily in offered if daily.takes_moves)
        daily = next(
            (each for each in in_play if _is_for(visit, token, each, each.game.roll)), None
        )
        if daily is None:
            return _after_spent_link(visit, token, move)
        outcome = attempt(visit, daily.game, daily.roller, move)
        if isinstance(outcome, Response):
            return outcome
        field = _field(visit, daily)
        if outcome:
            if visit.certificate and not daily.game.last_decided:
                visit.store.devices.describe(visit.certificate.device(daily.day))
            daily = games.record(daily, outcome, field.marks)
    return _play_page(visit, daily, field)


def _is_for(visit: Visit, token: str, daily: DailyGame, roll: Roll) -> bool:
    return tokens.is_good(visit, token, tokens.to_move(daily, roll))


def _after_spent_link(visit: Visit, token: str, move: str) -> Response:
    """A reload of the last move shows what it led to. Any other old link gets a note."""
    for day in visit.moment.open_days:
        daily = visit.store.games.offered(visit.require_player().id, day)
        last = daily.game.last_decided
        if last and str(last.move) == spelling(visit, move) and _is_for(visit, token, daily, last):
            return _play_page(visit, daily)
    visit.note = templates.say("spent_link")
    daily = _current(visit)
    if daily.game.over:
        return visit.notice("game_finished", f"/play/leaderboard/{daily.day}")
    return _play_page(visit, daily)


def leftover(visit: Visit) -> DailyGame | None:
    """A game begun on an earlier day that can still be finished."""
    player, games = visit.require_player(), visit.store.games
    played = (games.played(player.id, day) for day in visit.moment.open_days[:-1])
    return next((daily for daily in played if daily and daily.takes_moves), None)


def game_awaits(visit: Visit) -> bool:
    """Whether the visitor is known to have today's game still to play."""
    player, today = visit.player, visit.moment.today
    if player is None or player.banned or not player.may_play(today):
        return False
    return visit.store.games.offered(player.id, today).takes_moves


def _current(visit: Visit) -> DailyGame:
    player = visit.require_player()
    if not player.may_play(visit.moment.today):
        raise ToLobby
    return leftover(visit) or visit.store.games.offered(player.id, visit.moment.today)


def _play_page(visit: Visit, daily: DailyGame, field: _Field | None = None) -> Response:
    if not daily.counts:
        raise ToLobby
    if daily.game.over:
        return visit.redirect(f"/play/leaderboard/{daily.day}")
    store, game = visit.store, daily.game
    field = field or _field(visit, daily)
    house = store.house.to_beat(daily.day, daily.draw)
    targets = [] if house is None else [Target("house", house)]
    if field.rivals:
        targets.append(goals.next_place(game.score, field.rivals))
    elif own := goals.own_mark(game.score, field.marks):
        targets.append(own)
    return visit.bare_page(
        "daily/play.gmi",
        game=game,
        day=daily.day,
        link=f"/play/m/{tokens.make(visit, tokens.to_move(daily, game.roll))}",
        void_day=house is None and store.days.is_void(daily.day),
        goals=[goals.goal(game, target) for target in targets],
        lesson=field.is_first_game and lesson(game, has_house=house is not None),
    )
