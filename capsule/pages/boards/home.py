"""The home page, and robots.txt."""

from jetforce import Response, Status

from capsule.pages.kit.visit import PLAIN_TEXT, Visit

_LEADERS = 3


def home(visit: Visit) -> Response:
    leaderboards, moment = visit.store.leaderboards, visit.moment
    today = leaderboards.of(moment.today)
    month = [row for row in visit.store.tournaments.of(moment.month).table if row.points]
    return visit.page(
        "boards/home.gmi",
        at_home=True,
        yesterday=leaderboards.of(moment.yesterday),
        house=visit.store.house.to_beat(moment.today),
        top=today.rows[:_LEADERS],
        medallists=today.medallists,
        also_tied=sum(row.place <= _LEADERS for row in today.rows[_LEADERS:]),
        leaders=month[:_LEADERS],
        leaders_also_tied=sum(row.place <= _LEADERS for row in month[_LEADERS:]),
    )


def robots(visit: Visit) -> Response:
    return Response(Status.SUCCESS, PLAIN_TEXT, visit.render("robots.txt"))
