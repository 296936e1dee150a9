"""The monthly tournament."""

from jetforce import Response

from capsule.pages.kit.formats import csv_file
from capsule.pages.kit.paging import Months
from capsule.pages.kit.visit import Visit
from capsule.rules.days import DAY, Month, days_from
from capsule.rules.standings.counting import counts
from capsule.rules.standings.tournament import RestOfMonth
from capsule.store.people.players import Player


def tournament(visit: Visit, month: Month | None = None) -> Response:
    months, tournaments, player = Months.around(visit, month), visit.store.tournaments, visit.player
    shown, mine = tournaments.of(months.shown), None
    if player and not player.banned:
        mine = shown.title_race(player.id, player.name, rest_of_month(visit, player, months.shown))
    past = tournaments.year_through(min(months.shown.previous, visit.moment.last_final_month))
    alone = {day: board.rows[0] for day, board in shown.days.items() if not board.opposed}
    matches = {
        player_id: visit.store.house.matches(player_id, months.shown.first, months.shown.last)
        for player_id in {row.player_id for row in alone.values()}
    }
    return visit.page(
        "boards/tournament.gmi",
        months=months,
        tournament=shown,
        race=mine,
        contest=mine and player and visit.store.contests.of(player, months.shown, visit.moment),
        contenders=[*shown.table, mine.row]
        if mine and mine.row not in shown.table
        else shown.table,
        podiums={day: board.podium for day, board in shown.days.items() if board.podium},
        matches={day: matches[row.player_id].get(day) for day, row in alone.items()},
        champions={won: each.champions for won, each in past.items() if each.champions},
    )


def rest_of_month(visit: Visit, player: Player, month: Month) -> RestOfMonth:
    store, moment = visit.store, visit.moment
    exceptions, begun, unplayed = store.days.exceptions()[player.id], [], 0
    for day in days_from(max(month.first, moment.last_final + DAY), month.last):
        if not counts(day, "month", exceptions):
            continue
        if day <= moment.today and (mine := store.leaderboards.of(day).standing(player.id)):
            begun.append(mine)
        elif day >= moment.today and player.may_play(day):
            unplayed += 1
    return RestOfMonth(begun, unplayed)


def as_csv(visit: Visit, month: Month) -> Response:
    rows = visit.store.tournaments.of(month).table
    return csv_file(
        "rank,name,points,firsts,seconds,thirds,player_id",
        (row._asdict() | {"rank": row.place} for row in rows if row.points),
    )
