"""A game's moves, judged by the chance of a place or of beating the house."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from capsule.rules.coach.chase import STEP, Chase, Need, banking
from capsule.rules.coach.goals import Marks
from capsule.rules.coach.review import Review, Verdict
from capsule.rules.game import Roll
from capsule.rules.moves import BANK, Move

# Reviews give chances to two decimals of a percent, so a smaller gain would not show.
_NOTICEABLE = 0.0001
_A_SWING = 0.01

# The key is a roll's round and number. Games of the first release were stored without marks.
MarksByRoll = Mapping[tuple[int, int], Marks]
Prize = Literal["first", "third", "house"]


class Case(NamedTuple):
    """A roll, with what had been banked and what rivals had scored when it was decided."""

    verdict: Verdict
    banked: int
    marks: Marks | None
    house: int | None

    @property
    def is_costly_move(self) -> bool:
        return self.verdict.is_mistake and self.verdict.roll.move is not None

    def need(self, prize: Prize) -> Need | None:
        """What a prize still takes. Equal scores share a place, but the house must be passed."""
        totals = (self.marks or Marks(0, 0))._asdict()
        totals["house"] = 0 if self.house is None else self.house + STEP
        need = Need.at(self.verdict.roll, self.banked, totals[prize])
        return need if need.points > 0 and need.solvable else None


class Comparison(NamedTuple):
    """Two chances of a prize: after a move and after `other_move`, or after a roll and before."""

    roll: Roll
    prize: Prize
    chance: float
    otherwise: float
    other_move: Move | None = None

    @property
    def is_mistake(self) -> bool:
        return self.chance + _NOTICEABLE <= self.otherwise


def cases(review: Review, marks: MarksByRoll, house: int | None = None) -> Iterator[Case]:
    """Each roll of a game. One that was stored without marks takes those of the roll before."""
    banked, latest = 0, None
    for verdict in review.verdicts:
        latest = marks.get((verdict.roll.round, verdict.roll.number), latest)
        yield Case(verdict, banked, latest, house)
        banked += verdict.roll.banked


def sound_gambles(among: Iterable[Case]) -> dict[Case, Comparison]:
    """Moves that gave a better chance at a prize than the average coach's. The best is named."""
    prizes: list[Prize] = ["third", "house", "first"]
    tried = [
        (case, prize, need)
        for case in among
        if case.is_costly_move
        for prize in prizes
        if (need := case.need(prize))
    ]
    chase, found = Chase(need for _, _, need in tried), {}
    for case, prize, need in tried:
        roll, best = case.verdict.roll, case.verdict.best
        assert roll.move is not None and best is not None
        chance, otherwise = chase.worth(need, roll, roll.move), chase.worth(need, roll, best)
        if chance >= otherwise + _NOTICEABLE:
            found[case] = Comparison(roll, prize, chance, otherwise, best)
    return found


def against_the_best(roll: Roll, need: Need, chase: Chase, prize: Prize = "first") -> Comparison:
    assert roll.move is not None
    best = chase.options(need, roll)[0]
    return Comparison(roll, prize, chase.worth(need, roll, roll.move), best.worth, best.move)


def points_gambled(gambles: Iterable[Case]) -> int:
    """How much of a game's `decisions` was given up soundly."""
    return round(sum(case.verdict.cost for case in gambles))


class Story(NamedTuple):
    turning_point: Comparison | None  # the roll that moved the chance most
    too_safe: Comparison | None  # the cautious move that gave up most of it


def story(game: list[Case]) -> Story | None:
    """Each roll is judged by the first prize not yet in hand: a medal, first place, the house."""
    if game[-1].marks is None and game[-1].house is None:
        return None
    prizes: list[Prize] = ["third", "first", "house"]
    tried = []
    for case in game:
        needs = [(case.verdict, each, need) for each in prizes if (need := case.need(each))]
        tried += needs[:1]
    chase = Chase(need for _, _, need in tried)
    swings, cautious = [], []
    for verdict, prize, need in tried:
        roll = verdict.roll
        options = chase.options(need, roll)
        after = options[0].worth if options else banking(need, 0)
        before = chase.rolling(need, roll.stake, len(roll.dice))
        if abs(after - before) >= _A_SWING:
            swings.append(Comparison(roll, prize, after, before))
        # A move that was wrong even on average is told among the game's habits.
        sensible = None if verdict.is_mistake else roll.move
        if prize != "first" and sensible is not None and _safer(roll, sensible, options[0].move):
            cautious.append(against_the_best(roll, need, chase, prize))
    return Story(_widest(swings), _widest([each for each in cautious if each.is_mistake]))


def _safer(roll: Roll, move: Move, other: Move) -> bool:
    return other != BANK and (move == BANK or roll.to_roll(move) > roll.to_roll(other))


def _widest(comparisons: list[Comparison]) -> Comparison | None:
    return max(comparisons, key=lambda each: abs(each.chance - each.otherwise), default=None)
