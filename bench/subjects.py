"""Servers under measurement, on loopback, and the clients that visit them."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing
from datetime import date
from itertools import count
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import rsa

from capsule.rules.coach.goals import Marks
from capsule.rules.game import Game
from capsule.rules.moves import BANK, Move
from capsule.store.people.devices import Device
from capsule.store.store import Store
from tests.support.browser import Browser, bold
from tests.support.identities import Identity
from tests.support.live import Live, free_port, read_all, wait_for

# Late in a month, so that the tournament page is nearly at its longest.
TODAY = date(2035, 12, 28)
VETERAN = 7  # a simulated player, who has played since the first day
RELEASE = "f85d1b01cf083732c0cf3ca5d75a88666760e877"
_SIMULATION = """
import datetime, pathlib, sys
from capsule.cli.simulation import simulate
from capsule.store.store import Store
path, today, days, players = sys.argv[1:]
store = Store(pathlib.Path(path))
store.db.make_checkpoints()
simulate(store, datetime.date.fromisoformat(today), int(days), int(players), turnout=1)
store.close()
"""


def release(cache):
    """The last release's code, from this repository's history."""
    folder = cache / RELEASE
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", f"--prefix={RELEASE}/", RELEASE])
        subprocess.run(["tar", "x"], input=archive, cwd=cache, check=True)
    return folder


def dataset(cache, players, years=1, code=None):
    """Every game of so many years up to `TODAY`, as this code or the release's would store it."""
    path = (code or cache) / f"{years}-years-of-{players}-to-{TODAY}.db"
    if not path.exists():
        print(f"Simulating {path.name}...", file=sys.stderr)
        draft = path.with_suffix(".draft")
        for leftover in path.parent.glob(f"{draft.name}*"):
            leftover.unlink()
        arguments = map(str, (draft, TODAY, 365 * years, players))
        subprocess.run([sys.executable, "-c", _SIMULATION, *arguments], cwd=code, check=True)
        draft.rename(path)
    return path


class Measured:
    nagle = False

    def threads(self):
        return list(Path(f"/proc/{self.process.pid}/task").iterdir())

    def pin(self, core):
        self.core = core
        for thread in self.threads():
            os.sched_setaffinity(int(thread.name), {core})

    def cpu_seconds(self):
        return (
            sum(int((each / "schedstat").read_text().split()[0]) for each in self.threads()) / 1e9
        )

    def settle(self):
        """Wait until the work that follows a start is done."""
        before = 0
        while (spent := self.cpu_seconds()) - before > 0.01:
            before = spent
            time.sleep(0.1)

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
        identity = Identity(self._folder, starts=-20 * 365, ends=20 * 365, key=self._key)
        # Or the system's OpenSSL configuration may pick the much slower P-384.
        identity.context.set_ecdh_curve("X25519")
        return identity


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
    def __init__(self, folder, database, identities, code=None, flags=()):
        provide(folder, database)
        Played.__init__(self, identities)
        env = code and {"PYTHONPATH": str(code)}
        Live.__init__(self, folder, "--rate-limit", "1000000", *flags, today=TODAY, env=env)

    def drain(self, path, identity, address):
        """Gives only the status, since holding a hundred downloads would stall the client."""
        with self.connect(identity, address) as connection:
            connection.sendall(f"{self.origin}{path}\r\n".encode())
            status = int(connection.recv(2))
            while connection.recv(65536):
                pass
        return status

    def veteran(self):
        """A browser for `VETERAN`, who has yet to play today, with a league and an old table."""
        player, rival = self.recruit(), self.recruit()
        with closing(Store(self.data / "farkle.db")) as store, store.writing():
            query = "UPDATE certificates SET player_id = ? WHERE player_id = ?"
            store.db.execute(query, [VETERAN, player.id])
            player.other_certificate = "ab" * 32
            store.devices.add(VETERAN, Device(player.other_certificate, "2020-01-01", "2050-01-01"))
            for table in ("rolls", "daily_games"):
                store.db[table].delete_where("player_id = ? AND day = ?", [VETERAN, str(TODAY)])
            first = store.days.opened(TODAY)
            league = store.leagues.numbered(store.leagues.start(VETERAN, "Bench", first))
            player.league_key = league.key
            for player_id in range(VETERAN + 1, VETERAN + 20):
                store.leagues.join(league, player_id, first)
        player.follow("/play/xarkle/new/2", "Listed, 1 day")
        rival.follow("/play/xarkle/1", "Join")
        rival.follow("/play/xarkle/1/resign", "Yes", "yes")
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
