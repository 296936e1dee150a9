"""The daily leaderboard."""

from datetime import date

from jetforce import Response

from capsule.pages.kit.formats import csv_file
from capsule.pages.kit.paging import Paging
from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules.days import DAY
from capsule.rules.standings import Standing


def standings(visit: Visit, day: date, page: int) -> dict[str, object]:
    """What boards/leaderboard.gmi shows."""
    visit.require_day(day)
    leaderboards = visit.store.leaderboards
    paging = Paging.of(page, leaderboards.players(day))
    rows = leaderboards.standings(day, paging.skip, paging.rows)
    mine = visit.player and leaderboards.standing(day, visit.player.id)
    return {
        "day": day,
        "paging": paging,
        "standings": rows,
        "mine": mine,
        "here": "/play" if visit.player and not visit.player.banned else "",
        "remarks": remarks_under(visit, day, [*rows, mine] if mine and mine not in rows else rows),
        "void": visit.store.days.is_void(day),
        "voided": leaderboards.voided(day),
        "sharpest": leaderboards.sharpest(day),
        "wildest": leaderboards.wildest_luck(day),
        "earlier": day > visit.first_day and day - DAY,
        "later": day < visit.moment.today and day + DAY,
    }


def remarks_under(visit: Visit, day: date, rows: list[Standing]) -> list[tuple[str | None, str]]:
    """Names and lines, of those who are shown. So a ban takes a player's away."""
    if visit.settings.no_remarks:
        return []
    said = visit.store.remarks.on(day, [row.player_id for row in rows])
    return [(row.name, said[row.player_id]) for row in rows if row.player_id in said]


def leaderboard(visit: Visit, day: date | None = None, page: int = 1) -> Response:
    return visit.page("boards/leaderboard.gmi", **standings(visit, day or visit.moment.today, page))


def once_final(visit: Visit, day: date) -> Response:
    """For feeds: browsers count an entry as read if its URL was ever visited."""
    if not visit.moment.is_final(day):
        raise NotFound
    return leaderboard(visit, day)


def games(visit: Visit, day: date, page: int = 1) -> Response:
    visit.require_day(day)
    paging = Paging.of(page, visit.store.leaderboards.players(day))
    rows = visit.store.leaderboards.standings(day, paging.skip, paging.rows)
    return visit.page("boards/games.gmi", day=day, paging=paging, standings=rows)


def as_csv(visit: Visit, day: date) -> Response:
    visit.require_day(day)
    final = int(visit.moment.is_final(day))
    return csv_file(
        "rank,name,score,round,finished,points,final,player_id",
        (
            row._asdict() | {"rank": row.place, "final": final}
            for row in visit.store.leaderboards.standings(day)
        ),
    )
