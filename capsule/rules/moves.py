"""One whole decision, and the ways people type it."""

import unicodedata
from typing import NamedTuple

from capsule.rules.refusal import MalformedMove
from capsule.rules.scoring import ALL_DICE, FACES, Dice, in_order

_GLYPHS = "⚀⚁⚂⚃⚄⚅"
# Spaces, punctuation, "+", and the invisible marks that keyboards attach to glyphs.
_SEPARATORS = ("Z", "P", "Sm", "M", "Cf")


class Move(NamedTuple):
    """Keep these dice and roll the rest; with none named, bank all that scores."""

    kept: Dice = ""

    @classmethod
    def parse(cls, text: str) -> "Move":
        text = unicodedata.normalize("NFKC", text).casefold().strip()
        if text == "bank":
            return BANK
        faces = [
            _face(character)
            for character in text.removeprefix("keep")
            if not character.isspace()
            and not unicodedata.category(character).startswith(_SEPARATORS)
        ]
        if not faces:
            raise MalformedMove("no_dice")
        if len(faces) > ALL_DICE:
            raise MalformedMove("too_many_dice")
        return cls(in_order(faces))

    def __str__(self) -> str:
        return self.kept or "bank"


BANK = Move()


def _face(character: str) -> str:
    if character in _GLYPHS:
        return FACES[_GLYPHS.index(character)]
    digit = unicodedata.decimal(character, 0)
    if not 1 <= digit <= len(FACES):
        raise MalformedMove("not_a_die", character=character)
    return str(digit)
