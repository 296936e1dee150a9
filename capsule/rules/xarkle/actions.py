"""What a seat may do. An action's text is the last part of its link."""

import unicodedata
from typing import NamedTuple

from capsule.rules.moves import BANK, Move
from capsule.rules.refusal import IllegalMove
from capsule.rules.scoring import ALL_DICE, XARKLE, Dice, without
from capsule.rules.xarkle.cards import HAND_LIMIT, Card
from capsule.rules.xarkle.table import Table, Turn

BOOSTS = (Card.SALVAGE, Card.WARP, Card.OVERDRIVE, Card.STARDUST)


class Action(NamedTuple):
    """`verb` is roll, cash, keep, play, discard, accept, pass or resign."""

    verb: str
    card: Card | None = None
    rival: int | None = None
    # Which of the rival's cash-outs a beam is aimed at, so a late tap cannot hit the next.
    cash_out: int | None = None
    dice: Dice = ""
    takes_xarkle_die: bool = False

    def __str__(self) -> str:
        if self.verb == "keep":
            return self.dice + "x" * self.takes_xarkle_die
        parts = (self.verb, self.card, self.rival, self.cash_out)
        return "-".join(str(part) for part in parts if part is not None)


ROLL, CASH, PASS, RESIGN = Action("roll"), Action("cash"), Action("pass"), Action("resign")


class Outlook(NamedTuple):
    """Where a keep leaves the turn."""

    stake: int
    plain_dice: int
    xarkle_die: bool
    on_fire: bool

    @classmethod
    def all_six(cls, stake: int) -> "Outlook":
        return cls(stake, ALL_DICE - 1, xarkle_die=True, on_fire=True)

    @property
    def to_roll(self) -> int:
        return self.plain_dice + self.xarkle_die

    @property
    def risk(self) -> float:
        return XARKLE.risk[self.to_roll]


def outlook(turn: Turn, keep: Action) -> Outlook:
    stake = turn.stake_after(XARKLE.points[keep.dice])
    left = len(turn.dice) - len(keep.dice)
    if not left:
        return Outlook.all_six(stake)
    xarkle_die = bool(turn.xarkle_die) and not keep.takes_xarkle_die
    if Card.SALVAGE in turn.boosts:
        # The die that comes back is the Xarkle Die, if that is among those set aside.
        return Outlook(stake, left, xarkle_die=True, on_fire=False)
    return Outlook(stake, left - xarkle_die, xarkle_die, on_fire=False)


def cash_value(turn: Turn) -> int:
    return turn.stake_after(XARKLE.best_keeps[turn.dice][-1].points)


def keeps(turn: Turn) -> list[Action]:
    """Every legal keep: with and without the Xarkle Die, where either is possible."""
    found = []
    for keep in XARKLE.keeps[turn.dice]:
        if not without(keep.dice, turn.plain_dice):
            found.append(Action("keep", dice=keep.dice))
        if turn.xarkle_die and turn.xarkle_die in keep.dice:
            found.append(Action("keep", dice=keep.dice, takes_xarkle_die=True))
    return found


def best_keeps(turn: Turn) -> list[Action]:
    """The best keep for each set of dice left to roll."""
    best = {}
    for keep in keeps(turn):
        left = outlook(turn, keep)
        best[left.to_roll, left.xarkle_die, left.on_fire] = keep
    return list(best.values())


def typed_keep(turn: Turn, text: str) -> Action:
    """Faces as in the daily game, with "x" or "XD" to take the Xarkle Die where it is a choice."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    if folded.strip() in ("cash", "cash out"):
        return CASH
    move = Move.parse(folded.replace("xd", "").replace("x", ""))
    if move == BANK:
        return CASH
    XARKLE.keep(turn.dice, move.kept)
    takes = "x" in folded or bool(without(move.kept, turn.plain_dice))
    keep = Action("keep", dice=move.kept, takes_xarkle_die=takes)
    if keep not in keeps(turn):
        raise IllegalMove("not_the_xarkle_die")
    return keep


def legal(table: Table, seat: int) -> list[Action]:
    """Everything a seat may do now, except to resign. Works on what that seat can see."""
    if table.phase == "over" or table.seats[seat].gone:
        return []
    return [*_answers(table, seat), *_turn_actions(table, seat), *_card_plays(table, seat)]


def named(table: Table, seat: int, text: str) -> Action:
    """The action that a link spells."""
    for action in (*legal(table, seat), RESIGN):
        if str(action) == text:
            return action
    raise IllegalMove("table_moved_on")


class Offered(NamedTuple):
    keep: Action
    left: Outlook
    risk: float  # of losing the stake, with every card in effect


def _offered(turn: Turn, keep: Action) -> Offered:
    left = outlook(turn, keep)
    # Under a Time Warp, the fresh roll of all six must flame out too.
    return Offered(
        keep, left, left.risk * (XARKLE.risk[ALL_DICE] if Card.WARP in turn.boosts else 1)
    )


class Menu(NamedTuple):
    """A seat's choices, in the order to offer them."""

    cash: int | None
    keeps: list[Offered]
    costly_keeps: list[Offered]  # those that set the Xarkle Die aside
    others: list[Action]
    aside: list[Action]  # Gravity Well has one for each rival, which would crowd the keeps
    has_other_keeps: bool = False


def menu(table: Table, seat: int | None) -> Menu:
    actions = [] if seat is None else legal(table, seat)
    others = [action for action in actions if action.verb not in ("cash", "keep")]
    others.sort(key=lambda action: action.verb == "discard")
    if CASH not in actions:
        return Menu(None, [], [], others, [])
    offers = [_offered(table.turn, keep) for keep in best_keeps(table.turn)]
    costly = [each for each in offers if each.keep.takes_xarkle_die and not each.left.xarkle_die]
    free = [each for each in offers if each not in costly]
    # With a full hand, the card that the Xarkle Die draws may push out a better one.
    if seat is not None and len(table.seats[seat].hand) < HAND_LIMIT:
        stakes = {left.to_roll: left.stake for _, left, _ in free if not left.on_fire}
        costly = [each for each in costly if each.left.stake > stakes.get(each.left.to_roll, 0)]
    return Menu(
        cash_value(table.turn),
        free,
        costly,
        [action for action in others if action.card != Card.GRAVITY],
        [action for action in others if action.card == Card.GRAVITY],
        has_other_keeps=len(keeps(table.turn)) > len(free + costly),
    )


def _answers(table: Table, seat: int) -> list[Action]:
    thief = table.seats[seat].beamed_by
    if thief is None:
        return []
    shield = [Action("play", Card.SHIELD, thief)] if Card.SHIELD in table.seats[seat].hand else []
    return [*shield, Action("accept", rival=thief)]


def _turn_actions(table: Table, seat: int) -> list[Action]:
    if table.phase == "closing":
        return [PASS] if seat in table.owed else []
    if not table.rolling(seat) or table.beamed(seat):
        return []
    if table.turn.card_due:
        return [Action("discard", card) for card in dict.fromkeys(table.seats[seat].hand)]
    return [CASH, *keeps(table.turn)] if table.turn.dice else [ROLL]


def _card_plays(table: Table, seat: int) -> list[Action]:
    if table.phase == "closing" and seat not in table.owed:
        return []
    turn = table.turn
    plays = []
    for card in dict.fromkeys(table.seats[seat].hand):
        if card in BOOSTS:
            choosing = table.rolling(seat) and turn.dice and XARKLE.best_keeps[turn.dice]
            if choosing and card not in turn.boosts:
                plays.append(Action("play", card))
        for number in table.rivals(seat):
            rival = table.seats[number]
            if card == Card.BEAM and rival.exposed and rival.beamed_by is None:
                plays.append(Action("play", card, number, rival.cash_outs))
            if card == Card.GRAVITY and not rival.weighed_down and table.has_turn_coming(number):
                plays.append(Action("play", card, number))
    return plays
