from collections import Counter
from datetime import date
from itertools import product

from capsule.rules import dice

SECRET = bytes(range(32))


def chi_squared(counts, kinds):
    expected = counts.total() / len(kinds)
    return sum((counts[kind] - expected) ** 2 / expected for kind in kinds)


def test_faces_and_neighbouring_pairs_are_uniform():
    throws = [dice.throw(SECRET, f"{player}:1:1", 6) for player in range(30_000)]
    # The limits are the 99.9th percentiles for 5 and 35 degrees of freedom.
    for position in range(6):
        assert chi_squared(Counter(throw[position] for throw in throws), "123456") < 20.52
    pairs = ["".join(pair) for pair in product("123456", repeat=2)]
    assert chi_squared(Counter(throw[2:4] for throw in throws), pairs) < 66.62
    successive = Counter(a[0] + b[0] for a, b in zip(throws[::2], throws[1::2], strict=True))
    assert chi_squared(successive, pairs) < 66.62


def test_there_is_no_modulo_bias(monkeypatch):
    """Too small for statistics to see: feed every byte value once, the surplus ones first."""
    monkeypatch.setattr(dice, "_bytes", lambda *_: reversed(range(256)))
    assert Counter(dice.throw(SECRET, "", 256)) == dict.fromkeys("123456", 42)


def test_a_shuffle_favours_no_order():
    orders = Counter(tuple(dice.shuffled(SECRET, str(serial), 3)) for serial in range(6000))
    assert len(orders) == 6
    assert chi_squared(orders, list(orders)) < 20.52


def test_each_day_player_round_and_roll_has_its_own_dice():
    def sample(day=1, player=1, round=1, number=1):
        secrets = (dice.day_secret(bytes([seed]), date(2026, 1, day), 0) for seed in range(8))
        return tuple(dice.roller(secret, player)(round, number, 6) for secret in secrets)

    assert sample() == sample()
    assert len({sample(), sample(day=2), sample(player=2), sample(round=2), sample(number=2)}) == 5
