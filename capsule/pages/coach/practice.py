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
from capsule.rules.coach import progress
from capsule.rules.coach.chase import STEP, Need
from capsule.rules.coach.goals import Target, goal
from capsule.rules.coach.puzzles import Puzzle
from capsule.rules.coach.review import last_verdict, review
from capsule.rules.coach.story import Story
from capsule.rules.game import Game, Roller
from capsule.rules.moves import Move
from capsule.rules.refusal import Refusal
from capsule.rules.standings import house
from capsule.rules.standings.house import Match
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
    games = visit.store.games.latest_blames(player.id, 2 * progress.GAMES)
    habits = progress.Habits(games)
    return visit.page(
        "coach/menu.gmi",
        best=best,
        opposed=board.opposed,
        habit=(habit := habits.costliest),
        rule=habit and habits.cure(habit),
        mended=habits.mended,
        has_drills=progress.has_drills(games),
    )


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
    to_beat = _to_beat(seed, original)
    shown = {"game": game, "original": original, "seed": seed}
    if game.over:
        reviewed = review(game, to_beat)
        return visit.page(
            "coach/practice_over.gmi",
            last=next(each for each in reviewed.verdicts if each.roll == game.last_decided),
            match=None if to_beat is None else Match(game.score, to_beat),
            review=reviewed,
            story=Story.of(reviewed, to_beat),
            to_play=game_awaits(visit),
            **shown,
        )
    need = None if to_beat is None else Need.at(game.roll, game.score, to_beat + STEP)
    need = need if need and need.is_open else None
    played = [str(roll.move) for roll in game.rolls if roll.move is not None]
    return visit.bare_page(
        "coach/practice.gmi",
        link="/practice/" + ".".join([seed, *played]),
        hint=move == _HINT and Puzzle.of(game.roll, need).options,
        last=move != _HINT and last_verdict(game, to_beat),
        need=need,
        goal=not original and to_beat is not None and goal(game, Target("house", to_beat)),
        **shown,
    )


def _to_beat(seed: str, original: Standing | None) -> int | None:
    if original:
        return original.score if seed.startswith(_TO_BEAT) else None
    # The player has the dice of player 0 here, so the house needs a secret of its own.
    return house.game(f"house:{seed}".encode()).score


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
