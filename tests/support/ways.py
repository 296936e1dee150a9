"""Ways of playing the daily game, for tests that need many games."""

from capsule.rules import dice
from capsule.rules.coach.average import coach_for
from capsule.rules.coach.review import review
from capsule.rules.game import Game
from capsule.rules.moves import BANK, Move
from capsule.rules.scoring import FARKLE
from capsule.rules.standings import house


def erring(roller, chance, share):
    """A game in which that `share` of the moves are picked from those not best on average."""
    game = Game.opening(roller)
    while not game.over:
        best, *others = coach_for(FARKLE).options(game.roll.dice, game.roll.stake)
        game = game.after((chance.choice(others) if chance.random() < share else best).move, roller)
    return game


def reviewed(chance, share):
    """The review of such a game, against a house of its own."""
    secret = chance.randbytes(32)
    return review(erring(dice.roller(secret, 1), chance, share), house.game(secret).score)


def playing(choose, chance):
    """The review of a game in which `choose` gives the move for each roll."""
    secret = chance.randbytes(32)
    game = Game.opening(roller := dice.roller(secret, 1))
    while not game.over:
        game = game.after(choose(game.roll), roller)
    return review(game, house.game(secret).score)


def carelessly(roll):
    """Keep all that scores, and bank from 300."""
    return BANK if roll.bankable >= 300 else Move(roll.choices[-1].keep.dice)
