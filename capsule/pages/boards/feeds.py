"""How each day and month ended, as a gemfeed and as Atom."""

from datetime import date, datetime
from typing import NamedTuple

from jetforce import Response, Status

from capsule.pages.kit import templates
from capsule.pages.kit.visit import Visit
from capsule.rules.days import DAY

_SPAN = 30 * DAY


class Headline(NamedTuple):
    day: date
    path: str
    title: str
    published: datetime


def _entries(visit: Visit) -> list[Headline]:
    store, moment = visit.store, visit.moment

    def entry(day: date, path: str, title: str) -> Headline:
        return Headline(day, path, title, visit.calendar.final_at(day))

    entries = []
    for day, board in store.tournaments.top_threes(
        moment.last_final - _SPAN, moment.last_final
    ).items():
        if board.leaders:
            match = not board.opposed and store.house.match(board.rows[0].player_id, day)
            title = templates.say("day_ended", board=board, match=match)
            entries.append(entry(day, f"/leaderboard/{day}", title))
    for month, tournament in store.tournaments.year_through(moment.last_final_month).items():
        if tournament.leaders:
            alone = not tournament.champions and store.players.numbered(
                tournament.leaders[0].player_id
            )
            contest = alone and store.contests.of(alone, month, moment)
            title = templates.say(
                "month_ended", month=month, tournament=tournament, contest=contest
            )
            entries.append(entry(month.last, f"/tournament/{month}", title))
    return sorted(entries, reverse=True)


def gemfeed(visit: Visit) -> Response:
    return visit.feed("boards/feed.gmi", entries=_entries(visit))


def atom(visit: Visit) -> Response:
    entries = _entries(visit)
    updated = entries[0].published if entries else visit.calendar.start(visit.first_day)
    text = visit.render("boards/atom.xml", entries=entries, updated=updated)
    return Response(Status.SUCCESS, "application/atom+xml", text)
