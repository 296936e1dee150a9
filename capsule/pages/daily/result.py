"""A player's result of one day, above the top of its leaderboard."""

from datetime import date

from jetforce import Response

from capsule.pages.account.devices import should_offer_recovery
from capsule.pages.boards.leaderboard import leaderboard, standings
from capsule.pages.daily.play import game_awaits
from capsule.pages.kit.changes import token_to
from capsule.pages.kit.visit import Visit
from capsule.pages.leagues.view import places

_ROWS = 10


def result(visit: Visit, day: date) -> Response:
    player, store, moment = visit.require_player(), visit.store, visit.moment
    daily = store.games.played(player.id, day)
    if daily is None or not daily.counts:
        return leaderboard(visit, day)
    board = store.leaderboards.of(day)
    closed, first_game = daily.is_closed(moment), store.records.is_first_game(player.id, day)
    may_say = daily.game.over and day in moment.open_days and not visit.settings.no_remarks
    return visit.page(
        "daily/result.gmi",
        crowded=True,
        game=daily.game,
        closed=closed,
        contest=closed and store.house.plays_on(day) and store.contests.after(player, day, moment),
        has_medal=board.standing(player.id) in board.medallists,
        to_play=game_awaits(visit),
        review=daily.game.over and store.games.review(daily),
        streak=store.attendances.of(player.id, day).streak,
        first_game=daily.game.over and first_game,
        old_best=store.records.beaten_best(player.id, day, daily.game.score) if closed else None,
        offer_recovery=should_offer_recovery(visit, player),
        leagues=places(visit, player.id, day),
        say=may_say and token_to(visit, player, "say", day),
        **standings(visit, day, board, board.rows[:_ROWS]),
    )
