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
    mine = _prospects(visit, months.shown, table)
    champions = store.tournaments.champions(visit.moment.last_final_month)
    return visit.page(
        "boards/tournament.gmi",
        months=months,
        prospects=mine,
        contenders=[*table, mine.row] if mine and mine.row not in table else table,
        leaders=standings.leaders(table),
        podiums={day: list(podium) for day, podium in groupby(medals, lambda medal: medal.day)},
        champions={won: list(rows) for won, rows in groupby(champions, lambda row: row.month)},
    )


def with_me(visit: Visit, month: Month | None = None) -> Response:
    """Under /play, which is as far as most browsers send a certificate."""
    visit.require_player()
    return tournament(visit, month)


def _prospects(
    visit: Visit, month: Month, table: list[standings.Contender]
) -> standings.Prospects | None:
    player, moment = visit.player, visit.moment
    if player is None or player.banned:
        return None
    days_to_play, held = moment.days_left - 1 if month == moment.month else 0, 0
    for day in moment.open_days:
        if Month.of(day) == month:
            standing = visit.store.leaderboards.standing(day, player.id)
            if standing and standing.finished:
                held += standing.points
            elif standing or day == moment.today:
                days_to_play += 1
    return standings.prospects(table, player.id, player.name, days_to_play, held)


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
