"""One player's game of one day: reviewed, raw, and to share."""

from datetime import date

from jetforce import Response, Status

from capsule.pages.kit.formats import game_record, json_file
from capsule.pages.kit.visit import PLAIN_TEXT, NotFound, Visit
from capsule.rules import gambles
from capsule.rules.review import review
from capsule.rules.standings import Standing
from capsule.store.daily.games import DailyGame


def on_the_board(visit: Visit, day: date, player_id: int) -> tuple[Standing, DailyGame]:
    standing = visit.store.leaderboards.of(day).standing(player_id)
    daily = visit.store.games.played(player_id, day)
    if standing is None or daily is None:
        raise NotFound
    return standing, daily


def game_review(visit: Visit, day: date, player_id: int) -> Response:
    standing, daily = on_the_board(visit, day, player_id)
    if not daily.is_closed(visit.moment):
        return visit.page("coach/in_play.gmi", day=day, standing=standing, game=daily.game)
    reviewed = review(daily.game)
    cases = visit.store.games.cases(daily, reviewed)
    return visit.page(
        "coach/review.gmi",
        day=day,
        standing=standing,
        review=reviewed,
        gambles={each.roll: each for each in gambles.sound_gambles(cases).values()},
        story=gambles.story(cases),
    )


def as_json(visit: Visit, day: date, player_id: int) -> Response:
    standing, daily = on_the_board(visit, day, player_id)
    return json_file(game_record(visit, daily, standing.name))


def to_share(visit: Visit, day: date, player_id: int) -> Response:
    standing, daily = on_the_board(visit, day, player_id)
    if not daily.is_closed(visit.moment):
        raise NotFound
    summary = review(daily.game).summary
    text = visit.render(
        "coach/share.txt",
        day=day,
        standing=standing,
        game=daily.game,
        summary=summary,
        streak=daily.game.over and visit.store.attendances.of(player_id, day).streak,
    )
    return Response(Status.SUCCESS, PLAIN_TEXT, text)
