"""What the lobby remembers: how yesterday ended, and where that leaves the month."""

from typing import NamedTuple

from capsule.pages.boards.tournament import contenders
from capsule.pages.kit.visit import Visit
from capsule.rules.standings import GAMES_TO_QUALIFY, Contender, Standing
from capsule.store.daily.averages import Average
from capsule.store.daily.tournaments import Champion
from capsule.store.people.players import Player

_DAYS_OF_ACCLAIM = 2


class Morning(NamedTuple):
    mine: Standing | None
    players: int
    void: bool  # the day, or the player's own game
    winners: list[Standing]
    champions: list[Champion]
    contender: Contender | None
    average: Average | None
    games_to_qualify: int


def morning(visit: Visit, player: Player) -> Morning | None:
    """None on a player's first day."""
    store, moment = visit.store, visit.moment
    last_played = store.games.last_day(player.id, before=moment.today)
    if last_played is None:
        return None
    champions = []
    if moment.today.day <= _DAYS_OF_ACCLAIM or last_played < moment.month.first:
        crowned = store.tournaments.champions(moment.last_final_month)
        champions = [each for each in crowned if each.month == moment.month.previous]
    scorers = (row for row in contenders(visit, moment.month) if row.points)
    average = store.averages.standing(moment.month, player.id)
    open_days = (day for day in moment.open_days if day >= moment.month.first)
    pending = sum(bool(store.leaderboards.standing(day, player.id)) for day in open_days)
    return Morning(
        mine=store.leaderboards.standing(moment.yesterday, player.id),
        players=store.leaderboards.players(moment.yesterday),
        void=store.days.is_void(moment.yesterday)
        or player.id in store.leaderboards.voided(moment.yesterday),
        winners=store.leaderboards.winners(moment.yesterday),
        champions=champions,
        contender=next((row for row in scorers if row.player_id == player.id), None),
        average=average,
        games_to_qualify=GAMES_TO_QUALIFY - (average.games if average else 0) - pending,
    )
