"""The home page, and robots.txt."""

from jetforce import Response, Status

from capsule.pages.boards.tournament import contenders
from capsule.pages.kit.visit import PLAIN_TEXT, Visit

_LEADERS = 3


def home(visit: Visit) -> Response:
    leaderboards, moment = visit.store.leaderboards, visit.moment
    today = leaderboards.of(moment.today).rows
    month = [row for row in contenders(visit, moment.month) if row.points]
    return visit.page(
        "boards/home.gmi",
        at_home=True,
        yesterday=leaderboards.of(moment.yesterday),
        house=visit.store.house.to_beat(moment.today),
        top=today[:_LEADERS],
        also_tied=sum(row.place <= _LEADERS for row in today[_LEADERS:]),
        leaders=month[:_LEADERS],
        leaders_also_tied=sum(row.place <= _LEADERS for row in month[_LEADERS:]),
    )


def robots(visit: Visit) -> Response:
    return Response(Status.SUCCESS, PLAIN_TEXT, visit.render("robots.txt"))
