"""The computer player. It is handed `Table.seen_by` its own seat, and nothing else."""

from functools import cache

from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import STEP, Chase, Need
from capsule.rules.scoring import FACES, XARKLE
from capsule.rules.xarkle.actions import (
    BOOSTS,
    CASH,
    Action,
    Outlook,
    best_keeps,
    cash_value,
    legal,
    outlook,
)
from capsule.rules.xarkle.cards import HAND_LIMIT, STARDUST_POINTS, Card
from capsule.rules.xarkle.table import PENALTY, TARGET, Table, Turn

# Points that a card must gain now to beat saving it. The cheapest is discarded first.
_ASKING_PRICE = {
    Card.GRAVITY: 0,
    Card.SALVAGE: 110,
    Card.STARDUST: 250,
    Card.WARP: 280,
    Card.SHIELD: 300,
    Card.OVERDRIVE: 600,
    Card.BEAM: 800,
}
_NEW_CARD = 200
_NEAR_THE_END = 8000
# Trailing by this much makes a roll look 10% better, and leading by it 10% worse.
_WIDE_GAP = 4000
_NERVE = 0.1
# Past this many points behind, one more makes no difference to how a last turn is played.
_HOPELESS = Need(rounds=1, points=6000)


class Computer:
    def __init__(self) -> None:
        self.coach = coach_for(XARKLE)
        self._chase = Chase([_HOPELESS], XARKLE)

    def choose(self, view: Table, seat: int) -> Action | None:
        """Gives None if the game is not waiting for the seat, and it has no card to play."""
        actions = legal(view, seat)
        plays = [action for action in actions if action.verb == "play"]
        if view.beamed(seat):
            worth_it = view.seats[seat].exposed >= self._price(view, seat, Card.SHIELD)
            answers = [action for action in actions if action.card in (Card.SHIELD, None)]
            return answers[0] if worth_it else next(a for a in answers if a.verb == "accept")
        if card := self._attack(view, seat, plays) or self._boost(view, seat, plays):
            return card
        if discards := {action.card: action for action in actions if action.verb == "discard"}:
            return next(discards[card] for card in _ASKING_PRICE if card in discards)
        if CASH in actions:
            return self._best(view, seat, view.turn)[1]
        return next((action for action in actions if action.verb != "play"), None)

    def _price(self, view: Table, seat: int, card: Card) -> float:
        if view.phase != "turns" or (view.rolling(seat) and view.turn.card_due):
            return 1
        crowded = len(view.seats[seat].hand) == HAND_LIMIT
        late = max(other.total for other in view.seats) >= _NEAR_THE_END
        return _ASKING_PRICE[card] * (0.6 if crowded or late else 1)

    def _attack(self, view: Table, seat: int, plays: list[Action]) -> Action | None:
        wanted = []
        for play in plays:
            if play.rival is not None:
                rival = view.seats[play.rival]
                # In the last turns, a beam can wait for a bigger cash-out or for the closing round.
                early = view.phase == "last_turns" and rival.total < TARGET
                if play.card == Card.GRAVITY:
                    wanted.append((rival.total, play))
                elif rival.exposed >= self._price(view, seat, Card.BEAM) and not early:
                    wanted.append((rival.total + 2 * rival.exposed, play))
        return max(wanted, key=lambda each: each[0])[1] if wanted else None

    def _boost(self, view: Table, seat: int, plays: list[Action]) -> Action | None:
        turn = view.turn
        for play in plays:
            if play.card in BOOSTS:
                if play.card == Card.STARDUST:
                    boosted = turn._replace(stake=turn.stake + STARDUST_POINTS)
                else:
                    boosted = turn._replace(boosts=(*turn.boosts, play.card))
                gain = self._best(view, seat, boosted)[0] - self._best(view, seat, turn)[0]
                if gain >= self._price(view, seat, play.card):
                    return play
        return None

    def _best(self, view: Table, seat: int, turn: Turn) -> tuple[float, Action]:
        """The best way to go on from a roll, and its worth."""
        me = view.seats[seat]
        gap = view.gap(seat)
        last = view.phase == "last_turns"

        def rolling(left: Outlook) -> float:
            if last:
                return TARGET * self._chance(left, gap) + self._average(left)
            worth = self._average(left) * (1 + _NERVE * max(-1, min(1, gap / _WIDE_GAP)))
            worth += left.xarkle_die * _NEW_CARD / len(FACES)
            return worth - left.risk * PENALTY * me.on_the_brink

        cash = cash_value(turn)
        options: list[tuple[float, Action]] = []
        if not last or cash >= gap:
            options.append((TARGET + cash if last else cash, CASH))
        for keep in best_keeps(turn):
            left = outlook(turn, keep)
            worth = rolling(left)
            if Card.WARP in turn.boosts:
                worth += left.risk * rolling(Outlook.all_six(left.stake))
            options.append((worth, keep))
        return max(options, key=lambda option: option[0])

    def _average(self, left: Outlook) -> float:
        return self.coach.rolling(left.to_roll, left.stake)

    def _chance(self, left: Outlook, gap: int) -> float:
        """The chance of ending the turn in the lead, for a player who must roll again."""
        short = max(STEP, min(_HOPELESS.points, gap + STEP - left.stake))
        return self._chase.rolling(_HOPELESS, _HOPELESS.points - short, left.to_roll)


@cache
def the_computer() -> Computer:
    """Its play is solved once, when it is first needed."""
    return Computer()
