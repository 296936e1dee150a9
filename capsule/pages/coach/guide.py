"""The pages that explain the game."""

from jetforce import Response

from capsule.pages.kit.visit import Visit
from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import Chase, Need
from capsule.rules.coach.puzzles import Puzzle
from capsule.rules.game import Roll
from capsule.rules.scoring import ALL_DICE, FARKLE
from capsule.rules.standings.contest import wins_needed

_OPENINGS = ("123455", "112346", "222345", "122234", "234445", "115566")
_LAST_ROUNDS = [("112346", Need(1, 300)), ("134445", Need(1, 700)), ("134445", Need(1, 1000))]


def rules(visit: Visit) -> Response:
    return visit.page("coach/rules.gmi", wins_needed=wins_needed)


def strategy(visit: Visit) -> Response:
    coach = coach_for(FARKLE)
    chase = Chase(need for _, need in _LAST_ROUNDS)
    return visit.page(
        "coach/strategy.gmi",
        round_par=coach.round_par,
        keeping_all={dice: coach.bank_from(dice) for dice in range(1, ALL_DICE + 1)},
        leaving={
            left: [coach.bank_from(dice, left) for dice in (3, 4, 5)] for left in range(50, 350, 50)
        },
        openings=[Puzzle.of(Roll(1, 1, 0, dice)) for dice in _OPENINGS],
        last_rounds=[Puzzle.of(Roll(1, 1, 0, dice), need, chase) for dice, need in _LAST_ROUNDS],
    )
