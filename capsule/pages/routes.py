"""Every URL. docs/urls.md describes them, and a test keeps it complete."""

import re
from collections.abc import Callable, Mapping
from datetime import date

from jetforce import Response

from capsule.pages.account import data, devices, settings
from capsule.pages.boards import averages, fair, feeds, home, leaderboard, records, tournament
from capsule.pages.coach import guide, odds, practice, puzzles, reviews
from capsule.pages.daily import feed, lobby, play, remarks, result, signup
from capsule.pages.kit.visit import NotFound
from capsule.pages.leagues import membership
from capsule.pages.leagues import view as leagues
from capsule.pages.xarkle import hall, live, moves, view
from capsule.rules.days import Month
from capsule.settings import Settings

Handler = Callable[..., Response]

_NUMBER = ("[1-9][0-9]{0,8}", int)
_TEXT = ("[^/]+", str)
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
}


def table(chosen: Settings) -> dict[str, Handler]:
    """Tried in this order, so the busiest come first."""
    optional = ({} if chosen.no_xarkle else _xarkle()) | ({} if chosen.no_remarks else _remarks())
    return _daily_game() | _leagues() | optional


def pattern(path: str) -> str:
    """A path from the table, as Jetforce wants it."""
    return re.sub(
        r"{(\w+)}",
        lambda part: f"(?P<{part[1]}>{_PARTS.get(part[1], _TEXT)[0]})",
        path.rstrip("/").replace(".", r"\."),
    )


def parse(parts: dict[str, str]) -> dict[str, object]:
    try:
        return {name: _PARTS.get(name, _TEXT)[1](text) for name, text in parts.items()}
    except ValueError:
        raise NotFound from None


def _daily_game() -> dict[str, Handler]:
    return {
        "/play/m/{token}/{move}": play.make_move,
        "/": home.home,
        "/rules": guide.rules,
        "/strategy": guide.strategy,
        "/robots.txt": home.robots,
        "/play": lobby.lobby,
        "/play/today": play.today,
        "/play/leaderboard/{day}": result.result,
        "/play/leaderboard/{day}/final": result.once_final,
        "/play/tournament": tournament.with_me,
        "/play/tournament/{month}": tournament.with_me,
        "/play/averages/{month}": averages.with_me,
        "/play/feed": feed.feed,
        "/play/drills": puzzles.drills,
        "/play/drills/{number}": puzzles.drills,
        "/play/drills/{day}/{round}/{number}/{move}": puzzles.drill,
        "/play/name/{token}": signup.choose_name,
        "/play/code/{token}": signup.enter_code,
        "/play/account": settings.account,
        "/play/account/data.json": data.download,
        "/play/account/name/{token}": settings.rename,
        "/play/account/plain/{token}": settings.switch_plain,
        "/play/account/link/{token}": devices.link_code,
        "/play/account/code/{token}": signup.change_account,
        "/play/account/decline/{token}": devices.decline_recovery,
        "/play/account/recovery": devices.about_recovery,
        "/play/account/recovery/{token}": devices.recovery_code,
        "/play/account/remove/{fingerprint}": devices.about_removal,
        "/play/account/remove/{fingerprint}/{token}": devices.remove,
        "/play/account/delete/{token}": data.delete,
        "/leaderboard": leaderboard.leaderboard,
        "/leaderboard/{day}": leaderboard.leaderboard,
        "/leaderboard/{day}/{page}": leaderboard.leaderboard,
        "/leaderboard/{day}.csv": leaderboard.as_csv,
        "/leaderboard/{day}/final": leaderboard.once_final,
        "/tournament": tournament.tournament,
        "/tournament/{month}": tournament.tournament,
        "/tournament/{month}.csv": tournament.as_csv,
        "/tournament/{month}/final": tournament.once_final,
        "/averages": averages.averages,
        "/averages/{month}": averages.averages,
        "/averages/{month}/{page}": averages.averages,
        "/averages/{month}.csv": averages.as_csv,
        "/games/{day}": leaderboard.games,
        "/games/{day}/page/{page}": leaderboard.games,
        "/games/{day}/{player_id}": reviews.game_review,
        "/games/{day}/{player_id}.json": reviews.as_json,
        "/games/{day}/{player_id}.txt": reviews.to_share,
        "/players/{player_id}": records.player,
        "/players/{player_id}/{page}": records.player,
        "/records": records.all_time,
        "/practice": practice.start,
        "/practice/{state}": practice.carry_on,
        "/practice/{state}/{move}": practice.carry_on,
        "/puzzle": puzzles.daily,
        "/puzzle/{day}": puzzles.daily,
        "/puzzle/{day}/{move}": puzzles.daily,
        "/odds": odds.ask,
        "/odds/{rounds}": odds.odds,
        "/odds/{rounds}/{points}": odds.odds,
        "/fair": fair.fair,
        "/fair/{page}": fair.fair,
        "/fair/{day}": fair.secret,
        "/feed": feeds.gemfeed,
        "/atom.xml": feeds.atom,
    }


def _leagues() -> dict[str, Handler]:
    return {
        "/play/leagues": leagues.my_leagues,
        "/play/leagues/new/{token}": membership.start,
        "/play/leagues/{league_id}": leagues.show,
        "/play/leagues/{league_id}/{day}": leagues.show,
        "/play/leagues/{league_id}/{month}": leagues.show,
        "/play/leagues/{league_id}/members": membership.members,
        "/play/leagues/{league_id}/invitation/{key}": membership.invitation,
        "/play/leagues/{league_id}/invitation/{key}/{token}": membership.join,
        "/play/leagues/{league_id}/leave/{token}": membership.leave,
        "/play/leagues/{league_id}/remove/{player_id}/{token}": membership.remove,
        "/play/leagues/{league_id}/replace/{token}": membership.replace_link,
    }


def _remarks() -> dict[str, Handler]:
    return {"/play/say/{day}/{token}": remarks.say, "/play/account/url/{token}": remarks.set_link}


def _xarkle() -> dict[str, Handler]:
    return {
        "/xarkle": hall.rules,
        "/xarkle/{table_id}": view.watch,
        "/xarkle/{table_id}/live": live.watch,
        "/xarkle/{table_id}/invitation/{key}": view.about_invitation,
        "/play/xarkle": hall.hall,
        "/play/xarkle/new": hall.choose_table,
        "/play/xarkle/new/{size}": hall.choose_table,
        "/play/xarkle/m/{token}/{move}": hall.open_table,
        "/play/xarkle/{table_id}": view.show,
        "/play/xarkle/{table_id}/invitation/{key}": view.invited,
        "/play/xarkle/{table_id}/m/{token}/{move}": moves.make_move,
        "/play/xarkle/{table_id}/rematch/{token}": hall.rematch,
        "/play/xarkle/{table_id}/resign": moves.about_resigning,
        "/play/xarkle/{table_id}/live": live.follow,
    }
