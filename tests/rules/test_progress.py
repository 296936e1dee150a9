"""How often a change is told, and what is drilled, over seeded games."""

import random
from datetime import date, timedelta

import pytest

from capsule.rules.coach.progress import Habits, Rating, Trend, drills
from tests.support.ways import reviewed

PLAY = {"careless": 0.5, "middling": 0.3, "good": 0.2}


def ratings(chance, share):
    return [
        Rating(-each.mistakes, len(each.blames), sum(bool(blame.habit) for blame in each.blames))
        for each in (reviewed(chance, share) for _ in range(200))
    ]


@pytest.mark.parametrize("play", PLAY)
def test_a_change_is_seldom_told_by_chance_and_usually_when_mistakes_halve(play):
    chance = random.Random(play)
    usual, halved = ratings(chance, PLAY[play]), ratings(chance, PLAY[play] / 2)

    def trends(before, after, games):
        for _ in range(400):
            yield Trend.of(
                chance.choices(before, k=games - games // 2) + chance.choices(after, k=games // 2)
            )

    for games in (1, 4, 9, 10, 13, 16, 20):
        assert sum(each.before is not None for each in trends(usual, usual, games)) <= 400 / 10
    told = [each for each in trends(usual, halved, 20) if each.before is not None]
    assert sum(each.cost < each.before for each in told) >= 400 * 2 / 3


@pytest.mark.parametrize(
    ("costs", "trend"),
    [
        ([700], (1, 700, None)),
        ([900] * 5 + [100] * 4, (9, 544, None)),
        ([900] * 5 + [100] * 5, (5, 100, 900)),
        ([100] * 10 + [900] * 10, (10, 900, 100)),
        ([0] * 20, (10, 0, None)),
        ([0, 1000] * 5 + [0, 600] * 5, (10, 300, None)),
    ],
)
def test_games_whose_moves_were_not_counted_are_compared_by_their_cost(costs, trend):
    assert Trend.of([Rating(cost, 0, 0) for cost in costs]) == trend


def test_fewer_wrong_moves_are_told_only_once_the_average_shows_it():
    old = [Rating(631, 25, 9)] * 10
    assert Trend.of(old + [Rating(626, 25, 2)] * 10) == (10, 626, None)
    assert Trend.of(old + [Rating(500, 25, 2)] * 10) == (10, 500, 631)


@pytest.mark.parametrize("play", PLAY)
def test_most_drills_are_of_the_costliest_habit_and_none_repeats(play):
    chance = random.Random(play)
    days = [date(2027, 1, 1) + timedelta(number) for number in range(40)]
    every = {day: reviewed(chance, PLAY[play]).blames for day in days}
    firsts = set()
    for at in range(len(days) - 10):
        games = {day: every[day] for day in days[at : at + 10]}
        asked = [
            next(each for each in games[day] if each.roll == roll) for day, roll in drills(games)
        ]
        habits = [each.habit for each in asked]
        assert all(habits) and habits[0] == Habits(games).costliest
        assert len(habits) / 2 < habits.count(habits[0]) <= len(habits) <= 5
        assert len({(each.roll.problem, each.habit) for each in asked}) == len(asked)
        firsts.add(asked[0])
    assert len(firsts) > 10
