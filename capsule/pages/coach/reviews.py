"""One game of one day, a player's or the house's: reviewed, raw, and to share."""

from datetime import date
from typing import Any

from jetforce import Response, Status

from capsule.pages.kit.formats import game_record, json_file
from capsule.pages.kit.templates import say
from capsule.pages.kit.visit import PLAIN_TEXT, NotFound, Visit
from capsule.rules.coach.progress import has_drills
from capsule.rules.coach.review import review
from capsule.rules.coach.story import Story
from capsule.rules.standings import house
from capsule.rules.standings.contest import Contest
from capsule.store.daily.games import DailyGame


def counted_game(visit: Visit, day: date, player_id: int) -> DailyGame:
    daily = visit.store.games.played(player_id, day)
    if daily is None or not daily.counts:
        raise NotFound
    return daily


def _result(visit: Visit, daily: DailyGame) -> dict[str, Any]:
    board = visit.store.leaderboards.of(daily.day)
    return {
        "day": daily.day,
        "game": daily.game,
        "standing": board.standing(daily.player_id),
        "players": board.players,
        "match": visit.store.house.match(daily.player_id, daily.day),
    }


def game_review(visit: Visit, day: date, player_id: int) -> Response:
    daily = counted_game(visit, day, player_id)
    if not daily.is_closed(visit.moment):
        return visit.page("coach/in_play.gmi", **_result(visit, daily))
    store, reviewed = visit.store, visit.store.games.review(daily)
    return visit.page(
        "coach/review.gmi",
        review=reviewed,
        story=Story.of(reviewed, store.house.to_beat(day, daily.draw)),
        has_drills=has_drills({day: reviewed.blames}),
        took_month=_contest(visit, daily).taken_on == day,
        old_best=store.records.beaten_best(player_id, day, daily.game.score),
        **_result(visit, daily),
    )


def _contest(visit: Visit, daily: DailyGame) -> Contest:
    player = visit.store.players.numbered(daily.player_id)
    assert player is not None
    return visit.store.contests.after(player, daily.day, visit.moment)


def as_json(visit: Visit, day: date, player_id: int) -> Response:
    daily = counted_game(visit, day, player_id)
    return json_file(game_record(visit, daily, visit.store.players.name_of(player_id)))


def to_share(visit: Visit, day: date, player_id: int) -> Response:
    daily = counted_game(visit, day, player_id)
    if not daily.is_closed(visit.moment):
        raise NotFound
    text = visit.render(
        "coach/share.txt",
        contest=_contest(visit, daily),
        review=visit.store.games.review(daily),
        streak=daily.game.over and visit.store.attendances.of(player_id, day).streak,
        **_result(visit, daily),
    )
    return Response(Status.SUCCESS, PLAIN_TEXT, text)


def _house_game(visit: Visit, day: date) -> DailyGame:
    game = visit.store.house.game(day)
    if game is None:
        raise NotFound
    return visit.store.games.offered(house.PLAYER_ID, day)._replace(game=game)


def house_game(visit: Visit, day: date) -> Response:
    return visit.page("coach/house.gmi", day=day, review=review(_house_game(visit, day).game))


def house_as_json(visit: Visit, day: date) -> Response:
    return json_file(game_record(visit, _house_game(visit, day), say("the_house")))
