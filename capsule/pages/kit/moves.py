"""From the last part of a link to a move, for ranked play and practice alike."""

from jetforce import Response

from capsule.pages.kit import templates
from capsule.pages.kit.visit import Visit
from capsule.rules.game import Game, Roller
from capsule.rules.moves import Move
from capsule.rules.refusal import IllegalMove, MalformedMove

# The move whose dice are typed at a prompt, and so arrive as the query.
TYPED = "keep"


def _text(visit: Visit, move: str) -> str:
    return visit.typed if move == TYPED else move


def spelling(visit: Visit, move: str) -> str:
    """A move's one spelling, however it was typed."""
    text = _text(visit, move)
    try:
        return str(Move.parse(text))
    except MalformedMove:
        return text


def attempt(visit: Visit, game: Game, roller: Roller, move: str) -> Game | Response | None:
    """The game after the move. If there is none: a prompt for a typed keep, otherwise a note."""
    text = _text(visit, move)
    if not text:
        return visit.prompt("ask_keep", dice=game.roll.dice)
    try:
        return game.after(Move.parse(text), roller)
    except (MalformedMove, IllegalMove) as refusal:
        if move == TYPED:
            return visit.prompt("ask_keep", refusal, dice=game.roll.dice)
        visit.note = templates.explain(refusal)
        return None
