"""The formats that programs read. Columns and keys may be added, never changed."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import date

from jetforce import Response, Status

from capsule.pages.kit.visit import Visit
from capsule.rules.dice import commitment
from capsule.store.daily.games import DailyGame

_JSON = "application/json"


def csv_file(header: str, rows: Iterable[Mapping[str, object]]) -> Response:
    # No name can be read as a spreadsheet formula: each starts with a letter or digit.
    text = io.StringIO()
    writer = csv.DictWriter(text, header.split(","), extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return Response(Status.SUCCESS, "text/csv; charset=utf-8", text.getvalue())


def json_file(document: object) -> Response:
    return Response(
        Status.SUCCESS, _JSON, json.dumps(document, ensure_ascii=False, indent=1) + "\n"
    )


def long_json_file(document: dict[str, object], key: str, items: Iterable[object]) -> Response:
    """`document` with one more key, whose list is sent an item at a time: it may span years."""

    def pieces() -> Iterator[bytes]:
        opening = json.dumps(document | {key: []}, ensure_ascii=False)
        yield opening.removesuffix("]}").encode()
        for number, item in enumerate(items):
            yield f"{',' if number else ''}\n{json.dumps(item, ensure_ascii=False)}".encode()
        yield b"]}\n"

    return Response(Status.SUCCESS, _JSON, pieces())


def published_secret(visit: Visit, day: date, secret: bytes) -> str | None:
    """Every page gets a day's secret from here, so none can show it before the day is final."""
    return secret.hex() if visit.moment.is_final(day) else None


def game_record(visit: Visit, daily: DailyGame, name: str | None) -> dict[str, object]:
    return {
        "format": 1,
        "day": str(daily.day),
        "player_id": daily.player_id,
        "name": name,
        "score": daily.game.score,
        "finished": daily.game.over,
        "commitment": commitment(daily.secret),
        "secret": published_secret(visit, daily.day, daily.secret),
        "rolls": [roll._asdict() for roll in daily.game.rolls],
    }
