"""The month ranked by average score, which has a place for every regular."""

from collections.abc import Iterable
from typing import NamedTuple

from capsule.rules.standings.leaderboard import FIELD_FOR_AWARDS, places

GAMES_TO_QUALIFY = 5


class Average(NamedTuple):
    """A player's month, over its final days."""

    player_id: int
    name: str | None
    games: int
    finished: int
    average: int
    decisions: int | None  # None with no finished game, as is `mistakes`
    mistakes: int | None
    place: int | None = None  # None while still qualifying


def ranked_averages(rows: Iterable[Average]) -> list[Average]:
    """Best first, with those still qualifying at the end."""
    rows = sorted(rows, key=lambda row: (row.games < GAMES_TO_QUALIFY, -row.average))
    return [
        row._replace(place=place) if row.games >= GAMES_TO_QUALIFY else row
        for place, row in zip(places(row.average for row in rows), rows, strict=True)
    ]


def sharpest(rows: Iterable[Average]) -> Average | None:
    regulars = [row for row in rows if row.finished >= GAMES_TO_QUALIFY]
    if len(regulars) < FIELD_FOR_AWARDS:
        return None
    return max(regulars, key=lambda row: (row.mistakes, row.average))
