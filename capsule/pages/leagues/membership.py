"""Starting, joining, leaving and running a league."""

import hmac

from jetforce import Response

from capsule.pages.kit.changes import guarded, token_to
from capsule.pages.kit.visit import NotFound, Visit
from capsule.pages.leagues.view import my_league, my_leagues, show
from capsule.rules.refusal import BadText, NotAllowed
from capsule.rules.standings.leagues import League
from capsule.store.people.players import Player


@guarded("league", my_leagues)
def start(visit: Visit, player: Player) -> Response:
    try:
        league_id = visit.store.leagues.start(player.id, visit.typed, visit.moment.today)
    except BadText as refusal:
        return visit.prompt("ask_league_name", refusal)
    except NotAllowed as refusal:
        return visit.notice(refusal.reason, "/play/leagues", **refusal.details)
    visit.spend_account_links()
    return show(visit, league_id)


def _inviting(visit: Visit, league_id: int, key: str) -> League | None:
    league = visit.store.leagues.numbered(league_id)
    if league and league.members and hmac.compare_digest(key.encode(), league.key.encode()):
        return league
    return None


def invitation(visit: Visit, league_id: int, key: str = "", read: bool = False) -> Response:
    """Open to anyone with the link, so that they can see what they would be signing up for.

    Someone who is back from signing up has `read` it already.
    """
    league, player = _inviting(visit, league_id, key), visit.player
    if league is None:
        return visit.notice("dead_invitation", "/play")
    return visit.page(
        "leagues/invitation.gmi",
        league=league,
        read=read,
        member=player and league.member(player.id),
        token=player and token_to(visit, player, "join", league_id, key),
    )


@guarded("join", my_leagues)
def join(visit: Visit, player: Player, league_id: int, key: str) -> Response:
    league = _inviting(visit, league_id, key)
    if league is None:
        return visit.notice("dead_invitation", "/play")
    try:
        visit.store.leagues.join(league, player.id, visit.moment.today)
    except NotAllowed as refusal:
        return visit.notice(refusal.reason, "/play/leagues", **refusal.details)
    visit.spend_account_links()
    return show(visit, league_id)


def members(visit: Visit, league_id: int) -> Response:
    league, player = my_league(visit, league_id), visit.require_player()
    others = [each.player_id for each in league.members if each.player_id != player.id]
    removable = others if league.founder == player.id else []
    return visit.page(
        "leagues/members.gmi",
        league=league,
        player=player,
        remove={each: token_to(visit, player, "dismiss", league_id, each) for each in removable},
        tokens={
            action: token_to(visit, player, action, league_id)
            for action in ("leave", "rekey", "retitle")
        },
    )


def _founded(visit: Visit, player: Player, league_id: int) -> League:
    league = my_league(visit, league_id)
    if league.founder != player.id:
        raise NotFound
    return league


@guarded("leave", my_leagues)
def leave(visit: Visit, player: Player, league_id: int) -> Response:
    league = my_league(visit, league_id)
    if prompt := visit.unconfirmed("confirm_leaving_league", league=league.name):
        return prompt
    visit.store.leagues.remove(league, player.id)
    visit.spend_account_links()
    return my_leagues(visit)


@guarded("dismiss", my_leagues)
def remove(visit: Visit, player: Player, league_id: int, player_id: int) -> Response:
    league = _founded(visit, player, league_id)
    if member := league.member(player_id):
        if prompt := visit.unconfirmed("confirm_dismissal", name=member.name):
            return prompt
        visit.store.leagues.remove(league, player_id)
        visit.spend_account_links()
    return members(visit, league_id)


@guarded("retitle", my_leagues)
def rename(visit: Visit, player: Player, league_id: int) -> Response:
    try:
        visit.store.leagues.rename(_founded(visit, player, league_id), visit.typed)
    except BadText as refusal:
        return visit.prompt("ask_league_name", refusal)
    visit.spend_account_links()
    return show(visit, league_id)


@guarded("rekey", my_leagues)
def replace_link(visit: Visit, player: Player, league_id: int) -> Response:
    league = _founded(visit, player, league_id)
    if prompt := visit.unconfirmed("confirm_new_invitation"):
        return prompt
    visit.store.leagues.replace_key(league)
    visit.spend_account_links()
    return members(visit, league_id)
