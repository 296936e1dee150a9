"""What the lobby remembers: how yesterday ended, and where that leaves the month."""

from datetime import date, timedelta
from typing import Final, Literal, NamedTuple

from capsule.pages.boards.tournament import rest_of_month
from capsule.pages.kit.visit import Visit
from capsule.rules.days import Month
from capsule.rules.standings.averages import GAMES_TO_QUALIFY
from capsule.rules.standings.contest import A_BREAK, Contest
from capsule.rules.standings.house import Match
from capsule.rules.standings.leaderboard import Leaderboard, Standing
from capsule.rules.standings.tournament import Contender
from capsule.store.people.players import Player

_DAYS_OF_ACCLAIM = 2
_A_BREAK = timedelta(days=A_BREAK)

Yesterday = Literal["void_day", "void_game", "open", "played", "missed", "away"]


class MonthNews(NamedTuple):
    """The one thing worth saying about a player's month among the other players."""

    kind: Literal["points", "average", "qualified", "qualifying", "too_late"]
    place: int = 0
    average: int = 0
    games_to_play: int = 0


class Title(NamedTuple):
    month: Month
    champions: list[Contender]
    is_mine: bool


class Morning(NamedTuple):
    yesterday: Yesterday
    board: Leaderboard
    mine: Standing | None
    match: Match | None
    titles: list[Title]
    month: MonthNews | None  # None for someone who has no rival this month

    @property
    def has_medal(self) -> bool:
        return self.mine in self.board.medallists

    @property
    def another_led(self) -> bool:
        return self.board.leaders not in ([], [self.mine])


def morning(visit: Visit, player: Player) -> Morning | None:
    """Gives None on a player's first day, when there is nothing to remember."""
    moment, store = visit.moment, visit.store
    last_played = store.games.last_day(player.id, before=moment.today)
    if last_played is None:
        return None
    board = store.leaderboards.of(moment.yesterday)
    mine = board.standing(player.id)
    return Morning(
        "away" if moment.today - last_played > _A_BREAK else _yesterday(visit, player, mine),
        board,
        mine,
        store.house.match(player.id, moment.yesterday),
        _titles(visit, player, last_played),
        month=_month_news(visit, player),
    )


def _titles(visit: Visit, player: Player, last_played: date) -> list[Title]:
    """Last month's, while it is news, and one that the player won and has not come back to see."""
    moment, found = visit.moment, []
    if moment.today.day > _DAYS_OF_ACCLAIM and last_played >= moment.month.first:
        return []
    for month in sorted({moment.month.previous, min(Month.of(last_played), moment.month.previous)}):
        champions = visit.store.tournaments.of(month).champions
        is_mine = any(each.player_id == player.id for each in champions)
        if champions and moment.is_final(month.last) and (is_mine or month.next == moment.month):
            found.append(Title(month, champions, is_mine))
    return found


def _yesterday(visit: Visit, player: Player, mine: Standing | None) -> Yesterday:
    voids = visit.store.days.voids(visit.moment.yesterday)
    if voids.whole_day:
        return "void_day"
    if player.id in voids.players:
        return "void_game"
    if not visit.moment.is_final(visit.moment.yesterday):
        return "open"
    return "played" if mine else "missed"


def last_month(visit: Visit, player: Player) -> Contest | None:
    """Last month against the house, up to the day of the player's first game in this one."""
    moment = visit.moment
    last_played = visit.store.games.last_day(player.id, before=moment.today)
    if last_played is None or last_played >= moment.month.first:
        return None
    contest = visit.store.contests.of(player, moment.month.previous, moment)
    is_welcome = contest.state == "taken" or moment.today - last_played <= _A_BREAK
    return contest if contest.is_news_to_player and is_welcome else None


def _month_news(visit: Visit, player: Player) -> MonthNews | None:
    month, games = visit.moment.month, 0
    tournament = visit.store.tournaments.of(month)
    if not tournament.has_rival(player.id):
        return None
    for contender in tournament.table:
        if contender.player_id == player.id and contender.points:
            return MonthNews("points", contender.place)
    for row in visit.store.tournaments.averages(month):
        if row.player_id == player.id:
            if row.place:
                return MonthNews("average", row.place, row.average)
            games = row.games
    rest = rest_of_month(visit, player, month)
    to_play = GAMES_TO_QUALIFY - games - len(rest.begun)
    if to_play <= 0:
        return MonthNews("qualified")
    kind: Final = "qualifying" if to_play <= rest.days_unplayed else "too_late"
    return MonthNews(kind, games_to_play=to_play)
