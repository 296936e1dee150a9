"""Places, medals and the monthly tournament."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import groupby
from typing import Final, Literal, NamedTuple

PODIUM_POINTS: Final = (5, 3, 1)
# An award such as sharpest play means nothing among fewer players.
FIELD_FOR_AWARDS = 3


class Entry(NamedTuple):
    """A game, as far as a leaderboard cares. A name of None is a deleted account."""

    player_id: int
    name: str | None
    score: int
    round: int
    finished: bool
    day_counts: bool = True


class Standing(NamedTuple):
    place: int
    points: int
    player_id: int
    name: str | None
    score: int
    round: int
    finished: bool


class Medal(NamedTuple):
    day: date
    place: int
    points: int
    player_id: int
    name: str | None
    score: int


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


def places(scores: Iterable[int]) -> list[int]:
    """Places for scores that run from high to low: ties share, and the next are skipped."""
    first_with: dict[int, int] = {}
    return [first_with.setdefault(score, position) for position, score in enumerate(scores, 1)]


def points_for(place: int, score: int) -> int:
    return PODIUM_POINTS[place - 1] if place <= len(PODIUM_POINTS) and score > 0 else 0


class Leaderboard(NamedTuple):
    """A day's standings, best first."""

    rows: list[Standing]

    @classmethod
    def ranking(cls, entries: Iterable[Entry]) -> "Leaderboard":
        entries, rows = sorted(entries, key=lambda entry: (-entry.score, entry.player_id)), []
        for place, entry in zip(places(entry.score for entry in entries), entries, strict=True):
            player_id, name, score, round, finished, day_counts = entry
            points = points_for(place, score) if day_counts else 0
            rows.append(Standing(place, points, player_id, name, score, round, finished))
        return cls(rows)

    @property
    def players(self) -> int:
        return len(self.rows)

    @property
    def winners(self) -> list[Standing]:
        return [row for row in self.rows if row.place == 1 and row.points]

    def standing(self, player_id: int) -> Standing | None:
        return next((row for row in self.rows if row.player_id == player_id), None)

    def podium(self, day: date) -> list[Medal]:
        return [
            Medal(day, row.place, row.points, row.player_id, row.name, row.score)
            for row in self.rows
            if row.points
        ]


def tournament(medals: Iterable[Medal], last_final: date) -> list[Contender]:
    """Everyone with a medal, best first."""
    rows = []
    by_player = groupby(sorted(medals, key=lambda m: m.player_id), lambda m: (m.player_id, m.name))
    for (player_id, name), theirs in by_player:
        points, provisional, counts = 0, 0, [0] * len(PODIUM_POINTS)
        for medal in theirs:
            if medal.day > last_final:
                provisional += medal.points
            else:
                points += medal.points
                counts[medal.place - 1] += 1
        firsts, seconds, thirds = counts
        rows.append(Contender(0, player_id, name, points, firsts, seconds, thirds, provisional))
    rows.sort(key=lambda row: (-row.points, -row.provisional))
    found = places(row.points for row in rows)
    return [row._replace(place=place) for place, row in zip(found, rows, strict=True)]


def leaders(contenders: Iterable[Contender]) -> list[Contender]:
    return [row for row in contenders if row.place == 1 and row.points]


class RestOfMonth(NamedTuple):
    """A player's part in the days of a month that count, and are not final yet."""

    begun: list[Standing]
    days_unplayed: int

    @property
    def most_points(self) -> int:
        """The points to come if finished games keep their places, and every other game wins."""
        held = [row.points for row in self.begun if row.finished]
        return sum(held) + (len(self.begun) - len(held) + self.days_unplayed) * PODIUM_POINTS[0]


class Prospects(NamedTuple):
    """Where a player stands in the month. The gaps are 0 for a leader."""

    row: Contender
    to_next: int
    to_lead: int
    title: Literal["held", "in_reach", "out_of_reach"]


def prospects(
    table: Sequence[Contender], player_id: int, name: str | None, rest: RestOfMonth
) -> Prospects:
    unplaced = Contender(sum(bool(row.points) for row in table) + 1, player_id, name)
    mine = next((row for row in table if row.player_id == player_id), unplaced)
    gaps = [row.points - mine.points for row in table if row.points > mine.points]
    if mine.points and not gaps:
        return Prospects(mine, 0, 0, "held")
    to_next, to_lead = min(gaps, default=0), max(gaps, default=0)
    in_reach = rest.most_points >= max(to_lead, 1)
    return Prospects(mine, to_next, to_lead, "in_reach" if in_reach else "out_of_reach")
