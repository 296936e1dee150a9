"""Unranked games that live in their URL: the dice's name, then every move, joined by dots."""

import re
import secrets
from datetime import date

from jetforce import Response

from capsule.pages.coach.reviews import on_the_board
from capsule.pages.kit.moves import attempt
from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules import dice
from capsule.rules.coach import coach_for
from capsule.rules.game import Game, Roller
from capsule.rules.moves import Move
from capsule.rules.refusal import Refusal
from capsule.rules.review import judge, review
from capsule.rules.scoring import FARKLE
from capsule.rules.standings import Standing

_SEED_BYTES = 6
_FRESH_DICE = re.compile(f"[0-9a-f]{{{2 * _SEED_BYTES}}}")
_BORROWED_DICE = re.compile("([0-9]{4}-[0-9]{2}-[0-9]{2})-([0-9]{1,9})")
_HINT = "hint"


def start(visit: Visit) -> Response:
    return carry_on(visit, secrets.token_hex(_SEED_BYTES))


def carry_on(visit: Visit, state: str, move: str = "") -> Response:
    seed, *moves = state.split(".")
    try:
        roller, original = _dice(visit, seed)
        game = Game.opening(roller)
        for earlier in moves:
            game = game.after(Move.parse(earlier), roller)
    except Refusal as refusal:
        return visit.notice("mangled_practice", "/practice", why=visit.explain(refusal))
    if move not in ("", _HINT) and not game.over:
        outcome = attempt(visit, game, roller, move)
        if isinstance(outcome, Response):
            return outcome
        game = outcome or game
    verdict = game.last_decided and judge(game.last_decided)
    shown = {"game": game, "verdict": verdict, "original": original, "seed": seed}
    if game.over:
        return visit.page("coach/practice_over.gmi", review=review(game), **shown)
    played = [str(roll.move) for roll in game.rolls if roll.move is not None]
    return visit.page(
        "coach/practice.gmi",
        link="/practice/" + ".".join([seed, *played]),
        hint=coach_for(FARKLE).options(game.roll.dice, game.roll.stake) if move == _HINT else None,
        **shown,
    )


def _dice(visit: Visit, seed: str) -> tuple[Roller, Standing | None]:
    """The dice that a seed names and, if they are a player's, how that player did."""
    if _FRESH_DICE.fullmatch(seed):
        return dice.roller(bytes.fromhex(seed), 0), None
    if borrowed := _BORROWED_DICE.fullmatch(seed):
        try:
            day = date.fromisoformat(borrowed[1])
            if not visit.moment.is_final(day):
                raise Refusal("dice_not_final")
            standing, daily = on_the_board(visit, day, int(borrowed[2]))
        except (ValueError, NotFound):
            pass
        else:
            return daily.roller, standing
    raise Refusal("unknown_dice")
