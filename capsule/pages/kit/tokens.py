"""Every URL that changes something carries a token, good for one player in one state.

The states are all spelled out here. Changing an invitation's would spoil those handed out.
"""

import hmac

from capsule.pages.kit import templates
from capsule.pages.kit.visit import Visit
from capsule.rules.game import Roll
from capsule.rules.xarkle.room import Room
from capsule.store.daily.games import DailyGame
from capsule.store.people.players import Player

State = tuple[object, ...]


def to_move(daily: DailyGame, roll: Roll) -> State:
    return "move", daily.player_id, daily.day, roll.round, roll.number, roll.stake, roll.dice


def to_sign_up(fingerprint: str, accounts_left: int, plain: bool) -> State:
    """The state changes when a certificate leaves an account, so Back cannot sign it up again."""
    return "plain newcomer" if plain else "newcomer", fingerprint, accounts_left


def to_change_account(player: Player, *action: object) -> State:
    return "account", player.id, player.revision, *action


def to_open_table(player: Player) -> State:
    return "open table", player.id, player.revision


def to_be_invited(table_id: int) -> State:
    return "invitation", table_id


def to_act(room: Room, player: Player) -> State:
    """A rival's move spends no link, unless it starts the last turns and so changes the stakes.

    Whatever else a rival could change is spelled out in the action's own text.
    """
    seat = room.seat_of(player.id)
    if room.table is None or seat is None:
        return "seat", room.id, player.id, player.revision
    return "action", room.id, player.id, room.table.seats[seat].acts, room.table.phase != "turns"


def make(visit: Visit, state: State) -> str:
    return visit.store.keyring.token(*state)


def is_good(visit: Visit, token: str, state: State) -> bool:
    return hmac.compare_digest(token.encode(), make(visit, state).encode())


class Link:
    """A token that a visitor offers, and the choice that they make with it."""

    def __init__(self, visit: Visit, token: str, choice: str = "") -> None:
        self._visit = visit
        self._token = token
        self._digest = make(visit, ("link", token, choice))

    def is_good(self, state: State) -> bool:
        return is_good(self._visit, self._token, state)

    def spend(self, player_id: int, area: str) -> None:
        """Call in the transaction that makes the change, so that a repeat can be recognised."""
        self._visit.store.spent_links.remember(player_id, area, self._digest)

    def is_reload(self, area: str | None = None) -> bool:
        """Whether the player spent this link last. An `area` narrows that to a table or account."""
        player, spent_links = self._visit.player, self._visit.store.spent_links
        return player is not None and spent_links.was_last(player.id, self._digest, area)

    def turn_away(self) -> None:
        """Have the page say that nothing changed. A mere reload needs no such line."""
        if not self.is_reload():
            self._visit.note = templates.say("spent_link")
