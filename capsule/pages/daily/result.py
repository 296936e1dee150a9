"""A day's leaderboard, headed by the player's own result."""

from datetime import date

from jetforce import Response

from capsule.pages.account.devices import should_offer_recovery
from capsule.pages.boards.leaderboard import standings
from capsule.pages.kit.visit import NotFound, Visit


def result(visit: Visit, day: date) -> Response:
    player, store = visit.require_player(), visit.store
    shown = standings(visit, day, page=1)
    daily = store.games.played(player.id, day)
    if daily is None or not shown["mine"]:
        return visit.page("boards/leaderboard.gmi", **shown)
    return visit.page(
        "daily/result.gmi",
        game=daily.game,
        outcome=store.games.outcome(player.id, day),
        best_before=store.records.best_before(player.id, day),
        offer_recovery=should_offer_recovery(visit, player),
        **shown,
    )


def once_final(visit: Visit, day: date) -> Response:
    if not visit.moment.is_final(day):
        raise NotFound
    return result(visit, day)
