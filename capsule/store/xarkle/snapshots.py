"""A Xarkle table as JSON. A field added to the rules needs a default, for stored tables."""

import json

from capsule.rules.xarkle.cards import Card
from capsule.rules.xarkle.table import Seat, SheetLine, Table, Turn


def dump(table: Table) -> str:
    fields = table._asdict() | {
        "seats": [seat._asdict() for seat in table.seats],
        "turn": table.turn._asdict(),
    }
    del fields["news"]
    return json.dumps(fields, separators=(",", ":"))


def _cards(names: list[str]) -> tuple[Card, ...]:
    return tuple(map(Card, names))


def load(text: str) -> Table:
    fields = json.loads(text)
    for seat in fields["seats"]:
        seat.update(hand=_cards(seat["hand"]), sheet=tuple(map(SheetLine._make, seat["sheet"])))
    fields["turn"].update(boosts=_cards(fields["turn"]["boosts"]))
    fields.update(
        seats=tuple(Seat(**seat) for seat in fields["seats"]),
        turn=Turn(**fields["turn"]),
        deck=_cards(fields["deck"]),
        discards=_cards(fields["discards"]),
        owed=tuple(fields["owed"]),
        winners=tuple(fields["winners"]),
    )
    return Table(**fields)
