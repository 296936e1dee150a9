"""The front door."""

from jetforce import Response, Status

from capsule.pages.boards.tournament import contenders
from capsule.pages.kit.visit import PLAIN_TEXT, Visit

_LEADERS = 3


def home(visit: Visit) -> Response:
    leaderboards, moment = visit.store.leaderboards, visit.moment
    top = leaderboards.standings(moment.today, most=_LEADERS)
    level_or_better = leaderboards.players(moment.today, above=top[-1].score - 1) if top else 0
    month = [row for row in contenders(visit, moment.month) if row.points]
    return visit.page(
        "boards/home.gmi",
        at_home=True,
        winners=leaderboards.winners(moment.yesterday),
        top=top,
        also_tied=level_or_better - len(top),
        leaders=month[:_LEADERS],
        leaders_also_tied=sum(row.place <= _LEADERS for row in month[_LEADERS:]),
    )


def robots(visit: Visit) -> Response:
    return Response(Status.SUCCESS, PLAIN_TEXT, visit.render("robots.txt"))
