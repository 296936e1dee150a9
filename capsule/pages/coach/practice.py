"""Unranked games that live in their URL: the dice's name, then every move, joined by dots."""

import re
import secrets
from contextlib import suppress
from datetime import date

from jetforce import Response

from capsule.pages.coach.reviews import counted_game
from capsule.pages.daily.play import game_awaits
from capsule.pages.kit import templates
from capsule.pages.kit.moves import attempt
from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules import dice
from capsule.rules.coach import gambles
from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import STEP, Chase, Need
from capsule.rules.coach.review import judge, review
from capsule.rules.coach.story import Comparison, Story
from capsule.rules.game import Game, Roll, Roller
from capsule.rules.moves import Move
from capsule.rules.refusal import Refusal
from capsule.rules.scoring import FARKLE
from capsule.rules.standings.leaderboard import Standing

_SEED_BYTES = 6
_FRESH_DICE = re.compile(f"[0-9a-f]{{{2 * _SEED_BYTES}}}")
_BORROWED_DICE = re.compile("([0-9]{4}-[0-9]{2}-[0-9]{2})-([0-9]{1,9})")
_HINT = "hint"
_TO_BEAT = "beat-"  # before borrowed dice, has the coach play for their owner's score


def menu(visit: Visit) -> Response:
    """All the ways to play that do not count."""
    player, yesterday = visit.require_player(), visit.moment.yesterday
    board = visit.store.leaderboards.of(yesterday)
    others = (row for row in board.leaders if row.player_id != player.id)
    best = visit.moment.is_final(yesterday) and next(others, None)
    return visit.page("coach/menu.gmi", best=best, opposed=board.opposed)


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
        return visit.notice("mangled_practice", "/practice", why=templates.explain(refusal))
    if move not in ("", _HINT) and not game.over:
        outcome = attempt(visit, game, roller, move)
        if isinstance(outcome, Response):
            return outcome
        game = outcome or game
    target = original.score + STEP if original and seed.startswith(_TO_BEAT) else 0
    need, last_need = (_need(game, roll, target) for roll in (game.roll, game.last_decided))
    chase = Chase(filter(None, (need, last_need)))
    last: object = game.last_decided and judge(game.last_decided)
    if game.last_decided and last_need:
        last = Comparison.of(game.last_decided, last_need, chase)
    shown = {"game": game, "last": last, "original": original, "seed": seed}
    if game.over:
        reviewed = review(game)
        cases = list(gambles.cases(reviewed, {}, target - STEP if target else None))
        return visit.page(
            "coach/practice_over.gmi",
            review=reviewed,
            story=Story.of(reviewed, cases, is_a_match=bool(target)),
            to_play=game_awaits(visit),
            **shown,
        )
    hint = None
    if move == _HINT:
        average = coach_for(FARKLE).options(game.roll.dice, game.roll.stake)
        hint = chase.options(need, game.roll) if need else average
    played = [str(roll.move) for roll in game.rolls if roll.move is not None]
    link = "/practice/" + ".".join([seed, *played])
    return visit.bare_page("coach/practice.gmi", link=link, hint=hint, need=need, **shown)


def _need(game: Game, roll: Roll | None, target: int) -> Need | None:
    """What was still needed at a roll. It is None if the target was met, or is too far off."""
    need = roll and Need.at(roll, sum(game.scorecard[: roll.round - 1]), target)
    return need if need and need.points > 0 and need.solvable else None


def _dice(visit: Visit, seed: str) -> tuple[Roller, Standing | None]:
    """The dice that a seed names and, if they are a player's, how that player did."""
    if _FRESH_DICE.fullmatch(seed):
        return dice.roller(bytes.fromhex(seed), 0), None
    if borrowed := _BORROWED_DICE.fullmatch(seed.removeprefix(_TO_BEAT)):
        try:
            day = date.fromisoformat(borrowed[1])
        except ValueError:
            raise Refusal("unknown_dice") from None
        visit.require_seen(day)
        if not visit.moment.is_final(day):
            raise Refusal("dice_not_final")
        with suppress(NotFound):
            daily = counted_game(visit, day, int(borrowed[2]))
            return daily.roller, visit.store.leaderboards.of(day).standing(daily.player_id)
    raise Refusal("unknown_dice")
