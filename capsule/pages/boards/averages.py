"""The month ranked by average score: a table with a place for everyone."""

from jetforce import Response

from capsule.pages.kit.formats import csv_file
from capsule.pages.kit.paging import Months, Paging
from capsule.pages.kit.visit import Visit
from capsule.rules.days import Month
from capsule.rules.standings import GAMES_TO_QUALIFY


def averages(visit: Visit, month: Month | None = None, page: int = 1) -> Response:
    months, table = Months.around(visit, month), visit.store.averages
    paging = Paging.of(page, table.players(months.shown))
    return visit.page(
        "boards/averages.gmi",
        months=months,
        paging=paging,
        rows=table.standings(months.shown, paging.skip, paging.rows),
        mine=visit.player and table.standing(months.shown, visit.player.id),
        sharpest=table.sharpest(months.shown),
        to_qualify=GAMES_TO_QUALIFY,
    )


def with_me(visit: Visit, month: Month) -> Response:
    """Under /play, which is as far as most browsers send a certificate."""
    visit.require_player()
    return averages(visit, month)


def as_csv(visit: Visit, month: Month) -> Response:
    rows = visit.store.averages.standings(Months.around(visit, month).shown)
    return csv_file(
        "rank,name,games,average,decisions,player_id",
        (row._asdict() | {"rank": row.place} for row in rows),
    )
