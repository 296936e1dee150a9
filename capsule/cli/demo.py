"""`farkle demo`."""

import os
import tempfile
from contextlib import closing
from pathlib import Path

import click

from capsule.app.url import DEFAULT_PORT
from capsule.cli import options
from capsule.cli.serve import serve_gemini
from capsule.cli.simulation import simulate, socialise
from capsule.clock import Clock
from capsule.settings import Settings
from capsule.store.faults import UnusableData
from capsule.store.files.folder import DataFolder
from capsule.store.store import Store
from capsule.store.upkeep.certificate import KeyPair

_DEMO_DAYS = 62
_DEMO_PLAYERS = 24


@click.command()
@options.host
@options.port(DEFAULT_PORT + 1)
@options.hostname
@click.pass_obj
def demo(clock: Clock, host: str, port: int, hostname: str) -> None:
    """Serve a throwaway capsule full of simulated players."""
    with tempfile.TemporaryDirectory(prefix="farkle-demo-") as scratch:
        folder = DataFolder(Path(scratch))
        with closing(Store(folder.database)) as store:
            simulate(store, clock().date(), _DEMO_DAYS, _DEMO_PLAYERS)
            socialise(store, clock().date(), int(clock().timestamp()))
        keys = KeyPair.of(_demo_key_folder() or folder)
        keys.provide(hostname, clock())
        serve_gemini(folder, Settings(hostname, demo=True), clock, keys, host, port)


def _demo_key_folder() -> DataFolder | None:
    """Only the key outlives a demo, or a browser would block the next one as an impostor."""
    try:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        folder = DataFolder(cache / "farkle-demo")
        folder.create()
    except (UnusableData, RuntimeError):
        return None
    return folder
