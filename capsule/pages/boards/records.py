"""A player's page, and the all-time records."""

from jetforce import Response

from capsule.pages.kit.paging import Paging
from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules.coach import progress
from capsule.rules.days import DAY, Month
from capsule.rules.standings.house import Tally

_GAMES_A_PAGE = 20
_MISTAKES_SPAN = 150 * DAY
_TOP = 5


def player(visit: Visit, player_id: int, page: int = 1) -> Response:
    records, moment = visit.store.records, visit.moment
    shown = visit.store.players.numbered(player_id)
    if shown is None or shown.banned or shown.name is None:
        raise NotFound
    career = records.career(player_id)
    paging = Paging.of(page, career.games, _GAMES_A_PAGE)
    ratings = records.ratings(player_id, 2 * progress.GAMES)
    tallies = visit.store.house.tallies(player_id)
    history = records.history(player_id, moment.today, paging.rows, paging.skip)
    days = [each.day for each in history]
    return visit.page(
        "boards/player.gmi",
        player=shown,
        career=career,
        against_house=Tally.total(tallies.values()),
        matches=days and visit.store.house.matches(player_id, min(days), max(days)),
        months_taken=visit.store.contests.taken(shown, tallies),
        streak=visit.store.attendances.streak(player_id, moment),
        longest_streak=visit.store.attendances.of(player_id).longest_streak,
        trophies=visit.store.cabinet.of(player_id),
        xarkle=visit.store.rooms.results(player_id),
        paging=paging,
        history=history,
        costs=[each.cost for each in ratings],
        trend=ratings and progress.Trend.of(ratings),
        by_month=records.mistakes_by_month(
            player_id, Month.of(moment.today - _MISTAKES_SPAN).first
        ),
    )


def all_time(visit: Visit) -> Response:
    records = visit.store.records
    streaks, games = records.streaks_and_games(_TOP)
    return visit.page(
        "boards/records.gmi",
        scores=records.high_scores(_TOP),
        wins=records.most_wins(_TOP),
        streaks=streaks,
        games=games,
    )
