"""`farkle verify`: recompute a published game, with no server and no database."""

import json
import re
from typing import IO, Any, NamedTuple, get_type_hints

import click

from capsule.rules import dice
from capsule.rules.game import Game, Roll
from capsule.rules.replay import first_difference

_LARGEST = 1_000_000


class GameRecord(NamedTuple):
    day: str
    player_id: int
    score: int
    finished: bool
    commitment: str
    secret: bytes
    rolls: tuple[Roll, ...]


def _field(document: object, key: str, kind: type) -> Any:
    if not isinstance(document, dict) or type(document.get(key)) is not kind:
        raise ValueError(f'"{key}" is missing or of the wrong kind')
    return document[key]


def read_record(content: bytes) -> GameRecord:
    """Raises ValueError, saying why, for anything but a final day's game."""
    if len(content) > _LARGEST:
        raise ValueError(f"it has more than {_LARGEST:,} bytes, which no game's record has")
    # Some tools save the response's header line along with its body.
    document = json.loads(re.sub(rb"\A20 [^\n]*\n", b"", content))
    if _field(document, "format", int) != 1:
        raise ValueError("it is in a newer format")
    if document.get("secret", "") is None:
        raise ValueError("it has no secret yet; download it again once its day is final")
    kinds = {name: int if kind is int else str for name, kind in get_type_hints(Roll).items()}
    rolls = tuple(
        Roll._make(_field(roll, name, kind) for name, kind in kinds.items())
        for roll in _field(document, "rolls", list)
    )
    day, secret = _field(document, "day", str), _field(document, "secret", str)
    if not re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", day):
        raise ValueError('"day" is not a date')
    if not re.fullmatch("[0-9a-fA-F]{64}", secret):
        raise ValueError('"secret" is not 64 hexadecimal digits')
    return GameRecord(
        day,
        _field(document, "player_id", int),
        _field(document, "score", int),
        _field(document, "finished", bool),
        _field(document, "commitment", str).lower(),
        bytes.fromhex(secret),
        rolls,
    )


def fault(record: GameRecord) -> str | None:
    if dice.commitment(record.secret) != record.commitment:
        return "the secret does not hash to the commitment"
    if difference := first_difference(record.rolls, dice.roller(record.secret, record.player_id)):
        return str(difference)
    game = Game(record.rolls)
    if record.score != game.score:
        return f"the score is given as {record.score:,}, but the rolls make {game.score:,}"
    if record.finished != game.over:
        return "the rolls disagree about whether the game was finished"
    return None


@click.command()
@click.argument("file", type=click.File("rb"))
def verify(file: IO[bytes]) -> None:
    """Recompute a game saved from /games/DAY/ID.json."""
    try:
        record = read_record(file.read(_LARGEST + 1))
    except json.JSONDecodeError as error:
        raise click.ClickException(f"Cannot verify this file: it is not JSON ({error}).") from None
    except (ValueError, RecursionError) as error:
        raise click.ClickException(f"Cannot verify this file: {error}.") from None
    if problem := fault(record):
        raise click.ClickException(f"The game does not verify: {problem}.")
    click.echo(
        f"Verified: all {len(record.rolls)} rolls of player {record.player_id} on "
        f"{record.day} follow from the secret, for a score of {record.score:,}.\n"
        f"Check that this is the commitment shown in advance: {record.commitment}"
    )
