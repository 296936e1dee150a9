"""The pages that explain the game."""

from jetforce import Response

from capsule.pages.kit.visit import Visit
from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import Chase, Need
from capsule.rules.coach.puzzles import Puzzle
from capsule.rules.game import ROUNDS, Roll
from capsule.rules.scoring import ALL_DICE, FARKLE
from capsule.rules.standings.contest import wins_needed

_LAST_ROUNDS = [("112346", Need(1, 300)), ("134445", Need(1, 700)), ("134445", Need(1, 1000))]


def rules(visit: Visit) -> Response:
    return visit.page("coach/rules.gmi", wins_needed=wins_needed)


def strategy(visit: Visit) -> Response:
    coach = coach_for(FARKLE)
    chase = Chase(need for _, need in _LAST_ROUNDS)
    return visit.page(
        "coach/strategy.gmi",
        par=ROUNDS * coach.round_par,
        bank_from={dice: coach.bank_from(dice) for dice in range(1, ALL_DICE + 1)},
        last_rounds=[Puzzle.of(Roll(1, 1, 0, dice), need, chase) for dice, need in _LAST_ROUNDS],
    )
