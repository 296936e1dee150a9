"""A day's leaderboard, headed by the player's own result."""

from datetime import date

from jetforce import Response

from capsule.pages.boards.leaderboard import standings
from capsule.pages.kit.visit import Visit


def result(visit: Visit, day: date) -> Response:
    player, store = visit.require_player(), visit.store
    shown = standings(visit, day, page=1)
    daily = store.games.played(player.id, day)
    if daily is None or not shown["mine"]:
        return visit.page("boards/leaderboard.gmi", **shown)
    best_before = store.records.best_before(player.id, day)
    return visit.page("daily/result.gmi", game=daily.game, best_before=best_before, **shown)
