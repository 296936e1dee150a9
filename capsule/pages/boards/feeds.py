"""Final days and monthly champions, as a gemfeed and as Atom."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import groupby
from typing import NamedTuple

from jetforce import Response, Status

from capsule.pages.kit import templates
from capsule.pages.kit.visit import Visit
from capsule.rules.days import DAY
from capsule.rules.standings import Medal
from capsule.store.daily.tournaments import Champion

_SPAN = 30 * DAY
_CHAMPIONS = 12


class Entry(NamedTuple):
    day: date
    path: str
    title: str
    published: datetime


def _entries(visit: Visit) -> list[Entry]:
    tournaments, last_final = visit.store.tournaments, visit.moment.last_final

    def entry(day: date, path: str, headline: str, rows: Sequence[Medal | Champion]) -> Entry:
        title = templates.say(headline, day=day, winners=rows)
        return Entry(day, path, title, visit.calendar.final_at(day))

    medals = tournaments.medals(last_final - _SPAN, last_final)
    winners = [medal for medal in medals if medal.place == 1]
    entries = [
        entry(day, f"/leaderboard/{day}", "day_won", list(rows))
        for day, rows in groupby(winners, lambda medal: medal.day)
    ]
    months = groupby(tournaments.champions(visit.moment.last_final_month), lambda row: row.month)
    for _, (month, rows) in zip(range(_CHAMPIONS), months, strict=False):
        entries.append(entry(month.last, f"/tournament/{month}", "month_won", [*rows]))
    return sorted(entries, reverse=True)


def gemfeed(visit: Visit) -> Response:
    return visit.feed("boards/feed.gmi", entries=_entries(visit))


def atom(visit: Visit) -> Response:
    entries = _entries(visit)
    updated = entries[0].published if entries else visit.calendar.start(visit.first_day)
    text = visit.render("boards/atom.xml", entries=entries, updated=updated)
    return Response(Status.SUCCESS, "application/atom+xml", text)
