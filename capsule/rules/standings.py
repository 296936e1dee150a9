"""Places, medals and the monthly tournament."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import groupby
from typing import Final, NamedTuple

PODIUM_POINTS: Final = (5, 3, 1)
GAMES_TO_QUALIFY = 5  # for a place in the month's averages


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


class Prospects(NamedTuple):
    """Where a player stands in the month. The gaps are 0 for a leader."""

    row: Contender
    to_next: int
    to_lead: int
    title_in_reach: bool


def prospects(
    table: Sequence[Contender], player_id: int, name: str | None, days_to_play: int, held: int
) -> Prospects:
    """The title is in reach if winning every day still to play, and keeping the points `held`
    on open days already played, would match the leader."""
    unplaced = Contender(sum(bool(row.points) for row in table) + 1, player_id, name)
    mine = next((row for row in table if row.player_id == player_id), unplaced)
    gaps = [row.points - mine.points for row in table if row.points > mine.points]
    to_lead, at_best = max(gaps, default=0), held + days_to_play * PODIUM_POINTS[0]
    in_reach = at_best >= to_lead and mine.points + at_best > 0
    return Prospects(mine, min(gaps, default=0), to_lead, in_reach)
