"""One position, one tap: the daily puzzle, and drills from a player's own games."""

from datetime import date

from jetforce import Response

from capsule.pages.daily.play import game_awaits
from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules.coach import puzzles
from capsule.rules.coach.verdicts import Verdict
from capsule.rules.days import DAY

_RECENT_GAMES = 10


def daily(visit: Visit, day: date | None = None, move: str = "") -> Response:
    day = day or visit.moment.today
    earlier = day > visit.first_day and day - DAY
    puzzle, to_play = puzzles.daily_puzzle(day), game_awaits(visit)
    return _page(visit, puzzle, move, f"/puzzle/{day}", day=day, earlier=earlier, to_play=to_play)


def drills(visit: Visit, number: int = 1) -> Response:
    return _drill(visit, _mine(visit), number, move="")


def drill(visit: Visit, day: date, round: int, number: int, move: str) -> Response:
    """An answer names its game and roll, since the drills change with each game played."""
    mine = _mine(visit)
    for at, (its_day, verdict) in enumerate(mine, 1):
        if (its_day, verdict.roll.round, verdict.roll.number) == (day, round, number):
            return _drill(visit, mine, at, move)
    return _drill(visit, mine, 1, move="")


def _drill(visit: Visit, mine: list[tuple[date, Verdict]], at: int, move: str) -> Response:
    if not mine:
        return visit.notice("no_drills", "/play")
    if at > len(mine):
        raise NotFound
    day, verdict = mine[at - 1]
    path = f"/play/drills/{day}/{verdict.roll.round}/{verdict.roll.number}"
    return _page(visit, puzzles.drill(verdict), move, path, day=day, drill=at, drills=len(mine))


def _mine(visit: Visit) -> list[tuple[date, Verdict]]:
    games = visit.store.games
    return puzzles.drills(
        (daily.day, verdict)
        for daily in games.latest(visit.require_player().id, _RECENT_GAMES)
        for verdict in games.review(daily).verdicts
    )


def _page(visit: Visit, puzzle: puzzles.Puzzle, move: str, path: str, **shown: object) -> Response:
    """A move that is none of the puzzle's answers gets the question."""
    answer = puzzle.answer(move)
    return visit.page("coach/puzzle.gmi", puzzle=puzzle, answer=answer, link=path, **shown)
