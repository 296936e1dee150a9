"""Prints the book of daily puzzles, puzzles.txt. docs/coach.md has the method."""

import random
from collections import Counter, defaultdict

from capsule.rules import dice
from capsule.rules.coach import puzzles
from capsule.rules.coach.chase import Chase, Need
from capsule.rules.coach.habits import habit
from capsule.rules.game import Game, Roll

DAYS = 1000
DAYS_BETWEEN_DICE = 45
GAMES = 4000
HIGHEST_STAKE = 2500
# The best move leads the next by enough to matter, but not by so much that it is obvious.
LEAD_IN_POINTS = (15, 150)
LEAD_IN_CHANCE = 0.01
# The answer keeps no dice (it is to bank), one, or several. Dealing these out avoids long runs.
ANSWERS = (0, 0, 0, 1, 1, 1, 2, 2)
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
            game = game.after(puzzles.by_average(roll)[chance.random() < 0.3].move, roller)
    return sorted(roll for roll in found if roll.stake <= HIGHEST_STAKE)


def for_the_average(rolls):
    least, most = LEAD_IN_POINTS
    for puzzle in map(puzzles.for_the_average, rolls):
        # Banking a large fill tempts most people, though it is far from best.
        large_fill = puzzle.best.kept == puzzle.roll.dice and puzzle.roll.bankable >= 1000
        if least <= puzzle.cost <= most or large_fill:
            yield puzzle


def for_a_target(rolls, chance):
    chase = Chase(NEEDS)
    for roll in rolls:
        for need in chance.sample(NEEDS, 12):
            puzzle = puzzles.for_a_target(roll, need, chase)
            best, second, *_ = puzzle.options
            # It is no puzzle if the matter is all but settled, either way.
            is_open = roll.bankable < need.points and 0.05 + puzzle.cost <= best.worth <= 0.9
            if is_open and puzzle.cost and best.worth - second.worth >= LEAD_IN_CHANCE:
                yield puzzle


def shelves(found):
    """By the kind of answer, and then by the mistake that tempts, the rounds and the dice."""
    shelved = defaultdict(lambda: defaultdict(list))
    for puzzle in found:
        roll = puzzle.roll
        topic = habit(roll, puzzle.tempting, puzzle.best), roll.round, len(roll.dice)
        shelved[min(len(puzzle.best.kept), 2)][topic].append(puzzle)
    return shelved


def dealt(chance):
    while True:
        yield from chance.sample(ANSWERS, len(ANSWERS))


def book():
    chance, chosen, asked = random.Random(0), [], Counter()
    rolls = positions(chance)
    both = shelves(for_the_average(rolls)), shelves(for_a_target(rolls, chance))
    answers = dealt(chance), dealt(chance)
    for day in range(DAYS):
        # The book goes round, so its last days are also near its first.
        near = chosen[-DAYS_BETWEEN_DICE:] + chosen[: max(0, day + DAYS_BETWEEN_DICE + 1 - DAYS)]
        recent = {each.roll.dice for each in near}
        used = {(each.roll.dice, each.roll.stake) for each in chosen}
        picks = []
        while not picks:
            for shelf in both[day % 2][next(answers[day % 2])].values():
                fresh = [each for each in shelf if each.roll.dice not in recent]
                fresh = [each for each in fresh if (each.roll.dice, each.roll.stake) not in used]
                picks += chance.sample(fresh, min(1, len(fresh)))
        chance.shuffle(picks)
        # Any topic will do, until its problem has been asked a few times with other idle dice.
        chosen.append(min(picks, key=lambda puzzle: asked[puzzles.problem(puzzle.roll)] // 3))
        asked[puzzles.problem(chosen[-1].roll)] += 1
    return chosen


if __name__ == "__main__":
    for puzzle in book():
        print(puzzle.roll.dice, puzzle.roll.stake, *puzzle.need or ())
