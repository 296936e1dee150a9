"""The monthly tournament."""

from itertools import groupby

from jetforce import Response

from capsule.pages.kit.formats import csv_file
from capsule.pages.kit.paging import Months
from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules import standings
from capsule.rules.days import Month


def contenders(visit: Visit, month: Month) -> list[standings.Contender]:
    medals = visit.store.tournaments.medals(month.first, month.last)
    return standings.tournament(medals, visit.moment.last_final)


def tournament(visit: Visit, month: Month | None = None) -> Response:
    months, store = Months.around(visit, month), visit.store
    medals = store.tournaments.medals(months.shown.first, months.shown.last)
    table = standings.tournament(medals, visit.moment.last_final)
    champions = store.tournaments.champions(visit.moment.last_final_month)
    return visit.page(
        "boards/tournament.gmi",
        months=months,
        contenders=table,
        leaders=standings.leaders(table),
        podiums={day: list(podium) for day, podium in groupby(medals, lambda medal: medal.day)},
        champions={won: list(rows) for won, rows in groupby(champions, lambda row: row.month)},
    )


def once_final(visit: Visit, month: Month) -> Response:
    if month > visit.moment.last_final_month:
        raise NotFound
    return tournament(visit, month)


def as_csv(visit: Visit, month: Month) -> Response:
    rows = contenders(visit, Months.around(visit, month).shown)
    return csv_file(
        "rank,name,points,firsts,seconds,thirds,player_id",
        (row._asdict() | {"rank": row.place} for row in rows if row.points),
    )
