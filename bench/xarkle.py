"""Seeded two-player Xarkle games: how strong the computer is, and what each card is worth."""

import argparse
import random
from statistics import mean

from capsule.rules.xarkle.actions import CASH, best_keeps, cash_value, legal
from capsule.rules.xarkle.cards import COUNTS
from capsule.rules.xarkle.computer import the_computer
from capsule.rules.xarkle.play import after
from capsule.rules.xarkle.table import Chance
from capsule.rules.xarkle.turns import deal


def seeded_chance(seed):
    source = random.Random(seed)
    return Chance(
        lambda _, count: "".join(source.choices("123456", k=count)),
        lambda _, size: source.sample(range(size), size),
    )


def plain_player(view, seat):
    """Plays any card at once, keeps all that scores, and cashes out at 300."""
    actions = legal(view, seat)
    if plays := [action for action in actions if action.verb == "play"]:
        return plays[0]
    if CASH in actions:
        most = max(best_keeps(view.turn), key=lambda keep: len(keep.dice))
        return CASH if cash_value(view.turn) >= 300 else most
    return actions[0] if actions else None


def never_playing(computer, cards):
    """The computer, blind to these cards in its hand and throwing them away first."""

    def choose(view, seat):
        for action in legal(view, seat):
            if action.verb == "discard" and action.card in cards:
                return action
        hand = tuple(card for card in view.seats[seat].hand if card not in cards)
        return computer.choose(view.with_seat(seat, view.seats[seat]._replace(hand=hand)), seat)

    return choose


def play(players, seed):
    """The finished table, and who started."""
    chance = seeded_chance(seed)
    table = deal([True] * len(players), chance)
    starter = table.turn.seat
    while table.phase != "over":
        for seat in sorted(table.present, key=table.rolling):
            if action := players[seat](table.seen_by(seat), seat):
                table = after(table, seat, action, chance)
                break
    return table, starter


def share(table, seat):
    return (seat in table.winners) / len(table.winners)


def percent(shares):
    rate = mean(shares)
    return f"{rate:.1%} ± {1.96 * (rate * (1 - rate) / len(shares)) ** 0.5:.1%}"


def match(title, players, games):
    results = [play(players, seed) for seed in range(games)]
    print(
        f"{title:28} wins {percent([share(table, 0) for table, _ in results])}; "
        f"starter wins {percent([share(table, starter) for table, starter in results])}; "
        f"{mean(table.turns - 1 for table, _ in results) / 2:.1f} turns and "
        f"{mean(table.seats[0].acts for table, _ in results):.0f} taps each",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    games = parser.parse_args().games
    computer = the_computer()
    match("Against the plain player", [computer.choose, plain_player], games)
    match("Against itself", [computer.choose] * 2, games)
    match("Against itself with no cards", [computer.choose, never_playing(computer, COUNTS)], games)
    for card in COUNTS:
        match(f"  ... with no {card}", [computer.choose, never_playing(computer, [card])], games)
