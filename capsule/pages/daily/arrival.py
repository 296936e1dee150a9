"""Arriving at /play, perhaps on the way to an invitation.

A browser ties a new identity to the path that asked for one, so /play asks first. An invitation
therefore rides in its query, such as `?league-1-KEY`, and then at the end of the sign-up links.
"""

import re

from jetforce import Response

from capsule.pages.daily.lobby import lobby
from capsule.pages.kit.visit import Visit
from capsule.pages.leagues import membership
from capsule.pages.xarkle import view
from capsule.rules.text.addresses import SENTENCE_END

INVITATION = "(?:league|table)-[1-9][0-9]{0,8}-[0-9a-f]+"


def arrive(visit: Visit) -> Response:
    found = re.fullmatch(f"({INVITATION}){SENTENCE_END}", visit.typed)
    invitation = found[1] if found else ""
    if invitation and visit.player and not visit.player.banned:
        return invitation_page(visit, invitation)
    return lobby(visit, invitation=invitation)


def invitation_page(visit: Visit, invitation: str) -> Response:
    kind, number, key = invitation.split("-")
    if kind == "league":
        return membership.invitation(visit, int(number), key, read=True)
    if visit.settings.no_xarkle:
        return visit.notice("dead_invitation", "/play")
    return view.invited(visit, int(number), key)
