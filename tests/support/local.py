"""A capsule called directly, on a real SQLite file, so that freezegun can set its clock."""

import secrets
from datetime import UTC, date, datetime

from capsule.pages.capsule import Capsule, Settings
from capsule.pages.gemini import Certificate
from capsule.rules.game import Game
from capsule.rules.moves import BANK, Move
from capsule.server.gateway import Gateway
from capsule.store.database import open_database
from capsule.store.games import DailyGame
from capsule.store.store import Store
from tests.support.browser import Browser

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
FAR_OFF = datetime(9999, 12, 31, tzinfo=UTC)


def certificate(starts=LONG_AGO, ends=FAR_OFF):
    return Certificate(secrets.token_hex(32), lambda: (starts, ends))


def seeded(path, seed=1):
    """Create a database whose dice are the same on every run."""
    with open_database(path, patience=1) as db:
        db.execute("UPDATE capsule SET master_secret = ?", [bytes([seed]) * 32])


def scripted(*rolls):
    """A roller that throws these dice, and then farkles for ever."""
    queue = list(rolls)

    def roll(round, number, count):
        dice = queue.pop(0) if queue else "223346"[:count]
        assert len(dice) == count
        return dice

    return roll


class Local:
    origin = "gemini://localhost"

    def __init__(self, path, rate_limit=0, site=None, **settings):
        if not path.exists():
            seeded(path)
        self.path = path
        self.store = Store(path, patience=0.05)
        self.capsule = Capsule(self.store, Settings(**{"signup_limit": 0, **settings}))
        self.base = self.capsule.settings.base_path
        self.gateway = Gateway(self.capsule, "localhost", 1965, rate_limit, site)

    def send(self, request, identity=None, address="127.0.0.1"):
        _, (status, meta, body) = self.gateway.answer(request[:-1], identity, address)
        if not isinstance(body, str):
            body = b"".join(iter(lambda: next(body, b""), b"")).decode()
        return f"{status} {meta}\r\n{body}".encode()

    def get(self, path, typed=None):
        return Browser(self).get(path, typed)

    def newcomer(self, address="127.0.0.1", **dates):
        return Browser(self, certificate(**dates), address)

    def player(self, name):
        return self.newcomer().sign_up(name)

    def script(self, player, day, rolls, moves):
        """Store a game of chosen dice, for results that real dice would rarely give."""
        roller = scripted(*rolls)
        game = opening = Game.opening(roller)
        for move in moves:
            game = game.after(Move.parse(move), roller)
        self.store.games.record(DailyGame(player.id, date.fromisoformat(day), opening), game)

    def score(self, player, day, hundreds):
        """Store a finished game worth 0 to 10 hundreds."""
        if hundreds:
            self.script(player, day, ["122334"] * hundreds, [str(BANK)] * hundreds)
        else:
            self.script(player, day, ["122334"], ["1"])
