"""The month ranked by average score: a table with a place for everyone."""

from jetforce import Response

from capsule.pages.kit.formats import csv_file
from capsule.pages.kit.paging import Months, Paging
from capsule.pages.kit.visit import Visit
from capsule.rules.days import Month
from capsule.rules.standings.averages import GAMES_TO_QUALIFY, sharpest


def averages(visit: Visit, month: Month | None = None, page: int = 1) -> Response:
    months, player_id = Months.around(visit, month), visit.player and visit.player.id
    table = visit.store.tournaments.averages(months.shown)
    paging = Paging.of(page, len(table))
    return visit.page(
        "boards/averages.gmi",
        months=months,
        paging=paging,
        rows=paging.shown(table),
        mine=next((row for row in table if row.player_id == player_id), None),
        sharpest=sharpest(table),
        to_qualify=GAMES_TO_QUALIFY,
    )


def as_csv(visit: Visit, month: Month) -> Response:
    rows = visit.store.tournaments.averages(month)
    return csv_file(
        "rank,name,games,average,decisions,player_id",
        (row._asdict() | {"rank": row.place} for row in rows),
    )
