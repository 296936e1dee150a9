"""The formats that programs read. Columns and keys may be added, never changed."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from datetime import date

from capsule.pages import gemini
from capsule.pages.gemini import Response, Stream
from capsule.pages.visit import Visit
from capsule.rules.dice import commitment
from capsule.store.games import DailyGame

_JSON = "application/json"


def csv_file(header: str, rows: Iterable[Sequence[object]]) -> Response:
    # No name can be read as a spreadsheet formula: each starts with a letter or digit.
    text = io.StringIO()
    csv.writer(text).writerows([header.split(","), *rows])
    return Response(gemini.SUCCESS, "text/csv; charset=utf-8", text.getvalue())


def json_file(document: object) -> Response:
    return Response(
        gemini.SUCCESS, _JSON, json.dumps(document, ensure_ascii=False, indent=1) + "\n"
    )


def long_json_file(document: dict[str, object], key: str, items: Iterable[object]) -> Response:
    """`document` with one more key, whose list is sent an item at a time: it may span years."""

    def pieces() -> Stream:
        opening = json.dumps(document | {key: []}, ensure_ascii=False)
        yield opening.removesuffix("]}").encode()
        for number, item in enumerate(items):
            yield f"{',' if number else ''}\n{json.dumps(item, ensure_ascii=False)}".encode()
        yield b"]}\n"

    return Response(gemini.SUCCESS, _JSON, pieces())


def published_secret(visit: Visit, day: date) -> str | None:
    """The one door through which a day's secret leaves."""
    return visit.store.keyring.day_secret(day).hex() if visit.moment.is_final(day) else None


def game_record(visit: Visit, daily: DailyGame, name: str | None) -> dict[str, object]:
    return {
        "format": 1,
        "day": str(daily.day),
        "player_id": daily.player_id,
        "name": name,
        "score": daily.game.score,
        "finished": daily.game.over,
        "commitment": commitment(visit.store.keyring.day_secret(daily.day)),
        "secret": published_secret(visit, daily.day),
        "rolls": [roll._asdict() for roll in daily.game.rolls],
    }
