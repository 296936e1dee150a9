"""Every URL. docs/urls.md describes them, and a test keeps it complete."""

from capsule.pages import (
    account,
    boards,
    fair,
    feeds,
    home,
    lobby,
    play,
    practice,
    records,
    reviews,
    tournament,
)
from capsule.pages.capsule import Settings
from capsule.pages.router import Handler
from capsule.pages.xarkle import hall, live, moves, view


def routes(settings: Settings) -> dict[str, Handler]:
    return _daily_game() | (_xarkle() if settings.xarkle else {})


def _daily_game() -> dict[str, Handler]:
    return {
        "/": home.home,
        "/rules": home.rules,
        "/strategy": home.strategy,
        "/robots.txt": home.robots,
        "/play/m/{token}/{move}": play.make_move,
        "/play": lobby.lobby,
        "/play/today": play.today,
        "/play/leaderboard/{day}": boards.result,
        "/play/name/{token}": lobby.choose_name,
        "/play/code/{token}": lobby.enter_code,
        "/play/account": account.account,
        "/play/account/data.json": account.download,
        "/play/account/name/{token}": account.rename,
        "/play/account/plain/{token}": account.switch_plain,
        "/play/account/link/{token}": account.link_code,
        "/play/account/recovery": account.about_recovery,
        "/play/account/recovery/{token}": account.recovery_code,
        "/play/account/remove/{fingerprint}": account.about_removal,
        "/play/account/remove/{fingerprint}/{token}": account.remove_certificate,
        "/play/account/delete/{token}": account.delete,
        "/leaderboard": boards.leaderboard,
        "/leaderboard/{day}": boards.leaderboard,
        "/leaderboard/{day}/{page}": boards.leaderboard,
        "/leaderboard/{day}.csv": boards.as_csv,
        "/tournament": tournament.tournament,
        "/tournament/{month}": tournament.tournament,
        "/tournament/{month}.csv": tournament.as_csv,
        "/games/{day}": boards.games,
        "/games/{day}/page/{page}": boards.games,
        "/games/{day}/{player_id}": reviews.game_review,
        "/games/{day}/{player_id}.json": reviews.as_json,
        "/games/{day}/{player_id}.txt": reviews.to_share,
        "/players/{player_id}": records.player,
        "/players/{player_id}/{page}": records.player,
        "/records": records.all_time,
        "/practice": practice.start,
        "/practice/{state}": practice.carry_on,
        "/practice/{state}/{move}": practice.carry_on,
        "/fair": fair.fair,
        "/fair/{page}": fair.fair,
        "/fair/{day}": fair.secret,
        "/feed": feeds.gemfeed,
        "/atom.xml": feeds.atom,
    }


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
        "/play/xarkle/{table_id}/resign": moves.about_resigning,
        "/play/xarkle/{table_id}/live": live.follow,
    }
