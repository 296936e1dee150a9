"""A day's leaderboard, headed by the player's own result."""

from datetime import date

from jetforce import Response

from capsule.pages.account.devices import should_offer_recovery
from capsule.pages.boards.leaderboard import standings
from capsule.pages.kit.changes import token_to
from capsule.pages.kit.visit import Visit
from capsule.pages.leagues.view import places


def result(visit: Visit, day: date) -> Response:
    player, store = visit.require_player(), visit.store
    shown = standings(visit, day, page=1)
    daily = store.games.played(player.id, day)
    if daily is None or not shown["mine"]:
        return visit.page("boards/leaderboard.gmi", **shown)
    may_say = daily.game.over and day in visit.moment.open_days and not visit.settings.no_remarks
    closed, best = daily.is_closed(visit.moment), store.records.best_before(player.id, day)
    return visit.page(
        "daily/result.gmi",
        closed=closed,
        game=daily.game,
        outcome=store.games.outcome(player.id, day),
        streak=store.attendances.of(player.id, day).streak,
        best_before=best,
        new_best=closed and best is not None and daily.game.score > best,
        offer_recovery=should_offer_recovery(visit, player),
        leagues=places(visit, player.id, day),
        say=may_say and token_to(visit, player, "say", day),
        **shown,
    )
