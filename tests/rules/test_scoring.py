from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import pytest

from capsule.rules.refusal import IllegalMove
from capsule.rules.scoring import FARKLE, XARKLE

TABLES = [(FARKLE, 1000), (XARKLE, 300)]


def partitions(items):
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [[items[0]], *rest]
        for index, group in enumerate(rest):
            yield [*rest[:index], [items[0], *group], *rest[index + 1 :]]


def one_row(group, three_ones):
    shape = sorted(Counter(group).values())
    if shape == [1]:
        return {1: 100, 5: 50}.get(group[0])
    if shape == [3]:
        return three_ones if group[0] == 1 else 100 * group[0]
    if shape in ([4], [5], [6]):
        return 1000 * (shape[0] - 3)
    if shape in ([2, 2, 2], [2, 4], [1] * 6):
        return 1500
    return 2500 if shape == [3, 3] else None


@cache
def brute_force(dice, three_ones):
    """Tries every way to split the dice. Shares nothing with the engine."""
    splits = (
        [one_row(group, three_ones) for group in split]
        for split in partitions([int(face) for face in dice])
    )
    return max((sum(rows) for rows in splits if None not in rows), default=None)


@pytest.mark.parametrize(("table", "three_ones"), TABLES)
@pytest.mark.parametrize("count", range(1, 7))
def test_every_keep_of_every_roll(table, three_ones, count):
    for roll in map("".join, combinations_with_replacement("123456", count)):
        parts = {"".join(part) for size in range(count) for part in combinations(roll, size + 1)}
        worth = {part: brute_force(part, three_ones) for part in parts}
        legal = {part: points for part, points in worth.items() if points}
        assert {keep.dice: keep.points for keep in table.keeps[roll]} == legal
        for part in parts:
            if part in legal:
                assert table.keep(roll, part)[1:3] == (legal[part], count - len(part) or 6)
            else:
                with pytest.raises(IllegalMove):
                    table.keep(roll, part)
        best = table.best_keeps[roll]
        assert [(len(keep.dice), keep.points) for keep in best] == [
            (size, max(points for part, points in legal.items() if len(part) == size))
            for size in sorted(set(map(len, legal)))
        ]
        assert not legal or best[-1].points == max(legal.values())


@pytest.mark.parametrize("table", [FARKLE, XARKLE])
@pytest.mark.parametrize(("count", "busts"), list(enumerate([4, 16, 60, 204, 600, 1080], 1)))
def test_bust_counts(table, count, busts):
    throws = ("".join(sorted(throw)) for throw in product("123456", repeat=count))
    assert sum(not table.best_keeps[roll] for roll in throws) == busts
    assert table.risk[count] == pytest.approx(busts / 6**count)


@pytest.mark.parametrize(
    ("dice", "farkle", "xarkle"),
    [
        ("111", 1000, 300),
        ("1111", 1100, 1000),
        ("111155", 1500, 1500),
        ("333344", 1500, 1500),
        ("155555", 2100, 2100),
        ("111555", 2500, 2500),
    ],
)
def test_worked_examples(dice, farkle, xarkle):
    assert (FARKLE.points[dice], XARKLE.points[dice]) == (farkle, xarkle)


@pytest.mark.parametrize(
    ("roll", "kept", "reason", "face"),
    [
        ("222346", "2223", "does_not_score", "3"),
        ("222346", "22", "does_not_score", "2"),
        ("123346", "15", "not_rolled", "5"),
        ("123346", "11", "not_rolled", "1"),
    ],
)
def test_an_illegal_keep_names_the_die(roll, kept, reason, face):
    with pytest.raises(IllegalMove) as raised:
        FARKLE.keep(roll, kept)
    assert (raised.value.reason, raised.value.details["face"]) == (reason, face)
