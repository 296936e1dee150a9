"""One position, one tap: the daily puzzle, and drills from a player's own games."""

from datetime import date

from jetforce import Response

from capsule.pages.coach.reviews import counted_game
from capsule.pages.daily.play import game_awaits
from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules.coach import progress, puzzles
from capsule.rules.days import DAY
from capsule.rules.game import Roll


def daily(visit: Visit, day: date | None = None, move: str = "") -> Response:
    day = day or visit.moment.today
    earlier = day > visit.first_day and day - DAY
    puzzle, to_play = puzzles.daily_puzzle(day), game_awaits(visit)
    return _page(visit, puzzle, move, f"/puzzle/{day}", day=day, earlier=earlier, to_play=to_play)


def drills(visit: Visit, number: int = 1) -> Response:
    mine = _mine(visit)
    if not mine:
        return visit.notice("no_drills", "/play")
    return _drill(visit, visit.require_player().id, mine, number)


def drill(visit: Visit, day: date, round: int, number: int, move: str) -> Response:
    """An answer names its game and roll, since the drills change with each game played."""
    mine = _mine(visit)
    for at, (its_day, roll) in enumerate(mine, 1):
        if (its_day, roll.round, roll.number) == (day, round, number):
            return _drill(visit, visit.require_player().id, mine, at, move)
    return drills(visit)


def of_a_game(visit: Visit, day: date, player_id: int, number: int, move: str = "") -> Response:
    """These are public, like the review that links to them."""
    played = counted_game(visit, day, player_id)
    if not played.is_closed(visit.moment):
        raise NotFound
    found = progress.drills_of_a_game(day, visit.store.games.review(played).blames)
    return _drill(visit, player_id, found, number, move, game=f"{day}/{player_id}")


def _mine(visit: Visit) -> list[tuple[date, Roll]]:
    player = visit.require_player()
    return progress.drills(visit.store.games.latest_blames(player.id, progress.GAMES))


def _drill(
    visit: Visit,
    player_id: int,
    found: list[tuple[date, Roll]],
    at: int,
    move: str = "",
    game: str = "",
) -> Response:
    """`game` names the one game that they all come from, if they do."""
    if at > len(found):
        raise NotFound
    (day, roll), games = found[at - 1], visit.store.games
    verdicts = games.review(games.offered(player_id, day)).verdicts
    puzzle = puzzles.drill(next(each for each in verdicts if each.roll == roll))
    series = f"/practice/drills/{game}" if game else "/play/drills"
    link = f"{series}/{at}" if game else f"{series}/{day}/{roll.round}/{roll.number}"
    shown = {"day": day, "drill": at, "drills": len(found), "series": series, "game": game}
    return _page(visit, puzzle, move, link, name=visit.store.players.name_of(player_id), **shown)


def _page(visit: Visit, puzzle: puzzles.Puzzle, move: str, path: str, **shown: object) -> Response:
    """A move that is none of the puzzle's answers gets the question."""
    answer = puzzle.answer(move)
    return visit.page("coach/puzzle.gmi", puzzle=puzzle, answer=answer, link=path, **shown)
