"""The monthly tournament."""

from itertools import groupby

from jetforce import Response

from capsule.pages.kit.formats import csv_file
from capsule.pages.kit.paging import Months
from capsule.pages.kit.visit import Visit
from capsule.rules import standings
from capsule.rules.counting import counts
from capsule.rules.days import DAY, Month, days_from
from capsule.store.people.players import Player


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


def _prospects(
    visit: Visit, month: Month, table: list[standings.Contender]
) -> standings.Prospects | None:
    player = visit.player
    if player is None or player.banned:
        return None
    return standings.prospects(table, player.id, player.name, rest_of_month(visit, player, month))


def rest_of_month(visit: Visit, player: Player, month: Month) -> standings.RestOfMonth:
    store, moment = visit.store, visit.moment
    exceptions, begun, unplayed = store.days.exceptions()[player.id], [], 0
    for day in days_from(max(month.first, moment.last_final + DAY), month.last):
        if not counts(day, "month", exceptions):
            continue
        if day <= moment.today and (mine := store.leaderboards.of(day).standing(player.id)):
            begun.append(mine)
        elif day >= moment.today and player.may_play(day):
            unplayed += 1
    return standings.RestOfMonth(begun, unplayed)


def as_csv(visit: Visit, month: Month) -> Response:
    rows = contenders(visit, month)
    return csv_file(
        "rank,name,points,firsts,seconds,thirds,player_id",
        (row._asdict() | {"rank": row.place} for row in rows if row.points),
    )
