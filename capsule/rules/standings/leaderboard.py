"""A day's places and points."""

from collections.abc import Iterable
from typing import Final, NamedTuple

PODIUM_POINTS: Final = (5, 3, 1)
# An award such as sharpest play means nothing among fewer players.
FIELD_FOR_AWARDS = 3


class GameScore(NamedTuple):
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


def places(scores: Iterable[int]) -> list[int]:
    """Places for scores that run from high to low: ties share, and the next are skipped."""
    first_with: dict[int, int] = {}
    return [first_with.setdefault(score, position) for position, score in enumerate(scores, 1)]


def points_for(place: int, score: int) -> int:
    return PODIUM_POINTS[place - 1] if place <= len(PODIUM_POINTS) and score > 0 else 0


class Leaderboard(NamedTuple):
    """A day's standings, best first."""

    rows: list[Standing]
    day_counts: bool  # False on a void day

    @classmethod
    def ranking(cls, entries: Iterable[GameScore]) -> "Leaderboard":
        entries, rows = sorted(entries, key=lambda entry: (-entry.score, entry.player_id)), []
        for place, entry in zip(places(entry.score for entry in entries), entries, strict=True):
            player_id, name, score, round, finished, day_counts = entry
            points = points_for(place, score) if day_counts else 0
            rows.append(Standing(place, points, player_id, name, score, round, finished))
        return cls(rows, all(entry.day_counts for entry in entries))

    @property
    def players(self) -> int:
        return len(self.rows)

    @property
    def opposed(self) -> bool:
        """A lone player earns the day's points, but it takes a rival to win a day or a medal."""
        return self.players > 1

    @property
    def podium(self) -> list[Standing]:
        return [row for row in self.rows if row.points]

    @property
    def medallists(self) -> list[Standing]:
        return self.podium if self.opposed else []

    @property
    def leaders(self) -> list[Standing]:
        return [row for row in self.podium if row.place == 1]

    def standing(self, player_id: int) -> Standing | None:
        return next((row for row in self.rows if row.player_id == player_id), None)
