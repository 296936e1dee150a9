"""The one verdict on a move, which every page only words. docs/coach.md has the rule."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from capsule.rules.coach import advice, card
from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import Chase, Need, may_be_better
from capsule.rules.coach.habits import Habit, habit
from capsule.rules.game import ROUNDS, Roll
from capsule.rules.moves import Move
from capsule.rules.scoring import FARKLE

# Mistakes that cost fewer points than this in a game are not worth a word.
TRIFLE = 150
# A move that gives up fewer points than this is not worth a drill, or an excuse.
CLOSE_CALL = 30
# A whole match is priced at about the amount by which two games' scores differ.
_A_MATCH = 2000
# Chances are told in whole percents, so a smaller difference might not show.
_NOTICEABLE = 0.01
_ROUNDING = 1e-12

HOUSE = 0
# A goal is to beat the `HOUSE`, to reach place 1, 2 or 3, or to beat one's own "average" or "best".
GoalName = int | str
Goals = Mapping[GoalName, Need]
Kind = Literal["farkle", "best", "sound", "gamble", "slip", "threw"]


class Odds(NamedTuple):
    """The chance of a goal after the move that was made, and after another."""

    goal: GoalName
    made: float
    other: float

    @property
    def gain(self) -> float:
        return self.made - self.other

    @property
    def differ_much(self) -> bool:
        """Ten points of chance are much. So are five, if one of the moves settles the matter."""
        return abs(self.gain) >= (0.05 if {self.made, self.other} & {0, 1} else 0.1)


class Verdict(NamedTuple):
    roll: Roll
    goals: Goals
    kind: Kind
    luck: float  # what the roll was worth, against the average roll
    cost: float = 0  # what the move gave up on average, for whatever reason
    mistake: float = 0  # the points that a slip or a thrown match is blamed for
    other: Move | None = None  # the move that this one is measured against
    house: Odds | None = None
    served: Odds | None = None  # the goal that an unblamed move did most for

    @property
    def habit(self) -> Habit | None:
        if self.other is None or not self.mistake:
            return None
        return habit(self.roll, self.other, threw=self.kind == "threw")

    @property
    def teaching(self) -> card.Teaching | None:
        """The card speaks only of a slip that is measured against the best move on average."""
        if self.kind != "slip":
            return None
        best = coach_for(FARKLE).options(self.roll.dice, self.roll.stake)[0].move
        if self.other != best:
            return None
        return advice.card_teaching(self.roll, self.goals.get(HOUSE))

    @property
    def earns_credit(self) -> bool:
        """Whether it did much more for a goal than the best move on average would have."""
        return self.served is not None and self.served.differ_much and self.served.gain > 0

    @property
    def is_excused(self) -> bool:
        """Whether it was clearly worse on average, and only a score to beat saves it from blame."""
        is_unblamed = bool(self.goals) and self.kind in ("best", "sound")
        return is_unblamed and round(self.cost) >= CLOSE_CALL


def judge(rolls: Sequence[tuple[Roll, Goals]]) -> list[Verdict]:
    # Solving takes time, and goals other than the house can only excuse a move.
    # So they are tried only for a move at fault.
    goals = dict(rolls)
    alone = _judge_all({roll: {HOUSE: its[HOUSE]} if HOUSE in its else {} for roll, its in rolls})
    faulted = (each.roll for each in alone.values() if _may_excuse(goals[each.roll], each))
    again = _judge_all({roll: goals[roll] for roll in faulted})
    return [each._replace(goals=goals[roll]) for roll, each in (alone | again).items()]


def _may_excuse(goals: Goals, verdict: Verdict) -> bool:
    roll, move, other = verdict.roll, verdict.roll.move, verdict.other
    if not verdict.mistake or move is None or other is None:
        return False
    return any(may_be_better(goals[goal], roll, move, other) for goal in goals.keys() - {HOUSE})


def _judge_all(rolls: Mapping[Roll, Goals]) -> dict[Roll, Verdict]:
    chase = Chase(need for goals in rolls.values() for need in goals.values())
    return {roll: _judge(roll, goals, chase) for roll, goals in rolls.items()}


def _judge(roll: Roll, goals: Goals, chase: Chase) -> Verdict:
    coach = coach_for(FARKLE)
    expected = coach.rolling(len(roll.dice), roll.stake)
    if roll.outcome == "farkle":
        return Verdict(roll, goals, "farkle", -expected)

    # By goal, the chance after each move, likeliest first. A typed keep may be none of them.
    chances = {goal: dict(chase.options(need, roll)) for goal, need in goals.items()}
    made = {goal: chase.worth(need, roll, roll.move) for goal, need in goals.items()}

    def odds(goal: GoalName, other: Move) -> Odds:
        return Odds(goal, made[goal], chances[goal][other])

    def best_served(other: Move) -> Odds:
        """The goal for which the move that was made is furthest ahead of `other`."""
        each = (odds(goal, other) for goal in goals)
        return max(each, key=lambda odds: odds.gain, default=Odds(HOUSE, 0, 0))

    options = coach.options(roll.dice, roll.stake)
    # Walking away is a choice too: it gives up this round and all those to come.
    worth = (
        (roll.round - ROUNDS) * coach.round_par
        if roll.move is None
        else coach.worth(roll.dice, roll.stake, roll.move)
    )
    best, need = options[0], goals.get(HOUSE)
    likeliest = next(iter(chances[HOUSE])) if need else best.move
    house = odds(HOUSE, likeliest) if need else None
    cost = best.worth - worth
    verdict = Verdict(roll, goals, "sound", best.worth - expected, cost, 0, likeliest, house)

    passes_up_a_win = house and roll.round == ROUNDS and house.made < house.other == 1
    if house and (house.differ_much or passes_up_a_win):
        # Another goal counts double, or a bank that makes sure of first place would be blamed.
        if 2 * (served := best_served(likeliest)).gain >= -house.gain:
            return verdict._replace(kind="gamble", served=served)
        return verdict._replace(kind="threw", mistake=max(cost, -house.gain * _A_MATCH, TRIFLE))
    if house.gain > -_ROUNDING if house else not round(cost):
        verdict = verdict._replace(kind="best")
    else:
        for move, its_worth in options:
            if round(its_worth - worth) > 0 and best_served(move).gain < _NOTICEABLE:
                return Verdict(roll, goals, "slip", verdict.luck, cost, its_worth - worth, move)
    return verdict._replace(served=best_served(best.move))
