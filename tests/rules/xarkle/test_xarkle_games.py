from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from bench.xarkle import plain_player, play, seeded_chance, share
from capsule.rules.xarkle.actions import CASH, RESIGN, legal
from capsule.rules.xarkle.cards import COUNTS, Card
from capsule.rules.xarkle.computer import the_computer
from capsule.rules.xarkle.pace import time_runs_out
from capsule.rules.xarkle.play import after
from capsule.rules.xarkle.table import Seat, SheetLine, Table, Turn
from capsule.rules.xarkle.turns import deal
from capsule.store.xarkle import snapshots

COMPUTER = the_computer()


class AnyGame(RuleBasedStateMachine):
    table = None

    @initialize(players=st.integers(2, 6), seed=st.integers(0, 10**6))
    def sit_down(self, players, seed):
        self.chance = seeded_chance(seed)
        self.table = deal([False] * players, self.chance)
        self.ledger = [0] * players

    def arrive_at(self, table):
        self.table = table
        for event in table.news:
            if event.kind in ("cashed", "stole"):
                self.ledger[event.seat] += event.points
            if event.kind == "stole":
                self.ledger[event.rival] -= event.points
            if event.kind == "penalty":
                self.ledger[event.seat] -= 500
        self.holds()

    @rule(source=st.randoms(use_true_random=True), moves=st.integers(1, 60))
    def anyone_does_anything_legal(self, source, moves):
        for _ in range(moves):
            seats = self.table.present
            options = [(seat, action) for seat in seats for action in legal(self.table, seat)]
            # Cashing out more often than chance would takes games to their end.
            options += [option for option in options if option[1] == CASH] * 4
            if options:
                self.arrive_at(after(self.table, *source.choice(options), self.chance))

    @rule(pick=st.integers(0, 40))
    def someone_may_resign(self, pick):
        if pick - 20 in self.table.present and self.table.phase != "over":
            self.arrive_at(after(self.table, pick - 20, RESIGN, self.chance))

    @rule()
    def time_runs_out(self):
        for step in time_runs_out(self.table, self.chance):
            self.arrive_at(step.table)

    def holds(self):
        table = self.table
        hands = [card for seat in table.seats for card in seat.hand]
        assert Counter([*hands, *table.deck, *table.discards]) == COUNTS
        assert all(len(seat.hand) <= 3 for seat in table.seats)
        assert [seat.total for seat in table.seats] == self.ledger
        assert bool(table.awaited) == (table.phase != "over")
        assert all(legal(table, seat) for seat in table.awaited)

    @invariant()
    def a_seat_needs_only_what_it_sees_and_the_table_can_be_stored(self):
        for seat in self.table.present:
            view = self.table.seen_by(seat)
            assert legal(view, seat) == legal(self.table, seat)
            assert not view.deck and not view.discards
            assert {c for rival in view.rivals(seat) for c in view.seats[rival].hand} <= {
                Card.UNSEEN
            }
        assert snapshots.load(snapshots.dump(self.table)) == self.table._replace(news=())

    def teardown(self):
        for _ in range(3000):
            if self.table is None or self.table.phase == "over":
                return
            seat = self.table.awaited[0]
            action = COMPUTER.choose(self.table.seen_by(seat), seat)
            self.arrive_at(after(self.table, seat, action, self.chance))
        raise AssertionError("the game did not end")


TestAnyGame = AnyGame.TestCase
TestAnyGame.settings = settings(max_examples=50, stateful_step_count=30)


def test_the_computer_beats_a_plain_player():
    wins = sum(share(play([COMPUTER.choose, plain_player], seed)[0], 0) for seed in range(100))
    assert wins > 66  # chance alone gets here less than once in a thousand


def test_on_its_last_turn_the_computer_rolls_until_it_leads():
    def choice(phase, rival):
        seats = (
            Seat(True, sheet=(SheetLine("cash", 8000),)),
            Seat(False, sheet=(SheetLine("cash", rival),)),
        )
        table = Table(seats, Turn(0, plain_dice="135", stake=2000), (), phase=phase, owed=(0,))
        return COMPUTER.choose(table, 0).verb

    assert choice("turns", 9500) == "cash"
    assert choice("last_turns", 10_500) == "keep"
    assert choice("last_turns", 10_100) == "cash"
