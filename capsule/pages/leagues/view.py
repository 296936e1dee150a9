"""A player's leagues, and one league's standings. Only members see them."""

from datetime import date
from typing import NamedTuple

from jetforce import Response

from capsule.pages.boards.leaderboard import remarks_under
from capsule.pages.daily.play import game_awaits
from capsule.pages.kit.changes import token_to
from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules.days import DAY, Month
from capsule.rules.standings.leagues import League
from capsule.rules.standings.tournament import Tournament


class Place(NamedTuple):
    league: str
    place: int
    players: int


def places(visit: Visit, player_id: int, day: date) -> list[Place]:
    """The player's place in each league where someone else played that day."""
    leagues, found = visit.store.leagues, []
    for league in leagues.of(player_id):
        board = leagues.leaderboards(league, day, day)[day]
        if board.players > 1 and (mine := board.standing(player_id)):
            found.append(Place(league.name, mine.place, board.players))
    return found


def my_league(visit: Visit, league_id: int) -> League:
    player, league = visit.require_player(), visit.store.leagues.numbered(league_id)
    if league is None or not league.member(player.id):
        raise NotFound
    return league


def my_leagues(visit: Visit) -> Response:
    player = visit.require_player()
    leagues = visit.store.leagues.of(player.id)
    sample = visit.settings.demo and visit.store.leagues.numbered(1)
    return visit.page(
        "leagues/mine.gmi", leagues=leagues, sample=sample, token=token_to(visit, player, "league")
    )


def show(
    visit: Visit, league_id: int, day: date | None = None, month: Month | None = None
) -> Response:
    """A day's leaderboard, and the table of the month that it falls in."""
    league, player, moment = my_league(visit, league_id), visit.require_player(), visit.moment
    began = min(date.fromisoformat(league.roster[0].joined), moment.today)
    day = day or (min(month.last, moment.today) if month else moment.today)
    if day < began:
        raise NotFound
    month = Month.of(day)
    days = visit.store.leagues.leaderboards(league, month.first, month.last)
    rows, before = days[day].rows, month.previous
    last_month = None
    if day == moment.today and month.first > began and moment.is_final(before.last):
        boards = visit.store.leagues.leaderboards(league, before.first, before.last)
        last_month = Tournament(boards, moment.last_final)
    return visit.page(
        "leagues/league.gmi",
        league=league,
        player=player,
        day=day,
        month=month,
        to_play=day == moment.today and game_awaits(visit),
        standings=rows,
        remarks=remarks_under(visit, day, rows),
        tournament=Tournament(days, moment.last_final),
        champions=last_month and last_month.champions,
        earlier=day > began and day - DAY,
        later=day < moment.today and day + DAY,
        earlier_month=month.first > began and month.previous,
    )
