"""Servers under measurement, on loopback, and the clients that visit them."""

import os
import random
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import date
from itertools import count
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import rsa

from capsule.cli.simulation import play_out
from capsule.rules.coach.goals import Marks
from capsule.rules.days import DAY, days_from
from capsule.rules.game import Game
from capsule.rules.moves import BANK, Move
from capsule.store.store import Store
from tests.support.browser import Browser, bold
from tests.support.identities import Identity
from tests.support.live import Live, free_port, read_all, wait_for

# Late in a month, so that the tournament page is nearly at its longest.
TODAY = date(2025, 12, 28)
RELEASE = "888097622e544d97fa0df3ab3e7a67df1d638507"
# The house is added afterwards, since judging every game against it would take three times as long.
_SIMULATION = """
import datetime, pathlib, sys
from capsule.cli.simulation import simulate
from capsule.store.store import Store
store = Store(pathlib.Path(sys.argv[1]))
store.db.table("capsule").update(1, {"upgraded": "9999-12-31"})
simulate(store, datetime.date.fromisoformat(sys.argv[2]), 365, int(sys.argv[3]), turnout=1)
store.closing.note_upgrade(datetime.date.min)
store.close()
"""


def release(cache):
    """The last release's code, from this repository's history."""
    folder = cache / RELEASE
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", f"--prefix={RELEASE}/", RELEASE])
        subprocess.run(["tar", "x"], input=archive, cwd=cache, check=True)
    return folder


def dataset(cache, players):
    """A simulated year, written by the release so that it can be served the same games."""
    path = release(cache) / f"365-days-of-{players}.db"
    if not path.exists():
        print(f"Simulating a year of {players} players a day...", file=sys.stderr)
        draft = path.with_suffix(".draft")
        for leftover in path.parent.glob(f"{draft.name}*"):
            leftover.unlink()
        command = [sys.executable, "-c", _SIMULATION, draft, str(TODAY), str(players)]
        subprocess.run(command, cwd=release(cache), check=True)
        draft.rename(path)
    return path


class Measured:
    nagle = False

    def threads(self):
        return list(Path(f"/proc/{self.process.pid}/task").iterdir())

    def cpu_seconds(self):
        return (
            sum(int((each / "schedstat").read_text().split()[0]) for each in self.threads()) / 1e9
        )

    def megabytes(self, field):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) / 1024

    def send(self, request, identity, address="127.0.0.1"):
        with socket.create_connection(("127.0.0.1", self.port), 30, (address, 0)) as tcp:
            tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, not self.nagle)
            with identity.context.wrap_socket(tcp, server_hostname="localhost") as tls:
                tls.sendall(request)
                return read_all(tls)


class Identities:
    """RSA-2048 certificates, as Lagrange makes. One key serves them all, to save time."""

    def __init__(self, folder):
        self._folder = folder
        self._key = rsa.generate_private_key(65537, 2048)

    def new(self):
        identity = Identity(self._folder, starts=-20 * 365, key=self._key)
        # Or the system's OpenSSL configuration may pick the much slower P-384.
        identity.context.set_ecdh_curve("X25519")
        return identity


def decade(cache):
    """The year of 50 a day, repeated back over ten years. The copies have no rolls."""
    path = release(cache) / "ten-years-of-50.db"
    if not path.exists():
        draft = shutil.copyfile(dataset(cache, 50), path.with_suffix(".draft"))
        with closing(sqlite3.connect(draft)) as db, db:  # a Store would migrate it
            db.execute(
                """INSERT INTO daily_games (player_id, day, score, round, finished, luck, decisions)
                SELECT player_id, date(day, (-365 * value) || ' days'), score, round, finished,
                    luck, decisions FROM daily_games, json_each('[1, 2, 3, 4, 5, 6, 7, 8, 9]')"""
            )
            db.execute("UPDATE accounts SET joined = (SELECT min(day) FROM daily_games)")
        draft.rename(path)
    return path


def provide(folder, database):
    (folder / "data").mkdir(parents=True)
    shutil.copyfile(database, folder / "data/farkle.db")
    os.sync()


class Played(Measured):
    def __init__(self, identities):
        self._identities = identities
        self._names = (f"Bench {number}" for number in count())

    def recruit(self):
        return Browser(self, self._identities.new()).sign_up(next(self._names))

    def moves(self, games):
        """Signs players up now; each `next` then makes one ranked move and checks its reply."""
        players = [self.recruit() for _ in range(games)]
        return _moves([(player, player.board()) for player in players])


class Fronted(Played):
    """Ours behind another server, measured together."""

    def __init__(self, front, identities):
        super().__init__(identities)
        self.origin, self.base, self.port = front.origin, front.base, front.port
        self.process, self._front, self.stop = front.behind.process, front, front.behind.stop

    def threads(self):
        return [*super().threads(), *Path(f"/proc/{self._front.process.pid}/task").iterdir()]


class Farkle(Played, Live):
    def __init__(self, folder, database, identities, code=None):
        provide(folder, database)
        Played.__init__(self, identities)
        env = code and {"PYTHONPATH": str(code)}
        Live.__init__(self, folder, "--rate-limit", "1000000", today=TODAY, env=env)

    def befriend(self, player):
        with closing(Store(self.data / "farkle.db")) as store, store.writing():
            first, chance = store.days.opened(TODAY), random.Random(0)
            league = store.leagues.numbered(store.leagues.start(player.id, "Bench", first))
            for player_id in range(1, 20):
                store.leagues.join(league, player_id, first)
            for day in days_from(max(first, TODAY - 30 * DAY), TODAY - DAY):
                daily = store.games.offered(player.id, day)
                game = play_out(daily.game, daily.roller, 0.2, chance)
                store.games.record(daily, game, Marks(11_000, 10_000, 9_000))
            store.attendances.forget()

    def veteran(self):
        """A browser for a simulated player, who has played since the first day."""
        player = self.recruit()
        with closing(Store(self.data / "farkle.db")) as store, store.writing():
            query = "UPDATE certificates SET player_id = 7 WHERE player_id = ?"
            store.db.execute(query, [player.id])
            for table in ("rolls", "daily_games"):
                store.db[table].delete_where("player_id = 7 AND day = ?", [str(TODAY)])
        return player

    def marathon(self):
        """The review of a game of 60 rolls, with rivals far ahead and moving each round."""
        player = self.recruit()
        with closing(Store(self.data / "farkle.db")) as store:
            daily = store.games.offered(player.id, TODAY)

            def roller(round, number, dice):
                return "112355"[:dice]

            daily = daily._replace(game=Game.opening(roller))
            while not daily.game.over:
                roll = daily.game.roll
                game = daily.game.after(Move("1") if roll.number < 6 else BANK, roller)
                daily = store.games.record(daily, game, Marks(19_000 + 50 * roll.round, 18_000))
        return f"/games/{TODAY}/{player.id}"


def _checked(page):
    assert page.moves or "/play/leaderboard/" in page.meta, page
    return page


def _moves(boards):
    for player, page in boards:
        while page.moves:
            page = _checked(player.get(bold(page)))
            yield


class Rival(Measured):
    base = ""

    def __init__(self, folder, command):
        self.port = free_port()
        self.origin = f"gemini://localhost:{self.port}"
        with (folder / f"rival-{self.port}.log").open("w") as log:
            self.process = subprocess.Popen(
                command(self.port), stdout=log, stderr=log, env=os.environ | {"TMPDIR": str(folder)}
            )
        wait_for(self._listening)
        time.sleep(0.2)

    def _listening(self):
        assert self.process.poll() is None, "a rival server failed to start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self.process.kill()
        self.process.wait()


def rival_commands(folder, data):
    script = [sys.executable, Path(__file__).with_name("rivals.py")]
    keys = [data / "server.crt", data / "server.key"]

    def molly_brown(port):
        (folder / "site").mkdir(mode=0o755)
        (folder / "site/index.gmi").write_text("# Hello\n")
        (folder / "molly.conf").write_text(
            f'Port = {port}\nHostname = "localhost"\nDocBase = "{folder}/site"\n'
            f'CertPath = "{keys[0]}"\nKeyPath = "{keys[1]}"\n'
            f'AccessLog = "{folder}/access.log"\nErrorLog = "{folder}/error.log"\n'
        )
        return ["molly-brown", "-c", folder / "molly.conf"]

    return {
        "Jetforce hello, our key": lambda port: [*script, "jetforce", str(port), *keys],
        "Jetforce hello, its RSA key": lambda port: [*script, "jetforce", str(port)],
        "Bare TLS accept loop": lambda port: [*script, "floor", str(port), *keys],
    } | ({"molly-brown, static page": molly_brown} if shutil.which("molly-brown") else {})
