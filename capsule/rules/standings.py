"""Places, medals and the monthly tournament."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import groupby
from typing import Final, NamedTuple

PODIUM_POINTS: Final = (5, 3, 1)


class Entry(NamedTuple):
    """A game, as far as a leaderboard cares. A name of None is a deleted account."""

    player_id: int
    name: str | None
    score: int
    round: int
    finished: bool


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


def places(scores: Iterable[int], above: int = 0, first_place: int = 1) -> list[int]:
    """Places for scores that run from high to low: ties share, and the next are skipped.

    For a page further down a list, pass the rows `above` it and its `first_place`.
    """
    found: list[int] = []
    previous = None
    place = first_place
    for position, score in enumerate(scores, above + 1):
        if found and score != previous:
            place = position
        found.append(place)
        previous = score
    return found


def points_for(place: int, score: int) -> int:
    return PODIUM_POINTS[place - 1] if place <= len(PODIUM_POINTS) and score > 0 else 0


def ranked(
    entries: Sequence[Entry], void: bool, above: int = 0, first_place: int = 1
) -> list[Standing]:
    """A day's standings, from entries that run from high to low. A void day awards nothing."""
    found = places([entry.score for entry in entries], above, first_place)
    return [
        Standing(place, 0 if void else points_for(place, entry.score), *entry)
        for place, entry in zip(found, entries, strict=True)
    ]


def podium(day: date, standings: Iterable[Standing]) -> list[Medal]:
    return [
        Medal(day, row.place, row.points, row.player_id, row.name, row.score)
        for row in standings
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
