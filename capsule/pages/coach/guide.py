"""The pages that explain the game."""

from jetforce import Response

from capsule.pages.kit.visit import Visit
from capsule.rules.coach.average import coach_for
from capsule.rules.game import Roll
from capsule.rules.scoring import FARKLE
from capsule.rules.standings.contest import wins_needed

_OPENINGS = ("123455", "112346", "222345", "122234", "234445", "115566")


def rules(visit: Visit) -> Response:
    return visit.page("coach/rules.gmi", wins_needed=wins_needed)


def strategy(visit: Visit) -> Response:
    return visit.page(
        "coach/strategy.gmi",
        coach=coach_for(FARKLE),
        openings=[Roll(1, 1, 0, dice) for dice in _OPENINGS],
    )
