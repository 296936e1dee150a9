"""Players' months against the house, worked out from their games."""

from collections.abc import Mapping
from datetime import date

from capsule.rules.days import DAY, Moment, Month, days_from
from capsule.rules.standings.contest import Contest, months_taken
from capsule.rules.standings.house import Tally
from capsule.store.daily.days import Days
from capsule.store.daily.games import Games
from capsule.store.daily.house import House
from capsule.store.people.players import Player


class Contests:
    def __init__(self, days: Days, house: House, games: Games) -> None:
        self._days = days
        self._house = house
        self._games = games

    def of(self, player: Player, month: Month, moment: Moment) -> Contest:
        """The player's month as it stands now."""
        return self._months(player, [month], month.last, self._open_from(player, moment))[0]

    def after(self, player: Player, day: date, moment: Moment) -> Contest:
        """The month as a day's game left it, so that later games do not change that result page."""
        if day == moment.today:
            return self.of(player, moment.month, moment)
        return self._months(player, [Month.of(day)], day, day + DAY)[0]

    def since(self, player: Player, first: date, moment: Moment) -> list[Contest]:
        """Each of the player's months from that of `first` to this one, oldest first."""
        first = max(first, self._first_day(player))
        months = sorted(set(map(Month.of, days_from(first, moment.today))))
        return self._months(player, months, moment.today, self._open_from(player, moment))

    def taken(self, player: Player, tallies: Mapping[Month, Tally]) -> list[Month]:
        exceptions = self._days.exceptions()[player.id]
        return list(months_taken(tallies, self._first_day(player), exceptions))

    def _months(
        self, player: Player, months: list[Month], through: date, open_from: date
    ) -> list[Contest]:
        if not months:
            return []
        first, exceptions = self._first_day(player), self._days.exceptions()[player.id]
        matches, found = self._house.matches(player.id, months[0].first, through), []
        for month in months:
            days = days_from(max(first, month.first), month.last)
            found.append(Contest.over(month, days, exceptions, matches, open_from))
        return found

    def _first_day(self, player: Player) -> date:
        """A game can be dated before its player joined, if the clock or the zone has gone back."""
        joined = min(date.fromisoformat(player.joined), self._games.first_day(player.id))
        return max(joined, self._house.first_day())

    def _open_from(self, player: Player, moment: Moment) -> date:
        """The first day that the player can still win. Yesterday needs a game already begun."""
        begun = [day for day in moment.open_days[:-1] if self._games.played(player.id, day)]
        return min([*begun, moment.today if player.may_play(moment.today) else moment.today + DAY])
