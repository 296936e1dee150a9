"""The daily leaderboard."""

from datetime import date

from jetforce import Response

from capsule.pages.kit.formats import csv_file
from capsule.pages.kit.paging import Paging
from capsule.pages.kit.visit import Visit
from capsule.rules.days import DAY
from capsule.rules.standings.leaderboard import FIELD_FOR_AWARDS, Leaderboard, Standing


def standings(
    visit: Visit, day: date, board: Leaderboard, rows: list[Standing]
) -> dict[str, object]:
    """What boards/day.gmi shows, for some rows of a day's leaderboard."""
    mine = visit.player and board.standing(visit.player.id)
    match = mine and visit.store.house.match(mine.player_id, day)
    return {
        "day": day,
        "players": board.players,
        "standings": rows,
        "mine": mine,
        "match": match,
        "house": match.house if match else visit.store.house.to_beat(day),
        "remarks": remarks_under(visit, day, [*rows, mine] if mine and mine not in rows else rows),
        "voids": visit.store.days.voids(day),
    }


def remarks_under(visit: Visit, day: date, rows: list[Standing]) -> list[tuple[str | None, str]]:
    """The remarks of the players in `rows`. A banned player is in none, so theirs are hidden."""
    if visit.settings.no_remarks:
        return []
    said = visit.store.remarks.on(day, [row.player_id for row in rows])
    return [(row.name, said[row.player_id]) for row in rows if row.player_id in said]


def leaderboard(visit: Visit, day: date | None = None, page: int = 1) -> Response:
    day, leaderboards = day or visit.moment.today, visit.store.leaderboards
    board = leaderboards.of(day)
    paging = Paging.of(page, board.players)
    has_awards = sum(row.finished for row in board.rows) >= FIELD_FOR_AWARDS
    return visit.page(
        "boards/leaderboard.gmi",
        paging=paging,
        earlier_houses=visit.store.house.earlier_scores(day),
        here="/play" if visit.player and not visit.player.banned else "",
        sharpest=has_awards and leaderboards.sharpest(day),
        wildest=has_awards and leaderboards.wildest_luck(day),
        earlier=day > visit.first_day and day - DAY,
        later=day < visit.moment.today and day + DAY,
        **standings(visit, day, board, paging.shown(board.rows)),
    )


def games(visit: Visit, day: date, page: int = 1) -> Response:
    rows = visit.store.leaderboards.of(day).rows
    paging = Paging.of(page, len(rows))
    return visit.page("boards/games.gmi", day=day, paging=paging, standings=paging.shown(rows))


def as_csv(visit: Visit, day: date) -> Response:
    final = int(visit.moment.is_final(day))
    return csv_file(
        "rank,name,score,round,finished,points,final,player_id",
        (
            row._asdict() | {"rank": row.place, "final": final}
            for row in visit.store.leaderboards.of(day).rows
        ),
    )
