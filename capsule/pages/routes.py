"""Every URL. docs/urls.md describes them, and a test keeps it complete."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from typing import NamedTuple

from jetforce import Response

from capsule.pages.account import data, devices, settings
from capsule.pages.boards import averages, fair, feeds, home, leaderboard, records, tournament
from capsule.pages.coach import guide, odds, practice, puzzles, reviews
from capsule.pages.daily import arrival, feed, play, remarks, result, signup
from capsule.pages.kit.visit import NotFound, Visit
from capsule.pages.leagues import membership
from capsule.pages.leagues import view as leagues
from capsule.pages.xarkle import hall, live, moves, view
from capsule.rules.days import Month
from capsule.rules.text.addresses import SENTENCE_MARKS
from capsule.settings import Settings


class Route(NamedTuple):
    handler: Callable[..., Response]
    # Offpunk shows a URL that it has seen from its cache, so a link to a page that changes ends in
    # a stamp. Addresses that are made to be passed on stay bare, as do links that carry a token.
    stamped: bool = False
    # A browser counts a feed's entry as read if its URL was ever visited. So feeds link to routes
    # that do not exist until their day or month is final.
    once_final: bool = False
    # Most browsers send a certificate only under /play, so some public pages are repeated there.
    for_player: bool = False
    # What is typed here is shown to others, so it must not hold a code that opens an account.
    publishes: bool = False
    # These are the steps of taking up an invitation. Elpher ties a certificate to the whole URL
    # that asked for it, and so comes here with none. Sent back, it would only come round again.
    invited: bool = False

    def answer(self, visit: Visit, parts: dict[str, str]) -> Response:
        """No handler is given a day or month that the capsule has not seen."""
        try:
            values = {name: _PARTS.get(name, _TEXT)[1](text) for name, text in parts.items()}
        except ValueError:
            raise NotFound from None
        for value in values.values():
            if isinstance(value, date | Month):
                visit.require_seen(value, self.once_final)
        if self.invited and visit.certificate is None:
            return visit.ask_for_certificate()
        if self.for_player:
            visit.require_player()
        if self.publishes and (kind := visit.store.codes.kind_within(visit.typed)):
            lobby = f"/play?{parts['invitation']}" if "invitation" in parts else "/play"
            return visit.notice(
                "typed_a_code", "/play/account" if visit.player else lobby, kind=kind
            )
        return self.handler(visit, **values)


_NUMBER = ("[1-9][0-9]{0,8}", int)
# A path's last part ends in none of the marks that may cling to it, or a long run of those would
# be slow to match.
_TEXT = (f"[^/]*[^{SENTENCE_MARKS}]|[^/]+(?=/[^{SENTENCE_MARKS}])", str)
_PARTS: Mapping[str, tuple[str, Callable[[str], object]]] = {
    "day": ("[0-9]{4}-[0-9]{2}-[0-9]{2}", date.fromisoformat),
    "month": ("[0-9]{4}-[0-9]{2}", Month.parse),
    "page": _NUMBER,
    "size": _NUMBER,
    "rounds": _NUMBER,
    "round": _NUMBER,
    "number": _NUMBER,
    "player_id": _NUMBER,
    "league_id": _NUMBER,
    "table_id": _NUMBER,
    "invitation": (arrival.INVITATION, str),
}


def table(chosen: Settings) -> dict[str, Route]:
    """Tried in this order, so the busiest come first."""
    optional = ({} if chosen.no_xarkle else _xarkle()) | ({} if chosen.no_remarks else _remarks())
    return _daily_game() | _leagues() | optional


def stamped_paths(routes: Mapping[str, Route]) -> re.Pattern[str]:
    """Matches the path of each link that takes a stamp."""
    paths = "|".join(pattern(path) for path, route in routes.items() if route.stamped)
    return re.compile("(?:{})/?".format(re.sub(r"\?P<\w+>", "?:", paths)))


def pattern(path: str) -> str:
    """A path from the table, as Jetforce wants it."""
    return re.sub(
        r"{(\w+)}",
        lambda part: f"(?P<{part[1]}>{_PARTS.get(part[1], _TEXT)[0]})",
        path.rstrip("/").replace(".", r"\."),
    )


def _daily_game() -> dict[str, Route]:
    return {
        "/play/m/{token}/{move}": Route(play.make_move),
        "/": Route(home.home, stamped=True),
        "/rules": Route(guide.rules, stamped=True),
        "/strategy": Route(guide.strategy, stamped=True),
        "/certificates": Route(devices.how_to_get_one),
        "/robots.txt": Route(home.robots),
        "/play": Route(arrival.arrive, stamped=True),
        "/play/today": Route(play.today, stamped=True),
        "/play/leaderboard/{day}": Route(result.result, stamped=True),
        "/play/leaderboard/{day}/final": Route(result.result, once_final=True),
        "/play/tournament": Route(tournament.tournament, stamped=True, for_player=True),
        "/play/tournament/{month}": Route(tournament.tournament, stamped=True, for_player=True),
        "/play/averages/{month}": Route(averages.averages, stamped=True, for_player=True),
        "/play/feed": Route(feed.feed),
        "/play/practice": Route(practice.menu, stamped=True),
        "/play/drills": Route(puzzles.drills, stamped=True),
        "/play/drills/{number}": Route(puzzles.drills, stamped=True),
        "/play/drills/{day}/{round}/{number}/{move}": Route(puzzles.drill),
        "/play/name/{token}": Route(signup.choose_name, publishes=True),
        "/play/name/{token}/{invitation}": Route(signup.choose_name, publishes=True, invited=True),
        "/play/code/{token}": Route(signup.enter_code),
        "/play/code/{token}/{invitation}": Route(signup.enter_code, invited=True),
        "/play/account": Route(settings.account, stamped=True),
        "/play/account/data.json": Route(data.download),
        "/play/account/name/{token}": Route(settings.rename, publishes=True),
        "/play/account/plain/{token}": Route(settings.switch_plain),
        "/play/account/link/{token}": Route(devices.link_code),
        "/play/account/code/{token}": Route(signup.change_account),
        "/play/account/decline/{token}": Route(devices.decline_recovery),
        "/play/account/recovery": Route(devices.about_recovery, stamped=True),
        "/play/account/recovery/{token}": Route(devices.recovery_code),
        "/play/account/remove/{fingerprint}": Route(devices.about_removal),
        "/play/account/remove/{fingerprint}/{token}": Route(devices.remove),
        "/play/account/delete/{token}": Route(data.delete),
        "/leaderboard": Route(leaderboard.leaderboard, stamped=True),
        "/leaderboard/{day}": Route(leaderboard.leaderboard, stamped=True),
        "/leaderboard/{day}/{page}": Route(leaderboard.leaderboard, stamped=True),
        "/leaderboard/{day}.csv": Route(leaderboard.as_csv),
        "/leaderboard/{day}/final": Route(leaderboard.leaderboard, once_final=True),
        "/tournament": Route(tournament.tournament, stamped=True),
        "/tournament/{month}": Route(tournament.tournament, stamped=True),
        "/tournament/{month}.csv": Route(tournament.as_csv),
        "/tournament/{month}/final": Route(tournament.tournament, once_final=True),
        "/averages": Route(averages.averages, stamped=True),
        "/averages/{month}": Route(averages.averages, stamped=True),
        "/averages/{month}/{page}": Route(averages.averages, stamped=True),
        "/averages/{month}.csv": Route(averages.as_csv),
        "/games/{day}": Route(leaderboard.games, stamped=True),
        "/games/{day}/page/{page}": Route(leaderboard.games),
        "/games/{day}/{player_id}": Route(reviews.game_review, stamped=True),
        "/games/{day}/{player_id}.json": Route(reviews.as_json),
        "/games/{day}/{player_id}.txt": Route(reviews.to_share),
        "/games/{day}/house": Route(reviews.house_game),
        "/games/{day}/house.json": Route(reviews.house_as_json),
        "/players/{player_id}": Route(records.player),
        "/players/{player_id}/{page}": Route(records.player),
        "/records": Route(records.all_time, stamped=True),
        "/practice": Route(practice.start, stamped=True),
        "/practice/{state}": Route(practice.carry_on),
        "/practice/{state}/{move}": Route(practice.carry_on),
        "/practice/drills/{day}/{player_id}/{number}": Route(puzzles.of_a_game),
        "/practice/drills/{day}/{player_id}/{number}/{move}": Route(puzzles.of_a_game),
        "/puzzle": Route(puzzles.daily, stamped=True),
        "/puzzle/{day}": Route(puzzles.daily),
        "/puzzle/{day}/{move}": Route(puzzles.daily),
        "/odds": Route(odds.ask),
        "/odds/{rounds}": Route(odds.odds),
        "/odds/{rounds}/{points}": Route(odds.odds),
        "/fair": Route(fair.fair, stamped=True),
        "/fair/{page}": Route(fair.fair),
        "/fair/{day}": Route(fair.secret),
        "/feed": Route(feeds.gemfeed),
        "/atom.xml": Route(feeds.atom),
    }


def _leagues() -> dict[str, Route]:
    return {
        "/play/leagues": Route(leagues.my_leagues, stamped=True),
        "/play/leagues/new/{token}": Route(membership.start, publishes=True),
        "/play/leagues/{league_id}": Route(leagues.show, stamped=True),
        "/play/leagues/{league_id}/{day}": Route(leagues.show, stamped=True),
        "/play/leagues/{league_id}/{month}": Route(leagues.show, stamped=True),
        "/play/leagues/{league_id}/members": Route(membership.members, stamped=True),
        "/play/leagues/{league_id}/invitation": Route(membership.invitation),
        "/play/leagues/{league_id}/invitation/{key}": Route(membership.invitation),
        "/play/leagues/{league_id}/invitation/{key}/{token}": Route(membership.join, invited=True),
        "/play/leagues/{league_id}/leave/{token}": Route(membership.leave),
        "/play/leagues/{league_id}/remove/{player_id}/{token}": Route(membership.remove),
        "/play/leagues/{league_id}/rename/{token}": Route(membership.rename, publishes=True),
        "/play/leagues/{league_id}/replace/{token}": Route(membership.replace_link),
    }


def _remarks() -> dict[str, Route]:
    return {
        "/play/say/{day}/{token}": Route(remarks.say, publishes=True),
        "/play/account/url/{token}": Route(remarks.set_link, publishes=True),
    }


def _xarkle() -> dict[str, Route]:
    return {
        "/xarkle": Route(hall.rules, stamped=True),
        "/xarkle/{table_id}": Route(view.watch, stamped=True),
        "/xarkle/{table_id}/live": Route(live.watch),
        "/xarkle/{table_id}/invitation": Route(view.about_invitation),
        "/xarkle/{table_id}/invitation/{key}": Route(view.about_invitation),
        "/play/xarkle": Route(hall.hall, stamped=True),
        "/play/xarkle/new": Route(hall.choose_table, stamped=True),
        "/play/xarkle/new/{size}": Route(hall.choose_table, stamped=True),
        "/play/xarkle/m/{token}/{move}": Route(hall.open_table),
        "/play/xarkle/{table_id}": Route(view.show, stamped=True),
        "/play/xarkle/{table_id}/invitation": Route(view.invited),
        "/play/xarkle/{table_id}/invitation/{key}": Route(view.invited),
        "/play/xarkle/{table_id}/m/{token}/join": Route(
            partial(moves.make_move, move="join"), invited=True
        ),
        "/play/xarkle/{table_id}/m/{token}/{move}": Route(moves.make_move),
        "/play/xarkle/{table_id}/rematch/{token}": Route(hall.rematch),
        "/play/xarkle/{table_id}/resign": Route(moves.about_resigning, stamped=True),
        "/play/xarkle/{table_id}/live": Route(live.follow),
    }
