"""Imports nothing of the product: the dice are recomputed from docs/fairness.md alone."""

import hashlib
import hmac
import json
import re
from datetime import timedelta
from pathlib import Path

import pytest

from tests.support.browser import bold

URL = "/games/2026-12-25/1.json"


def documented_roll(secret, player, round, number, count):
    faces, block = [], 0
    while len(faces) < count:
        message = f"{player}:{round}:{number}:{block}".encode("ascii")
        faces += [b % 6 + 1 for b in hmac.new(secret, message, hashlib.sha256).digest() if b < 252]
        block += 1
    return "".join(map(str, sorted(faces[:count])))


@pytest.fixture
def record(local, clock):
    local.player("Zoë").play(bold)
    clock.tick(timedelta(days=1))
    return json.loads(local.get(URL).text)


def test_the_documented_derivation_gives_a_games_dice(record):
    secret = bytes.fromhex(record["secret"])
    assert hashlib.sha256(secret).hexdigest() == record["commitment"]
    assert len(record["rolls"]) > 10
    for roll in record["rolls"]:
        where = (record["player_id"], roll["round"], roll["number"], len(roll["dice"]))
        assert documented_roll(secret, *where) == roll["dice"]


def test_the_example_in_the_docs():
    text = (Path(__file__).parents[2] / "docs/fairness.md").read_text()
    assert re.search(r"sort to `(\d+)`", text)[1] == documented_roll(bytes(32), 7, 1, 1, 6)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_true_record_verifies_however_it_was_saved(record, farkle, tmp_path, encoding):
    text = json.dumps(record, ensure_ascii=False, indent=4).replace("\n", "\r\n")
    (tmp_path / "game.json").write_text(text, encoding)
    result = farkle("verify", tmp_path / "game.json")
    assert result.exit_code == 0
    assert record["commitment"] in result.stdout


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (lambda game: game["rolls"][0].update(dice="111111"), "round 1, roll 1 differs: dice"),
        (lambda game: game["rolls"][-1].update(points=9000), r"round 10, roll \d+ differs: points"),
        (lambda game: game["rolls"][0].update(outcome="keep", kept="9"), "round 1, roll 1"),
        (lambda game: game["rolls"].pop(), "is missing from the record"),
        (lambda game: game["rolls"].append(game["rolls"][-1]), "never rolled"),
        (lambda game: game.update(rolls=[]), "round 1, roll 1 is missing"),
        (lambda game: game.update(score=99_000), "the score is given as 99,000"),
        (lambda game: game.update(player_id=2), "round 1, roll 1"),
        (lambda game: game.update(finished=False), "finished"),
        (lambda game: game.update(secret="00" * 32), "does not hash to the commitment"),
        (lambda game: game.update(secret=None), "once its day is final"),
        (lambda game: game.update(rolls=[1]), '"round" is missing'),
        (lambda game: game.clear(), '"format" is missing'),
    ],
)
def test_a_tampered_record_fails(record, farkle, tamper, finding):
    tamper(record)
    result = farkle("verify", "-", input=json.dumps(record))
    assert result.exit_code == 1
    assert re.search(finding, result.stderr)


def test_an_endless_file_is_refused_in_one_line(farkle):
    (line,) = farkle("verify", "/dev/zero").stderr.splitlines()
    assert "more than 1,000,000 bytes" in line
