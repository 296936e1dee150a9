"""Who may be in a league, and who runs it."""

from typing import NamedTuple

from capsule.rules.refusal import NotAllowed

LEAGUES_EACH = 10
MOST_MEMBERS = 100
LONGEST_NAME = 30


class Member(NamedTuple):
    player_id: int
    name: str
    joined: str
    banned: bool


class League(NamedTuple):
    id: int
    name: str
    key: str  # of its invitation
    roster: tuple[Member, ...]  # longest-standing first

    @property
    def members(self) -> list[Member]:
        """A banned player is no member, but stays on the roster in case the ban is lifted."""
        return [member for member in self.roster if not member.banned]

    @property
    def founder(self) -> int | None:
        """Whoever started it or, once they have gone, the longest-standing member."""
        return next((member.player_id for member in self.members), None)

    def member(self, player_id: int) -> Member | None:
        return next((each for each in self.members if each.player_id == player_id), None)


def require_room(leagues_joined: int, members: int = 0) -> None:
    if leagues_joined >= LEAGUES_EACH:
        raise NotAllowed("too_many_leagues", most=LEAGUES_EACH)
    if members >= MOST_MEMBERS:
        raise NotAllowed("league_full", most=MOST_MEMBERS)
