"""Prints the book of daily puzzles, puzzles.txt. docs/coach.md has the method."""

import random
from collections import Counter, defaultdict

from capsule.rules import dice
from capsule.rules.coach.chase import Chase, Need
from capsule.rules.coach.puzzles import Puzzle
from capsule.rules.game import Game, Roll

DAYS = 366
DAYS_BETWEEN_DICE = 31
GAMES = 6000
HIGHEST_STAKE = 2500
# The best move leads the next by enough to matter, but not by so much that it is obvious.
WIDEST_LEAD = 150
# Dealing the kinds of answer out, twelve at a time, avoids long runs of one.
ANSWERS = ["bank"] * 4 + ["one"] * 4 + ["several"] * 3 + ["fill"]
NEEDS = [Need(rounds, points) for rounds in (1, 2, 3) for points in range(400, 4001, 100)]


def positions(chance):
    """Those of real games, by a player who often takes the second-best move."""
    found = set()
    for number in range(GAMES):
        roller = dice.roller(b"puzzles", number)
        game = Game.opening(roller)
        while not game.over:
            roll = game.roll
            found.add(Roll(1, 1, roll.stake, roll.dice))
            game = game.after(Puzzle.of(roll).options[chance.random() < 0.3].move, roller)
    return sorted(roll for roll in found if roll.stake <= HIGHEST_STAKE)


def kind(puzzle):
    kept = puzzle.best.kept
    return "fill" if kept == puzzle.roll.dice else ("bank", "one", "several")[min(len(kept), 2)]


def is_clear(puzzle):
    """Nobody could be expected to judge a smaller difference."""
    best, second, *_ = puzzle.options
    return best.worth - second.worth >= (0.03 if puzzle.need else 30)


def for_the_average(rolls):
    for puzzle in filter(is_clear, map(Puzzle.of, rolls)):
        best, second, *_ = puzzle.options
        # Banking a large fill tempts most people, though it is far from best.
        large_fill = kind(puzzle) == "fill" and puzzle.roll.bankable >= 1000
        if large_fill or best.worth - second.worth <= WIDEST_LEAD:
            yield puzzle


def for_a_target(rolls):
    """The target must change the answer, and the matter must not be all but settled."""
    chase = Chase(NEEDS)
    for roll in rolls:
        usual = Puzzle.of(roll).best
        for puzzle in (Puzzle.of(roll, need, chase) for need in NEEDS):
            is_open = roll.bankable < puzzle.need.points and 0.1 <= puzzle.options[0].worth <= 0.9
            if is_open and puzzle.best != usual and is_clear(puzzle):
                yield puzzle


def shelves(found):
    """By the kind of answer, and then by the rounds left and the number of dice."""
    shelved = defaultdict(lambda: defaultdict(list))
    for puzzle in found:
        shelved[kind(puzzle)][puzzle.need and puzzle.need.rounds, len(puzzle.roll.dice)].append(
            puzzle
        )
    return shelved


def dealt(chance):
    while True:
        yield from chance.sample(ANSWERS, len(ANSWERS))


def book():
    chance, chosen, asked = random.Random(0), [], Counter()
    rolls = positions(chance)
    both = shelves(for_the_average(rolls)), shelves(for_a_target(rolls))
    answers = dealt(chance), dealt(chance)
    for day in range(DAYS):
        # The book goes round, so its last days are also near its first.
        near = chosen[-DAYS_BETWEEN_DICE:] + chosen[: max(0, day + DAYS_BETWEEN_DICE + 1 - DAYS)]
        recent, used = {each.roll.dice for each in near}, {each.roll for each in chosen}
        picks = []
        while not picks:
            for shelf in both[day % 2][next(answers[day % 2])].values():
                fresh = [p for p in shelf if p.roll.dice not in recent and p.roll not in used]
                picks += chance.sample(fresh, min(3, len(fresh)))
        chance.shuffle(picks)
        # Any will do, but a problem that has not been asked with other idle dice is better.
        chosen.append(min(picks, key=lambda puzzle: asked[puzzle.roll.problem]))
        asked[chosen[-1].roll.problem] += 1
    return chosen


if __name__ == "__main__":
    for puzzle in book():
        print(puzzle.roll.dice, puzzle.roll.stake, *puzzle.need or ())
