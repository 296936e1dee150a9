"""A game's moves, judged by the chance of a medal instead of by the average."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from capsule.rules.chase import Chase, Need, banking
from capsule.rules.game import Roll
from capsule.rules.goals import Marks
from capsule.rules.moves import BANK, Move
from capsule.rules.review import Review, Verdict

# Reviews give chances to two decimals of a percent, so a smaller gain would not show.
_NOTICEABLE = 0.0001
_A_SWING = 0.01

# The key is a roll's round and number. Games of the first release were stored without marks.
MarksByRoll = Mapping[tuple[int, int], Marks]


class Case(NamedTuple):
    """A roll, with what had been banked and what rivals had scored when it was decided."""

    verdict: Verdict
    banked: int
    marks: Marks

    @property
    def is_costly_move(self) -> bool:
        return self.verdict.is_mistake and self.verdict.roll.move is not None

    def need(self, place: int) -> Need | None:
        """What a place still takes. Equal scores share one, so matching a rival is enough."""
        total = self.marks.first if place == 1 else self.marks.third
        need = Need.at(self.verdict.roll, self.banked, total)
        return need if need.points > 0 and need.solvable else None


class Comparison(NamedTuple):
    """Two chances of a place: after a move and after `other_move`, or after a roll and before."""

    roll: Roll
    place: int
    chance: float
    otherwise: float
    other_move: Move | None = None

    @property
    def is_mistake(self) -> bool:
        return self.chance + _NOTICEABLE <= self.otherwise


def cases(review: Review, marks: MarksByRoll) -> Iterator[Case]:
    """Each roll of a game. One that was stored without marks takes those of the roll before."""
    banked, latest = 0, Marks(0, 0)
    for verdict in review.verdicts:
        latest = marks.get((verdict.roll.round, verdict.roll.number), latest)
        yield Case(verdict, banked, latest)
        banked += verdict.roll.banked


def sound_gambles(among: Iterable[Case]) -> dict[Case, Comparison]:
    """Moves that gave a better chance at first or third place than the average coach's."""
    tried = [
        (case, place, need)
        for case in among
        if case.is_costly_move
        for place in (3, 1)
        if (need := case.need(place))
    ]
    chase, found = Chase(need for _, _, need in tried), {}
    for case, place, need in tried:
        roll, best = case.verdict.roll, case.verdict.best
        assert roll.move is not None and best is not None
        chance, otherwise = chase.worth(need, roll, roll.move), chase.worth(need, roll, best)
        if chance >= otherwise + _NOTICEABLE:
            found[case] = Comparison(roll, place, chance, otherwise, best)
    return found


def against_the_best(roll: Roll, need: Need, chase: Chase, place: int = 1) -> Comparison:
    assert roll.move is not None
    best = chase.options(need, roll)[0]
    return Comparison(roll, place, chase.worth(need, roll, roll.move), best.worth, best.move)


def points_gambled(gambles: Iterable[Case]) -> int:
    """How much of a game's `decisions` was given up soundly."""
    return round(sum(case.verdict.cost for case in gambles))


class Story(NamedTuple):
    turning_point: Comparison | None  # the roll that moved the chance most
    too_safe: Comparison | None  # the cautious move that gave up most of it


def story(game: list[Case]) -> Story:
    """Each roll is judged by the chance of a medal or, if one was in hand, of first place."""
    tried = [
        (case.verdict.roll, place, need)
        for case in game
        if (need := case.need(place := 3 if case.need(3) else 1))
    ]
    chase = Chase(need for _, _, need in tried)
    swings, cautious = [], []
    for roll, place, need in tried:
        options = chase.options(need, roll)
        after = options[0].worth if options else banking(need, 0)
        before = chase.rolling(need, roll.stake, len(roll.dice))
        if abs(after - before) >= _A_SWING:
            swings.append(Comparison(roll, place, after, before))
        if place == 3 and roll.move is not None and _safer(roll, roll.move, options[0].move):
            cautious.append(against_the_best(roll, need, chase, place))
    return Story(_widest(swings), _widest([each for each in cautious if each.is_mistake]))


def _safer(roll: Roll, move: Move, other: Move) -> bool:
    return other != BANK and (move == BANK or roll.to_roll(move) > roll.to_roll(other))


def _widest(comparisons: list[Comparison]) -> Comparison | None:
    return max(comparisons, key=lambda each: abs(each.chance - each.otherwise), default=None)
