"""The puzzles of version 1.0.0, for the days up to a capsule's upgrade.

Their links have been shared, so they must never change. A test pins them.
"""

from collections.abc import Callable, Iterator
from datetime import date
from itertools import count, islice

from capsule.rules import dice
from capsule.rules.coach.chase import STEP, Chase, Need
from capsule.rules.coach.puzzles import Puzzle, by_average
from capsule.rules.game import ROUNDS, Game, Roll
from capsule.rules.moves import BANK, Move

_HABIT_BANKS_FROM = 350
_CLEAR_POINTS = 40
_CLEAR_CHANCE = 0.03
_ROLLS_TO_TRY = 100
_NEEDS_TO_TRY = 3


def early_puzzle(day: date) -> Puzzle:
    """An even day's puzzle has a target, if the search soon finds one.

    On other days, the tempting move is by turns a bank and a keep.
    """
    seed = f"puzzle:{day}".encode()
    if day.toordinal() % 2 == 0 and (puzzle := _for_a_target(seed)):
        return puzzle
    tempts_to_bank = day.toordinal() % 4 == 1
    puzzles = (Puzzle(roll, None, by_average(roll), _habit(roll)) for roll in _rolls(seed, _habit))
    return next(
        puzzle
        for puzzle in puzzles
        if (puzzle.tempting == BANK) == tempts_to_bank and puzzle.cost >= _CLEAR_POINTS
    )


def _for_a_target(seed: bytes) -> Puzzle | None:
    """The natural move here is the average coach's."""
    rolls = islice(_rolls(seed, _best_on_average), _ROLLS_TO_TRY)
    natural = {roll: _best_on_average(roll) for roll in rolls}
    for attempt in range(_NEEDS_TO_TRY):
        first, second, third = map(int, dice.throw(seed, f"need:{attempt}", 3))
        rounds = (first + 1) // 2
        need = Need(rounds, STEP * (6 * second + third + 8 * (rounds - 1)))
        chase = Chase([need])
        for roll, tempting in natural.items():
            # It is no puzzle if banking settles the matter, either way.
            if roll.bankable < need.points and chase.worth(need, roll, tempting) > 0:
                puzzle = Puzzle(roll, need, chase.options(need, roll), tempting)
                if puzzle.cost >= _CLEAR_CHANCE:
                    return puzzle._replace(roll=roll._replace(round=ROUNDS - rounds + 1))
    return None


def _rolls(seed: bytes, choose: Callable[[Roll], Move]) -> Iterator[Roll]:
    """Every decision of game after game, so that each position can really occur."""
    for number in count():
        roller = dice.roller(seed, number)
        game = Game.opening(roller)
        while not game.over:
            yield game.roll
            game = game.after(choose(game.roll), roller)


def _best_on_average(roll: Roll) -> Move:
    return by_average(roll)[0].move


def _habit(roll: Roll) -> Move:
    """How most people play: keep all that scores, and bank a fair stake unless it is a fill."""
    everything = roll.choices[-1].keep
    banks = roll.bankable >= _HABIT_BANKS_FROM and not everything.fills
    return BANK if banks else Move(everything.dice)
