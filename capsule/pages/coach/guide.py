"""The pages that explain the game."""

from jetforce import Response

from capsule.pages.kit.visit import Visit
from capsule.rules.coach import coach_for
from capsule.rules.scoring import FARKLE


def rules(visit: Visit) -> Response:
    return visit.page("coach/rules.gmi")


def strategy(visit: Visit) -> Response:
    return visit.page("coach/strategy.gmi", coach=coach_for(FARKLE))
