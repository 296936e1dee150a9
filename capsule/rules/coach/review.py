"""A game's score, split exactly into par, luck and decisions."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from capsule.rules.coach.average import coach_for
from capsule.rules.coach.habits import Habit, habit
from capsule.rules.game import ROUNDS, Game, Roll
from capsule.rules.moves import Move
from capsule.rules.scoring import FARKLE

# Mistakes that cost fewer points than this in a game are not worth a word.
TRIFLE = 150
_A_SWING = 600


class Verdict(NamedTuple):
    """What one roll was worth against the average roll, and what the choice on it gave up."""

    roll: Roll
    luck: float
    best: Move | None
    cost: float

    @property
    def is_mistake(self) -> bool:
        return round(self.cost) > 0


class Lapse(NamedTuple):
    """The mistakes of a game that share a habit."""

    habit: Habit
    mistakes: list[Verdict]  # worst first

    @property
    def cost(self) -> int:
        return round(sum(each.cost for each in self.mistakes))


class Summary(NamedTuple):
    par: int
    luck: int
    decisions: int
    score: int


@dataclass(frozen=True)
class Review:
    par: float
    verdicts: tuple[Verdict, ...]
    score: int

    @property
    def luck(self) -> float:
        return sum(verdict.luck for verdict in self.verdicts)

    @property
    def decisions(self) -> float:
        return -sum(verdict.cost for verdict in self.verdicts)

    @property
    def summary(self) -> Summary:
        """Whole numbers that still add up: luck absorbs the rounding, so best play shows 0."""
        par, decisions = round(self.par), round(self.decisions)
        return Summary(par, self.score - par - decisions, decisions, self.score)

    def lapses(self, excused: Container[Roll] = ()) -> list[Lapse]:
        """The game's bad habits, costliest first. Moves on `excused` rolls are left out."""
        found: dict[Habit, list[Verdict]] = defaultdict(list)
        for each in sorted(self.verdicts, key=lambda verdict: -verdict.cost):
            if each.best is not None and each.is_mistake and each.roll not in excused:
                found[habit(each.roll, each.roll.move, each.best)].append(each)
        return sorted((Lapse(*each) for each in found.items()), key=lambda lapse: -lapse.cost)

    @property
    def telling_roll(self) -> Roll | None:
        """The best roll of a lucky game, or the worst of an unlucky one, if it stood out."""
        verdict = max(self.verdicts, key=lambda each: each.luck * self.luck)
        return verdict.roll if abs(verdict.luck) >= _A_SWING else None


class Outcome(NamedTuple):
    """A game, graded. `sharpness` is its decisions, leaving out the moves made to win."""

    luck: int
    sharpness: int

    @property
    def play_grade(self) -> int:
        """The grade of the play, from 0 for the worst to 2 for the best."""
        return bisect((-600, -TRIFLE), self.sharpness)

    @property
    def dice_grade(self) -> int:
        """The grade of the dice, from 0 for the worst to 4. Each holds about a fifth of games."""
        return bisect((-1600, -600, 400, 1600), self.luck)


def judge(roll: Roll) -> Verdict:
    coach = coach_for(FARKLE)
    expected = coach.rolling(len(roll.dice), roll.stake)
    if roll.outcome == "farkle":
        return Verdict(roll, -expected, None, 0.0)
    best = coach.options(roll.dice, roll.stake)[0]
    if roll.move is None:
        # Walking away is a choice too: it gives up this round and all those to come.
        cost = best.worth + (ROUNDS - roll.round) * coach.round_par
    else:
        cost = best.worth - coach.worth(roll.dice, roll.stake, roll.move)
    return Verdict(roll, best.worth - expected, best.move, cost)


def review(game: Game) -> Review:
    """Review a game that will get no more moves."""
    verdicts = tuple(map(judge, game.rolls))
    return Review(ROUNDS * coach_for(FARKLE).round_par, verdicts, game.score)
