"""One position, one tap: the daily puzzle, and drills from a player's own games."""

from datetime import date

from jetforce import Response

from capsule.pages.daily.play import game_awaits
from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules.coach import gambles, puzzles
from capsule.rules.coach.early_puzzles import early_puzzle
from capsule.rules.coach.review import review
from capsule.rules.days import DAY
from capsule.rules.game import Roll

_RECENT_GAMES = 10
_CANDIDATES = 12
_DRILLS = 5


def daily(visit: Visit, day: date | None = None, move: str = "") -> Response:
    day = day or visit.moment.today
    earlier = day > visit.first_day and day - DAY
    # The book came in the same release as the house, and so starts on the same day.
    puzzle = puzzles.daily_puzzle(day) if visit.store.house.plays_on(day) else early_puzzle(day)
    to_play = game_awaits(visit)
    return _page(visit, puzzle, move, f"/puzzle/{day}", day=day, earlier=earlier, to_play=to_play)


def drills(visit: Visit, number: int = 1) -> Response:
    return _drill(visit, _costliest(visit), number, move="")


def drill(visit: Visit, day: date, round: int, number: int, move: str) -> Response:
    """An answer names its game and roll, since the drills change with each game played."""
    costliest = _costliest(visit)
    for at, (each, roll) in enumerate(costliest, 1):
        if (each, roll.round, roll.number) == (day, round, number):
            return _drill(visit, costliest, at, move)
    return _drill(visit, costliest, 1, move="")


def _drill(visit: Visit, costliest: list[tuple[date, Roll]], at: int, move: str) -> Response:
    if not costliest:
        return visit.notice("no_drills", "/play")
    if at > len(costliest):
        raise NotFound
    day, roll = costliest[at - 1]
    path = f"/play/drills/{day}/{roll.round}/{roll.number}"
    return _page(visit, puzzles.drill(roll), move, path, day=day, drill=at, drills=len(costliest))


def _costliest(visit: Visit) -> list[tuple[date, Roll]]:
    """The worst mistakes of the player's recent games, leaving out games that are void or open."""
    player, games = visit.require_player(), visit.store.games
    mistakes: list[tuple[date, gambles.Case]] = []
    for day in games.days_played(player.id)[-_RECENT_GAMES:]:
        played = games.offered(player.id, day)
        if played.counts and played.is_closed(visit.moment):
            cases = games.cases(played, review(played.game))
            mistakes += [(day, case) for case in cases if case.is_costly_move]
    problems: dict[object, tuple[date, gambles.Case]] = {}
    for day, case in sorted(mistakes, key=lambda each: -each[1].verdict.cost):
        problems.setdefault(puzzles.problem(case.verdict.roll), (day, case))
    mistakes = list(problems.values())[:_CANDIDATES]
    sound = gambles.played_to_win(case for _, case in mistakes)
    return [(day, case.verdict.roll) for day, case in mistakes if case not in sound][:_DRILLS]


def _page(visit: Visit, puzzle: puzzles.Puzzle, move: str, path: str, **shown: object) -> Response:
    answer = next((each.move for each in puzzle.options if str(each.move) == move), None)
    if move and answer is None:
        raise NotFound
    return visit.page("coach/puzzle.gmi", puzzle=puzzle, answer=answer, link=path, **shown)
