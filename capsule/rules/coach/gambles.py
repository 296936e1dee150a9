"""Moves that gave up points on average, but were made to win a place or to beat the house."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from capsule.rules.coach.chase import STEP, Chase, Need
from capsule.rules.coach.goals import Marks
from capsule.rules.coach.review import Outcome, Review, Verdict

# Finished games are stored with figures that rest on this, so it must not change.
_LEAST_GAIN = 0.0001

# The key is a roll's round and number. Games of the first release were stored without marks.
MarksByRoll = Mapping[tuple[int, int], Marks]


class Case(NamedTuple):
    """A roll, with what had been banked and what rivals had scored when it was decided."""

    verdict: Verdict
    banked: int
    marks: Marks
    house: int | None

    @property
    def is_costly_move(self) -> bool:
        return self.verdict.is_mistake and self.verdict.roll.move is not None

    @property
    def for_places(self) -> list[Need]:
        """What the player needs for each podium place not yet reached. A tie is enough."""
        return [need for total in self.marks for need in self._needs(total)]

    @property
    def for_the_house(self) -> list[Need]:
        """What beating the house would take, if that is still to do."""
        return [] if self.house is None else self._needs(self.house + STEP)

    def _needs(self, total: int) -> list[Need]:
        need = Need.at(self.verdict.roll, self.banked, total)
        return [need] if need.points > 0 and need.solvable else []


def cases(review: Review, marks: MarksByRoll, house: int | None = None) -> Iterator[Case]:
    """Each roll of a game. One that was stored without marks takes those of the roll before."""
    banked, latest = 0, Marks(0, 0)
    for verdict in review.verdicts:
        latest = marks.get((verdict.roll.round, verdict.roll.number), latest)
        yield Case(verdict, banked, latest, house)
        banked += verdict.roll.banked


def played_to_win(among: Iterable[Case]) -> list[Case]:
    """The costly moves that gave a better chance at a prize than the best on average did."""
    needs = {case: case.for_places + case.for_the_house for case in among if case.is_costly_move}
    chase = Chase(need for its_needs in needs.values() for need in its_needs)
    return [
        case
        for case, its_needs in needs.items()
        if case.verdict.best is not None
        and any(
            chase.gain(need, case.verdict.roll, case.verdict.best) >= _LEAST_GAIN
            for need in its_needs
        )
    ]


def outcome(review: Review, to_win: Iterable[Case]) -> Outcome:
    gambled = round(sum(case.verdict.cost for case in to_win))
    return Outcome(review.summary.luck, review.summary.decisions + gambled)
