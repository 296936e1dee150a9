"""A real `farkle serve` process on loopback."""

import atexit
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from copy import copy
from datetime import UTC, datetime
from pathlib import Path

from capsule.store.store import Store
from tests.support.browser import Browser
from tests.support.identities import Identity, client_context

CLOCKED = Path(__file__).with_name("clocked.py")
_ANONYMOUS = client_context()
# Seconds after which a test gives up. It is there to end a hang, and no busy machine comes near it.
HUNG = 900


def wait_for(condition):
    deadline = time.monotonic() + HUNG
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def wait_until_started(process, ready):
    """No fixture knows of the process yet, so it is ended here if it never gets ready."""
    try:
        wait_for(ready)
    except BaseException:
        end(process, signal.SIGKILL)
        raise


def end(process, how=signal.SIGTERM):
    process.send_signal(how)
    try:
        return process.wait(HUNG)
    finally:
        process.kill()


def free_port():
    """A port that stays free, however many other tests are opening sockets meanwhile.

    While it is bound here, the kernel picks it for nobody else. A server can still ask for it
    by number, because both sockets set SO_REUSEADDR and this one never listens.
    """
    holder = socket.socket()
    atexit.register(holder.close)
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("", 0))
    return holder.getsockname()[1]


def clean_environment():
    return {name: value for name, value in os.environ.items() if not name.startswith("FARKLE_")}


def read_all(connection):
    return b"".join(iter(lambda: connection.recv(65536), b""))


class Reachable:
    """A server on loopback with a `folder`, a `port`, an `origin` and a `base` path."""

    def dial(self, address="127.0.0.1"):
        host = "::1" if address == "::1" else "127.0.0.1"
        return socket.create_connection((host, self.port), HUNG, (address, 0))

    def connect(self, identity=None, address="127.0.0.1"):
        context = identity.context if identity else _ANONYMOUS
        # Ragged ends are errors, so every reply also proves that close_notify was sent.
        return context.wrap_socket(
            self.dial(address), server_hostname="localhost", suppress_ragged_eofs=False
        )

    def send(self, request, identity=None, address="127.0.0.1"):
        with self.connect(identity, address) as connection:
            connection.sendall(request)
            return read_all(connection)

    def get(self, path, typed=None):
        return Browser(self).get(path, typed)

    def newcomer(self, address="127.0.0.1", **certificate):
        return Browser(self, Identity(self.folder, **certificate), address)

    def player(self, name):
        return self.newcomer().sign_up(name)


class Live(Reachable):
    """Its clock starts at noon, so that no test meets midnight by chance.

    In tests its timers move only by `wait`, so that a slow machine misses no deadline.
    """

    def __init__(self, folder, *flags, command=None, env=None, today=None, **popen):
        self.folder = folder
        self.data = folder / "data"
        self._offset = folder / "clock"
        self._offset.touch()
        now = datetime.now(UTC)
        self.today = today or now.date()
        noon = datetime(*self.today.timetuple()[:3], 12, tzinfo=UTC)
        self._ahead = (noon - now).total_seconds()
        self._stepped = self._waited = 0
        self._set_clocks()
        self._command = command or [
            *(sys.executable, CLOCKED, self._offset, "serve", "--data-dir", self.data),
            *("--host", "127.0.0.1", "--rate-limit", "0", "--signup-limit", "0", *flags),
        ]
        self._popen = {"env": clean_environment() | (env or {}), **popen}
        self.port = free_port()
        self.start()

    def start(self):
        log = self.folder / "log"
        port = [] if "--port" in self._command else ["--port", str(self.port)]
        with log.open("w") as out, (self.folder / "errors").open("a") as errors:
            self.process = subprocess.Popen(
                [*self._command, *port], stdout=out, stderr=errors, **self._popen
            )

        def ready():
            assert self.process.poll() is None, self.errors
            return self._greeted(log.read_text())

        wait_until_started(self.process, ready)
        if not port:
            self.port = int(self._command[self._command.index("--port") + 1]) or self.port

    def _greeted(self, log):
        if found := re.search(r"(gemini://[^/]+?(?::(\d+))?)(/\S*?)?/ ", log):
            self.origin, self.base, self.port = found[1], found[3] or "", int(found[2] or 1965)
        return found

    def stop(self, how=signal.SIGTERM):
        return end(self.process, how)

    def wait(self, seconds):
        """Let time pass for the server's timers, and wake it to notice, with no request."""
        self._waited += seconds
        self.step(seconds)
        self._wake()

    def _wake(self):
        self.connect().close()

    def step(self, seconds):
        """Set the machine's clock, or let it pass while the machine is asleep or switched off."""
        self._stepped += seconds
        self._ahead += seconds
        self._set_clocks()

    def skip(self, seconds):
        """Move only the clock that the game is handed, as if the server had run so long."""
        assert self.process.poll() is None
        self._wake()  # so that its timer has had its first turn
        mark = (self.data / "pulse").stat().st_mtime + seconds
        with closing(Store(self.data / "farkle.db")) as store:
            store.closing.close_days(datetime.fromtimestamp(mark, UTC))
        os.utime(self.data / "pulse", (mark, mark))
        self._ahead += seconds
        self._set_clocks()

    def _set_clocks(self):
        with self._offset.open("r+") as file:
            file.write(f"{round(self._ahead):20}{round(self._stepped):20}{self._waited:20}")

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def errors(self):
        return (self.folder / "errors").read_text()


class Behind(Live):
    """`farkle serve` on a Unix socket."""

    def __init__(self, folder, door, base, *flags, **options):
        # Not under `folder`: a socket's path must be short.
        self._sockets = tempfile.TemporaryDirectory()
        self.socket = Path(self._sockets.name) / "socket"
        super().__init__(folder, door, self.socket, "--base-path", base, *flags, **options)

    def _greeted(self, log):
        return "is ready" in log

    def _wake(self):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self.socket))


class Front(Reachable):
    """Someone else's server, with the game inside or behind it."""

    def __init__(self, folder, port, command):
        self.folder, self.port = folder, port
        self.origin, self.base = f"gemini://localhost:{port}", ""
        with (folder / f"front-{port}.log").open("w") as log:
            environment = clean_environment() | {"TMPDIR": str(folder)}
            self.process = subprocess.Popen(
                command, stdout=log, stderr=log, cwd=folder, env=environment
            )

    def at(self, hostname, base=""):
        view = copy(self)
        view.origin, view.base = f"gemini://{hostname}:{self.port}", base
        return view

    def _listening(self):
        assert self.process.poll() is None, (self.folder / f"front-{self.port}.log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __enter__(self):
        wait_until_started(self.process, self._listening)
        return self

    def __exit__(self, *_):
        end(self.process)
