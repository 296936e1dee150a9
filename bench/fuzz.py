"""Coverage-guided fuzzing of our parsers. Needs `pip install atheris`; takes libFuzzer flags."""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["capsule"]):
    from capsule.cli.verify import fault, read_record
    from capsule.rules.refusal import Refusal
    from capsule.rules.text.names import clean_name
    from capsule.rules.xarkle.actions import keeps, typed_keep
    from capsule.rules.xarkle.table import Turn
    from tests.support.browser import Page
    from tests.support.local import Local


def targets(local):
    ada, turn = local.player("Ada"), Turn(0, plain_dice="11155", xarkle_die="5")
    local.score(ada, "2025-01-01", 3)
    record = local.get("/games/2025-01-01/1.json").text.encode()
    assert json.loads(record)["secret"]

    def request(prefix):
        def send(data):
            page = Page.read("", local.send(prefix + data + b"\r\n", ada.identity))
            assert page.status // 10 != 4

        return send

    def name(data):
        with suppress(Refusal):
            cleaned = clean_name(data.decode(errors="replace"))
            assert cleaned.isprintable() and clean_name(cleaned) == cleaned

    def keep(data):
        with suppress(Refusal):
            action = typed_keep(turn, data.decode(errors="replace"))
            assert action.verb == "cash" or action in keeps(turn)

    def game(data):
        cut = int.from_bytes(data[:2]) % len(record)
        try:
            parsed = read_record(record[:cut] + data[2:] + record[cut + len(data[2:]) :])
        except ValueError:
            return
        fault(parsed)

    paths = ("", "leaderboard/", "games/2025-01-01/", "practice/000000000000", "play/")
    return [
        *(request(b""), request(b"gemini://"), name, keep, game),
        *(request(f"gemini://localhost/{path}".encode()) for path in paths),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        fuzzed = targets(Local(Path(folder) / "farkle.db"))
        atheris.Setup(sys.argv, lambda data: data and fuzzed[data[0] % len(fuzzed)](data[1:]))
        atheris.Fuzz()
