"""The daily game: the board, and the moves on it."""

from capsule.pages.gemini import Response
from capsule.pages.visit import Visit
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
    text = visit.request.query if move == TYPED else move
    with visit.store.writing():
        linked = games.linked(visit.player.id, visit.moment.open_days, token)
        if linked is None:
            return visit.notice("spent_move", "/play/today")
        daily, roll = linked
        if roll.move is not None:
            if not _means(text, roll.move):
                return visit.notice("spent_move", "/play/today")
        elif not text:
            return visit.prompt("ask_keep", dice=roll.dice)
        else:
            try:
                daily = games.play(daily, Move.parse(text))
            except (MalformedMove, IllegalMove) as refusal:
                if move == TYPED:
                    return visit.prompt("ask_keep", refusal, dice=roll.dice)
                return _board(visit, daily, refusal)
        # Rendered now, but sent only if the commit that ends this block succeeds.
        return _board(visit, daily)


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
