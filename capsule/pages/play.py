"""The daily game: the board, and the moves on it."""

from capsule.pages.gemini import Response
from capsule.pages.visit import Visit
from capsule.rules.game import Game, Roller
from capsule.rules.moves import Move
from capsule.rules.refusal import IllegalMove, MalformedMove, Refusal
from capsule.store.games import DailyGame

# The move whose dice are typed at a prompt, and so arrive as the query.
TYPED = "keep"


def today(visit: Visit) -> Response:
    games, player = visit.store.games, visit.player
    for day in visit.moment.open_days[:-1]:
        leftover = games.played(player.id, day)
        if leftover and not leftover.game.over:
            return _board(visit, leftover)
    return _board(visit, games.offered(player.id, visit.moment.today))


def make_move(visit: Visit, token: str, move: str) -> Response:
    games = visit.store.games
    with visit.store.writing():
        linked = games.linked(visit.player.id, visit.moment.open_days, token)
        if linked is None:
            return visit.notice("spent_move", "/play/today")
        daily, roll = linked
        if roll.move is not None:
            reloaded = _means(_text(visit, move), roll.move)
            return _board(visit, daily) if reloaded else visit.notice("spent_move", "/play/today")
        outcome = attempt(visit, daily.game, games.roller(daily), move)
        if isinstance(outcome, Response):
            return outcome
        if isinstance(outcome, Refusal):
            return _board(visit, daily, outcome)
        # Rendered now, but sent only if the commit that ends this block succeeds.
        return _board(visit, games.record(daily, outcome))


def attempt(visit: Visit, game: Game, roller: Roller, move: str) -> Game | Refusal | Response:
    """The game after a link's move, or why not. For a typed keep, a prompt until it is legal."""
    text = _text(visit, move)
    if not text:
        return visit.prompt("ask_keep", dice=game.roll.dice)
    try:
        return game.after(Move.parse(text), roller)
    except (MalformedMove, IllegalMove) as refusal:
        return visit.prompt("ask_keep", refusal, dice=game.roll.dice) if move == TYPED else refusal


def _text(visit: Visit, move: str) -> str:
    return visit.request.query if move == TYPED else move


def _means(text: str, move: Move) -> bool:
    try:
        return Move.parse(text) == move
    except MalformedMove:
        return False


def _board(visit: Visit, daily: DailyGame, refusal: Refusal | None = None) -> Response:
    if daily.game.over:
        return visit.redirect(f"/play/leaderboard/{daily.day}")
    return visit.page(
        "play.gmi",
        game=daily.game,
        link=f"/play/m/{visit.store.games.token(daily, daily.game.roll)}",
        refused=refusal and visit.explain(refusal),
        overnight=daily.day != visit.moment.today,
        rival=visit.store.boards.best_rival(daily.day, daily.player_id),
    )
