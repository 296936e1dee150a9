"""The front door, and the pages that explain the game."""

from capsule.pages import gemini
from capsule.pages.gemini import Response
from capsule.pages.visit import Visit
from capsule.rules.days import Month

_LEADERS = 3


def home(visit: Visit) -> Response:
    store, moment = visit.store, visit.moment
    month = Month.of(moment.today)
    return visit.busy_page(
        "home.gmi",
        top=store.boards.standings(moment.today, most=_LEADERS),
        month=month,
        leaders=store.tournaments.of(month, moment.last_final).contenders[:_LEADERS],
    )


def rules(visit: Visit) -> Response:
    return visit.page("rules.gmi")


def strategy(visit: Visit) -> Response:
    return visit.page("strategy.gmi", coach=visit.store.coach)


def robots(visit: Visit) -> Response:
    return Response(gemini.SUCCESS, gemini.PLAIN_TEXT, visit.render("robots.txt"))
