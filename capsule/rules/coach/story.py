"""What is worth saying about a game, in the order in which a friend would say it."""

from itertools import accumulate
from typing import Literal, NamedTuple

from capsule.rules.coach.chase import STEP
from capsule.rules.coach.review import Lapse, Review
from capsule.rules.coach.verdicts import Verdict
from capsule.rules.game import Roll

# This is about a round's worth. A roll or a score that is so far from average stands out.
_A_SWING = 600

Opening = Literal[
    "turning_move", "left", "last_round", "fatal_farkle", "farkle", "mistakes", "dice",
    "too_strong", "outscored", "passed", "rounds", "blank",
]  # fmt: skip


class Story(NamedTuple):
    opening: Opening
    roll: Roll  # the one that the opening tells of, or else the bank of the best round
    figure: int  # what else the opening tells: a cost, a need, a margin or a round
    turning_move: Verdict | None
    play: Literal["habit", "small_slips", "faultless"] | None
    lapse: Lapse | None
    tells_dice: bool
    telling_roll: Roll | None

    @classmethod
    def of(cls, review: Review, house: int | None) -> "Story":
        """`house` is the score to beat, if the game counts as a match."""
        swings = [each for each in review.verdicts if each.kind in ("threw", "gamble")]
        swings.sort(key=lambda each: (each.kind != "threw", each.house and each.house.gain))
        turn = next(iter(swings), None)
        opening, roll, figure = _opening(review, house, turn)
        lapse = review.lapse
        play: Literal["habit", "small_slips", "faultless"] | None = "habit" if lapse else None
        if review.play_grade == "sharp" and review.is_marked and not lapse:
            play = "small_slips" if review.mistakes else "faultless"
        crowded = bool(turn and opening != "turning_move" and play)
        tells_dice = review.dice_grade not in (None, "fair") and opening != "dice" and not crowded
        luckiest = max(review.verdicts, key=lambda each: each.luck * review.luck)
        banked = {each.round for each in review.game.rolls if each.banked}
        came_to_nothing = review.luck > 0 and luckiest.roll.round not in banked
        stands_out = (
            abs(luckiest.luck) >= _A_SWING and luckiest.roll != roll and not came_to_nothing
        )
        telling_roll = luckiest.roll if stands_out else None
        return cls(opening, roll, figure, turn, play, lapse, tells_dice, telling_roll)


def _opening(review: Review, house: int | None, turn: Verdict | None) -> tuple[Opening, Roll, int]:
    game, won = review.game, house is not None and review.game.score > house
    if turn and not won:
        round_ended = [roll for roll in game.rolls if roll.round == turn.roll.round][-1]
        return "turning_move", round_ended, 0
    if not game.over:
        return "left", game.roll, round(review.verdicts[-1].cost)
    if house is not None and won and (before := game.score - game.roll.banked) <= house:
        return "last_round", game.roll, house + STEP - before
    farkles = [roll for roll in game.rolls if roll.outcome == "farkle"]
    worst = max(
        farkles, key=lambda roll: (roll.is_haul and roll == game.roll, roll.stake), default=None
    )
    if worst and house is not None and not won and game.score + worst.stake > house:
        return "fatal_farkle", worst, 0
    if worst and worst.is_haul and (worst == game.roll or not won):
        return "farkle", worst, 0
    best = max(game.rolls, key=lambda roll: roll.banked)
    if not game.score:
        return "blank", best, 0
    if house is None or house == game.score:
        return "rounds", best, 0
    if won:
        return "passed", best, 1 + sum(total <= house for total in accumulate(game.scorecard))
    why = _why_lost(review, house)
    return why, best, house - (review.par if why == "too_strong" else game.score)


def _why_lost(review: Review, house: int) -> Opening:
    """Only sharp play may blame the dice or the house, and only if its slips made no difference."""
    margin, is_sharp = house - review.game.score, review.play_grade == "sharp"
    if -review.mistakes > margin:
        return "outscored" if is_sharp else "mistakes"
    if is_sharp and -review.luck > margin:
        return "dice"
    is_strong = house - review.par >= max(_A_SWING, -review.luck)
    return "too_strong" if is_sharp and is_strong else "outscored"
