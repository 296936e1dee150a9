"""The monthly tournament, which adds up each day's points."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

from capsule.rules.standings.leaderboard import PODIUM_POINTS, Leaderboard, Standing, places


class Contender(NamedTuple):
    """A player's month. What they hold on days still open is only `provisional`."""

    place: int
    player_id: int
    name: str | None
    points: int = 0
    firsts: int = 0
    seconds: int = 0
    thirds: int = 0
    provisional: int = 0


class RestOfMonth(NamedTuple):
    """A player's part in the days of a month that count, and are not final yet."""

    begun: list[Standing]
    days_unplayed: int

    @property
    def most_points(self) -> int:
        """The points to come if finished games keep their places, and every other game wins."""
        held = [row.points for row in self.begun if row.finished]
        return sum(held) + (len(self.begun) - len(held) + self.days_unplayed) * PODIUM_POINTS[0]


class TitleRace(NamedTuple):
    """Where a player stands in the month. The gaps are 0 for a leader."""

    row: Contender
    to_next: int
    to_lead: int
    title: Literal["unopposed", "held", "in_reach", "out_of_reach"]


@dataclass(frozen=True)
class Tournament:
    days: Mapping[date, Leaderboard]  # the top three of each are enough
    last_final: date

    @cached_property
    def table(self) -> list[Contender]:
        """Everyone who has been in a day's top three, best first."""
        points, provisional = Counter[int](), Counter[int]()
        finishes, names = defaultdict[int, list[int]](list), {}
        for day, board in self.days.items():
            for row in board.podium:
                names[row.player_id] = row.name
                if day > self.last_final:
                    provisional[row.player_id] += row.points
                else:
                    points[row.player_id] += row.points
                    finishes[row.player_id].append(row.place)
        ranked, rows = sorted(names, key=lambda id: (-points[id], -provisional[id], id)), []
        for place, id in zip(places(points[id] for id in ranked), ranked, strict=True):
            firsts, seconds, thirds = map(finishes[id].count, (1, 2, 3))
            rows.append(
                Contender(
                    place, id, names[id], points[id], firsts, seconds, thirds, provisional[id]
                )
            )
        return rows

    @property
    def leaders(self) -> list[Contender]:
        return [row for row in self.table if row.place == 1 and row.points]

    @property
    def champions(self) -> list[Contender]:
        """Those who take the title if the month ends so. It takes a rival to win one."""
        return [row for row in self.leaders if self.has_rival(row.player_id)]

    def has_rival(self, player_id: int) -> bool:
        boards = (board for board in self.days.values() if board.day_counts)
        return any(row.player_id != player_id for board in boards for row in board.rows)

    def title_race(self, player_id: int, name: str | None, rest: RestOfMonth) -> TitleRace:
        table = self.table
        unplaced = Contender(sum(bool(row.points) for row in table) + 1, player_id, name)
        mine = next((row for row in table if row.player_id == player_id), unplaced)
        if not self.has_rival(player_id):
            return TitleRace(mine, 0, 0, "unopposed")
        gaps = [row.points - mine.points for row in table if row.points > mine.points]
        if mine.points and not gaps:
            return TitleRace(mine, 0, 0, "held")
        to_next, to_lead = min(gaps, default=0), max(gaps, default=0)
        in_reach = rest.most_points >= max(to_lead, 1)
        return TitleRace(mine, to_next, to_lead, "in_reach" if in_reach else "out_of_reach")
