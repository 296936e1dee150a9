"""How each day and month ended, as a gemfeed and as Atom."""

from datetime import date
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
    since: date  # the first of the days that it tells of


def _entries(visit: Visit) -> list[Headline]:
    store, moment = visit.store, visit.moment
    entries = []
    for day, board in store.tournaments.top_threes(
        moment.last_final - _SPAN, moment.last_final
    ).items():
        if board.leaders:
            match = not board.opposed and store.house.match(board.rows[0].player_id, day)
            title = templates.say("day_ended", board=board, match=match)
            entries.append(Headline(day, f"/leaderboard/{day}", title, day))
    for month, tournament in store.tournaments.year_through(moment.last_final_month).items():
        if tournament.leaders:
            alone = not tournament.champions and store.players.numbered(
                tournament.leaders[0].player_id
            )
            contest = alone and store.contests.of(alone, month, moment)
            title = templates.say(
                "month_ended", month=month, tournament=tournament, contest=contest
            )
            entries.append(Headline(month.last, f"/tournament/{month}", title, month.first))
    return sorted(entries, reverse=True)


def gemfeed(visit: Visit) -> Response:
    return visit.feed("boards/feed.gmi", entries=_entries(visit))


def atom(visit: Visit) -> Response:
    calendar, days = visit.calendar, visit.store.days
    entries = {
        each: max(calendar.final_at(each.day), days.corrected(each.since, each.day))
        for each in _entries(visit)
    }
    # A correction may also have taken an entry away.
    corrected = days.corrected(date.min, visit.moment.last_final)
    updated = max(calendar.start(visit.first_day), corrected, *entries.values())
    text = visit.render("boards/atom.xml", entries=entries, updated=updated)
    return Response(Status.SUCCESS, "application/atom+xml", text)
