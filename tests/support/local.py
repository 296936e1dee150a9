"""A capsule called directly, on a real SQLite file, so that freezegun can set its clock."""

import secrets
import shutil
import tempfile
from datetime import UTC, date, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from twisted.internet.defer import Deferred

from capsule.app import create_app
from capsule.rules.game import Game
from capsule.rules.moves import BANK, Move
from capsule.store.database import Database
from tests.support.browser import Browser

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
FAR_OFF = datetime(9999, 12, 31, tzinfo=UTC)


class Certificate(NamedTuple):
    fingerprint: str
    starts: datetime = LONG_AGO
    ends: datetime = FAR_OFF
    name: str = ""

    @property
    def environ(self):
        """As stock Jetforce spells it."""
        return {
            "TLS_CLIENT_HASH": f"SHA256:{self.fingerprint.upper()}",
            "TLS_CLIENT_NOT_BEFORE": f"{self.starts:%Y-%m-%dT%H:%M:%SZ}",
            "TLS_CLIENT_NOT_AFTER": f"{self.ends:%Y-%m-%dT%H:%M:%SZ}",
            "REMOTE_USER": self.name,
        }


@cache
def _blank():
    folder = tempfile.TemporaryDirectory()
    with Database(Path(folder.name) / "farkle.db") as db:
        db.execute("UPDATE capsule SET master_secret = ?", [bytes([1]) * 32])
    return folder


def seeded(path):
    """Create a database whose dice are the same on every run."""
    path.parent.mkdir(exist_ok=True)
    shutil.copy(Path(_blank().name) / "farkle.db", path)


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

    def __init__(self, path, **settings):
        if not path.exists():
            seeded(path)
        self.path = path
        self.app = create_app(path.parent, **{"signup_limit": 0, "rate_limit": 0, **settings})
        self.capsule = self.app.capsule
        self.store = self.capsule.store
        self.base = self.capsule.settings.base_path
        self.get(f"{self.base}/nowhere")  # With no timer, it takes a request to begin keeping time.

    def reader(self, request, identity=None, address="127.0.0.1"):
        """Each call of the result gives what has come since, up to the reply's next wait."""
        environ = {
            "GEMINI_URL": request.removesuffix(b"\r\n").decode(errors="surrogateescape"),
            "HOSTNAME": "localhost",
            "SERVER_PORT": 1965,
            "REMOTE_ADDR": address,
        } | (identity.environ if identity else {})
        pieces = []
        body = self.app(environ, lambda status, meta: pieces.append(f"{status} {meta}\r\n"))

        def read():
            for piece in body:
                if isinstance(piece, Deferred):
                    piece.addErrback(lambda _: None).cancel()
                    break
                pieces.append(piece)
            come = b"".join(each.encode() if isinstance(each, str) else each for each in pieces)
            pieces.clear()
            return come

        return read

    def send(self, request, identity=None, address="127.0.0.1"):
        return self.reader(request, identity, address)()

    def get(self, path, typed=None):
        return Browser(self).get(path, typed)

    def newcomer(self, address="127.0.0.1", **details):
        return Browser(self, Certificate(secrets.token_hex(32), **details), address)

    def player(self, name):
        return self.newcomer().sign_up(name)

    def script(self, player, day, rolls, moves, marks=None):
        """Store a game of chosen dice, for results that real dice would rarely give."""
        roller = scripted(*rolls)
        game = opening = Game.opening(roller)
        for move in moves:
            game = game.after(Move.parse(move), roller)
        daily = self.store.games.offered(player.id, date.fromisoformat(day))
        self.store.games.record(daily._replace(game=opening), game, marks)
        if daily.day <= self.store.days.calendar().final_through:
            self.store.attendances.forget()
            self.store.house.summarise()

    def score(self, player, day, hundreds):
        """Store a finished game worth 0 to 10 hundreds."""
        if hundreds:
            self.script(player, day, ["122334"] * hundreds, [str(BANK)] * hundreds)
        else:
            self.script(player, day, ["122334"], ["1"])
