import pytest

from capsule.rules.refusal import IllegalMove
from capsule.rules.xarkle.actions import RESIGN, best_keeps, legal, typed_keep
from capsule.rules.xarkle.cards import DECK, Card
from capsule.rules.xarkle.play import after
from capsule.rules.xarkle.table import Chance, Seat, SheetLine, Table, Turn
from capsule.rules.xarkle.turns import deal

BUST, HUNDRED, THOUSAND = "223364", "122334", "222234"


class Script:
    """A table with chosen hands and dice. In a throw, the Xarkle Die comes last."""

    def __init__(self, *hands, totals=None):
        seats = tuple(
            Seat(
                False, tuple(map(Card, hand.split())), (SheetLine("stole", total),) if total else ()
            )
            for hand, total in zip(hands, totals or [0] * len(hands), strict=True)
        )
        self.table = Table(seats, Turn(0), (Card.STARDUST,) * 5)

    def options(self, seat):
        return {str(action): action for action in [*legal(self.table, seat), RESIGN]}

    def do(self, seat, move, *throws):
        left = list(throws)

        def throw(_, count):
            assert len(left[0]) == count
            return left.pop(0)

        chance = Chance(throw, lambda _, size: range(size)[::-1])
        self.table = after(self.table, seat, self.options(seat)[move], chance)
        assert not left
        return self

    def turn(self, seat, throw):
        self.do(seat, "roll", throw)
        return self if throw == BUST else self.do(seat, "cash")

    @property
    def totals(self):
        return [seat.total for seat in self.table.seats]


def test_the_published_example_turn():
    game = Script("shield", "beam").do(0, "roll", "235662").do(0, "5", "33563").do(0, "333x", "15")
    game.do(0, "15", "344462")
    assert game.table.news[0].kind == "on_fire"
    game.do(0, "cash")
    assert game.totals == [900, 0]
    game.do(1, "play-beam-0-1").do(0, "play-shield-1")
    assert game.totals == [900, 0]
    assert game.table.discards == (Card.BEAM, Card.SHIELD)


def test_the_deal_and_a_tied_roll_off():
    throws = iter(["66", "12", "66", "23", "42"])
    table = deal([False] * 3, Chance(lambda *_: next(throws), lambda _, size: range(size)))
    assert (len(DECK), len(table.deck), table.turn.seat) == (52, 46, 2)
    assert [len(seat.hand) for seat in table.seats] == [2, 2, 2]


def test_a_third_flame_out_costs_500_and_the_count_restarts():
    game = Script("", "")
    seen = []
    for throw in [BUST, BUST, HUNDRED, BUST, BUST, BUST, BUST, BUST, BUST]:
        seen.append(game.turn(0, throw).turn(1, HUNDRED).totals[0])
    assert seen == [0, 0, 100, 100, 100, -400, -400, -400, -900]


def test_a_six_on_the_xarkle_die_draws_even_on_a_flame_out():
    game = Script("", "").do(0, "roll", "223346").do(1, "roll", "122664")
    assert [len(seat.hand) for seat in game.table.seats] == [1, 0]


@pytest.mark.parametrize("move", ["discard-shield", "play-gravity-1"])
def test_a_fourth_card_waits_for_a_play_or_discard(move):
    game = Script("shield gravity warp", "").do(0, "roll", "223346")
    assert set(game.options(0)) == {
        *("discard-shield", "discard-gravity", "discard-warp", "play-gravity-1", "resign")
    }
    game.do(0, move)
    assert (game.table.seats[0].hand[2:], game.table.turn.seat) == ((Card.STARDUST,), 1)


def test_an_empty_deck_is_replaced_by_the_discards():
    game = Script("", "")
    game.table = game.table._replace(deck=(), discards=(Card.BEAM, Card.WARP))
    table = game.do(0, "roll", "122336").table
    assert (table.seats[0].hand, table.deck, table.discards) == ((Card.WARP,), (Card.BEAM,), ())


def test_taking_the_xarkle_die_is_a_choice_where_it_matters():
    turn = Script("", "").do(0, "roll", "123351").table.turn
    assert set(map(str, best_keeps(turn))) == {"1", "1x", "15", "11x", "115x"}
    typed = [str(typed_keep(turn, text)) for text in ("1", "1 XD", "1 1", "Cash\n")]
    assert typed == ["1", "1x", "11x", "cash"]
    with pytest.raises(IllegalMove, match="not_the_xarkle_die"):
        typed_keep(turn, "5x")
    assert not Script("", "").do(0, "roll", "123351").do(0, "1x", "12334").table.turn.xarkle_die


def test_a_beam_lets_play_go_on_but_is_answered_before_the_next_roll():
    game = Script("", "beam", "beam").turn(0, THOUSAND).do(2, "play-beam-0-1")
    assert "play-beam-0-1" not in game.options(1)
    game.turn(1, BUST).turn(2, BUST)
    assert set(game.options(0)) == {"accept-2", "resign"}
    assert game.do(0, "accept-2").totals == [0, 0, 1000]
    assert "roll" in game.options(0)
    assert set(game.options(1)) == {"resign"}


def test_a_cash_out_is_open_until_its_owners_turn_even_after_a_shield():
    game = Script("shield", "beam beam").turn(0, THOUSAND)
    game.do(1, "play-beam-0-1").do(0, "play-shield-1")
    assert "play-beam-0-1" in game.options(1)
    assert "play-beam-0-1" not in game.turn(1, BUST).options(1)
    assert "play-beam-0-1" not in game.turn(0, HUNDRED).options(1)
    assert "play-beam-0-2" in game.options(1)


def test_house_cards():
    game = Script("overdrive stardust", "").do(0, "roll", THOUSAND).do(0, "play-overdrive")
    game.do(0, "play-stardust").do(0, "2222", "13").do(0, "cash")
    assert game.totals[0] == 2000 + 300 + 100

    game = Script("salvage", "").do(0, "roll", "223341").do(0, "play-salvage")
    assert game.do(0, "1x", "122334").do(0, "1", "12334").table.turn.stake == 200

    game = Script("warp", "").do(0, "roll", HUNDRED).do(0, "play-warp")
    assert game.do(0, "1", "22334", HUNDRED).table.turn.stake == 100
    assert game.do(0, "1", "22334").table.turn.seat == 1

    game = Script("gravity", "").do(0, "play-gravity-1").turn(0, HUNDRED)
    game.do(1, "roll", "11155").do(1, "11155x", BUST).turn(0, HUNDRED)
    assert game.table.turn.opening_dice == 6


def test_last_turns_a_closing_round_and_a_shared_win():
    game = Script("warp", "", "beam", totals=[9000, 9000, 0]).turn(0, THOUSAND)
    game.turn(1, THOUSAND).turn(2, HUNDRED)
    assert (game.table.phase, game.table.awaited) == ("closing", [0, 2])
    game.do(2, "pass").do(0, "pass")
    assert (game.table.phase, game.table.winners) == ("over", (0, 1))


def test_the_game_goes_on_if_a_theft_leaves_nobody_at_the_target():
    game = Script("", "beam", totals=[9000, 0]).turn(0, THOUSAND).turn(1, HUNDRED)
    game.do(1, "play-beam-0-1")
    assert game.table.awaited == [0]
    game.do(0, "accept-1")
    assert (game.table.phase, game.table.turn.seat, game.totals) == ("turns", 0, [9000, 1100])


def test_a_theft_can_start_the_last_turns():
    game = Script("", "", "beam", totals=[0, 0, 9000]).turn(0, THOUSAND)
    game.do(2, "play-beam-0-1").do(0, "accept-2").turn(1, BUST).turn(0, BUST)
    assert game.table.winners == (2,)


def test_a_player_whose_last_card_stops_a_beam_is_not_waited_for():
    game = Script("shield", "beam", totals=[9000, 0]).turn(0, THOUSAND).turn(1, HUNDRED)
    assert game.do(1, "play-beam-0-1").do(0, "play-shield-1").table.winners == (0,)


def last_turns(game):
    """Bust through the last turns. Gives who had one."""
    order = []
    while game.table.phase == "last_turns":
        order.append(game.table.turn.seat)
        game.turn(order[-1], BUST)
    return order


@pytest.mark.parametrize("seats", range(2, 7))
@pytest.mark.parametrize("answered", ["at once", "after the thief's turn", "in the closing round"])
def test_a_theft_that_deposes_the_leader_starts_the_last_turns_afresh(seats, answered):
    game = Script("", "beam", *[""] * (seats - 2), totals=[9000, 9200, *[0] * (seats - 2)])
    game.turn(0, THOUSAND).do(1, "play-beam-0-1")
    if answered == "after the thief's turn":
        game.turn(1, BUST)
    elif answered == "in the closing round":
        last_turns(game)
    game.do(0, "accept-1")
    assert game.totals[:2] == [9000, 10_200]
    assert sorted(last_turns(game)) == [0, *range(2, seats)]
    assert game.table.winners == (1,)


def test_a_turn_under_way_at_such_a_theft_is_its_players_last():
    game = Script("", "beam", "", totals=[9000, 9200, 0]).turn(0, THOUSAND)
    game.do(1, "play-beam-0-1").do(1, "roll", HUNDRED).do(0, "accept-1").do(1, "cash")
    assert (game.totals[1], last_turns(game)) == (10_300, [2, 0])


def test_reaching_the_goal_after_the_leader_was_robbed_gives_the_others_a_last_turn():
    game = Script("", "beam", "", totals=[9000, 0, 9000]).turn(0, THOUSAND)
    game.do(1, "play-beam-0-1").do(0, "accept-1").turn(1, BUST).turn(2, THOUSAND)
    assert last_turns(game) == [0, 1]


def test_robbing_anyone_but_the_leader_restarts_nothing():
    game = Script("", "", "beam", totals=[9000, 9000, 9500]).turn(0, THOUSAND).turn(1, THOUSAND)
    assert last_turns(game.do(2, "play-beam-1-1").do(1, "accept-2")) == [2]


def test_resigning_passes_the_turn_and_the_last_one_left_wins():
    game = Script("warp", "", "").do(0, "resign")
    assert (game.table.turn.seat, game.table.discards) == (1, (Card.WARP,))
    assert game.do(2, "resign").table.winners == (1,)
