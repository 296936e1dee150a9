"""What is worth saying about a game, in the order in which a friend would say it."""

from typing import NamedTuple

from capsule.rules.coach import gambles
from capsule.rules.coach.chase import Chase, Need
from capsule.rules.coach.gambles import Case
from capsule.rules.coach.review import TRIFLE, Lapse, Outcome, Review, Verdict
from capsule.rules.game import Roll
from capsule.rules.moves import Move

_MUCH_FOR_A_PLACE = 0.05
_POINTS_ABOUT_MOVES = 2


class Comparison(NamedTuple):
    """The chance of a total after the move that was made, and after the best one."""

    roll: Roll
    chance: float
    best: Move
    best_chance: float

    @classmethod
    def of(cls, roll: Roll, need: Need, chase: Chase) -> "Comparison":
        return cls(roll, chase.worth(need, roll, roll.move), *chase.options(need, roll)[0])

    @property
    def cost(self) -> float:
        return self.best_chance - self.chance

    @property
    def is_mistake(self) -> bool:
        """Chances are told in whole percents, so a smaller cost might not show."""
        return self.cost >= 0.01

    @property
    def gave_up_much(self) -> bool:
        """Ten points of chance are much. So are five, if they were a third of all there was."""
        return self.cost >= min(0.1, max(0.05, self.best_chance / 3))


class Story(NamedTuple):
    turning_move: Comparison | None
    lapses: list[tuple[Lapse, Verdict]]  # each with the mistake that shows it best
    to_win: list[Roll]  # those on which the move was made to win
    outcome: Outcome

    @classmethod
    def of(cls, review: Review, cases: list[Case], is_a_match: bool) -> "Story":
        sound = gambles.played_to_win(cases)
        to_win = [case.verdict.roll for case in sound]
        turn = _turning_move([case for case in cases if case not in sound]) if is_a_match else None
        lapses = []
        for lapse in review.lapses(excused=to_win):
            untold = [each for each in lapse.mistakes if not turn or each.roll != turn.roll]
            if untold and lapse.cost >= TRIFLE:
                lapses.append((lapse, untold[0]))
        most = _POINTS_ABOUT_MOVES - bool(turn)
        return cls(turn, lapses[:most], to_win, gambles.outcome(review, sound))


def _turning_move(cases: list[Case]) -> Comparison | None:
    """The move that gave up the most chance of beating the house.

    A move is passed over if it gained much chance of a podium place in return.
    """
    cases = [case for case in cases if case.verdict.best is not None]
    chase = Chase(need for case in cases for need in case.for_the_house + case.for_places)
    costly = []
    for case in cases:
        for need in case.for_the_house:
            move = Comparison.of(case.verdict.roll, need, chase)
            gains = [chase.gain(place, move.roll, move.best) for place in case.for_places]
            if move.gave_up_much and max(gains, default=0) < _MUCH_FOR_A_PLACE:
                costly.append(move)
    return max(costly, key=lambda move: move.cost, default=None)
