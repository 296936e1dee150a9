"""Links that change something of a player's own: their account, leagues and words."""

from collections.abc import Callable
from functools import wraps

from jetforce import Response

from capsule.pages.kit import tokens
from capsule.pages.kit.visit import Visit
from capsule.store.people import spent_links
from capsule.store.people.players import Player

Handler = Callable[..., Response]


def token_to(visit: Visit, player: Player, *action: object) -> str:
    return tokens.make(visit, tokens.to_change_account(player, *action))


def guarded(
    action: str, otherwise: Handler, even_banned: bool = False
) -> Callable[[Handler], Handler]:
    """Run a handler in a transaction, and only for a token made for that very change.

    The handler spends the token with `Visit.change_account` or `Visit.spend_account_links`.
    A token that is already spent leads to `otherwise`.
    """

    def guard(handler: Handler) -> Handler:
        @wraps(handler)
        def change(visit: Visit, token: str, **parts: object) -> Response:
            player = visit.require_player(even_banned)
            link = tokens.Link(visit, token, visit.typed)
            if not link.is_good(tokens.to_change_account(player, action, *parts.values())):
                link.turn_away()
                return otherwise(visit)
            with visit.store.writing():
                response = handler(visit, player, **parts)
                if visit.player and visit.player != player:
                    link.spend(visit.player.id, spent_links.ACCOUNT)
            return response

        return change

    return guard
