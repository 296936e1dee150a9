"""The daily leaderboard."""

from datetime import date

from capsule.pages.exports import csv_file
from capsule.pages.gemini import Response
from capsule.pages.paging import Paging
from capsule.pages.visit import Visit
from capsule.rules.days import DAY


def _board(visit: Visit, day: date, page: int) -> dict[str, object]:
    visit.require_day(day)
    boards, visitor = visit.store.boards, visit.visitor
    with visit.store.reading():
        paging = Paging.of(page, boards.players(day))
        return {
            "day": day,
            "paging": paging,
            "standings": boards.standings(day, paging.skip, paging.rows),
            "mine": visitor and boards.standing(day, visitor.id),
            "sharpest": boards.sharpest(day),
            "wildest": boards.wildest_luck(day),
            "earlier": day > visit.first_day and day - DAY,
            "later": day < visit.moment.today and day + DAY,
        }


def leaderboard(visit: Visit, day: date | None = None, page: int = 1) -> Response:
    return visit.busy_page("leaderboard.gmi", **_board(visit, day or visit.moment.today, page))


def result(visit: Visit, day: date) -> Response:
    player, store = visit.player, visit.store
    board = _board(visit, day, 1)
    daily = store.games.played(player.id, day)
    if daily is None or not board["mine"]:
        return visit.page("leaderboard.gmi", **board)
    best_before = store.records.best_before(player.id, day)
    return visit.page("result.gmi", game=daily.game, best_before=best_before, **board)


def games(visit: Visit, day: date, page: int = 1) -> Response:
    return visit.page("games.gmi", **_board(visit, day, page))


def as_csv(visit: Visit, day: date) -> Response:
    visit.require_day(day)
    final = int(visit.moment.is_final(day))
    return csv_file(
        "rank,name,score,round,finished,points,final,player_id",
        (
            (
                row.place,
                row.name,
                row.score,
                row.round,
                row.finished,
                row.points,
                final,
                row.player_id,
            )
            for row in visit.store.boards.standings(day)
        ),
    )
