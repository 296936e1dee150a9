"""The monthly tournament."""

from capsule.pages.exports import csv_file
from capsule.pages.gemini import NotFound, Response
from capsule.pages.visit import Visit
from capsule.rules.days import Month


def _months(visit: Visit, month: Month) -> tuple[Month, Month]:
    first, last = Month.of(visit.first_day), Month.of(visit.moment.today)
    if not first <= month <= last:
        raise NotFound
    return first, last


def tournament(visit: Visit, month: Month | None = None) -> Response:
    moment = visit.moment
    month = month or Month.of(moment.today)
    first, last = _months(visit, month)
    return visit.busy_page(
        "tournament.gmi",
        month=month,
        tournament=visit.store.tournaments.of(month, moment.last_final),
        earlier=month > first and month.previous,
        later=month < last and month.next,
    )


def as_csv(visit: Visit, month: Month) -> Response:
    _months(visit, month)
    return csv_file(
        "rank,name,points,firsts,seconds,thirds,player_id",
        (
            (row.place, row.name, row.points, row.firsts, row.seconds, row.thirds, row.player_id)
            for row in visit.store.tournaments.of(month, visit.moment.last_final).contenders
            if row.points
        ),
    )
