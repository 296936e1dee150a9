"""`farkle serve` and `farkle demo`."""

import os
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from capsule.cli import options
from capsule.cli.options import checked, option
from capsule.cli.simulation import simulate
from capsule.pages.capsule import Capsule, Clock, Settings
from capsule.server.gateway import Gateway
from capsule.server.keys import KeyPair
from capsule.server.listeners import listen
from capsule.server.server import CapsuleServer
from capsule.server.site import Site
from capsule.server.url import DEFAULT_PORT, origin
from capsule.store.database import UnusableData
from capsule.store.folder import DataFolder
from capsule.store.store import Store

# Every player waits while one request waits for a lock.
_LOCK_PATIENCE = 0.25
_DEMO_DAYS = 62
_DEMO_PLAYERS = 24


@dataclass(frozen=True)
class Serving:
    folder: DataFolder
    host: str
    port: int
    hostname: str
    timezone: str = "UTC"
    rate_limit: int = 300
    signup_limit: int = Settings.signup_limit
    base_path: str = ""
    site: Path | None = None
    proxy_protocol: bool = False
    public_port: int | None = None
    log_addresses: bool = False
    no_xarkle: bool = False
    demo: bool = False

    def run(self, keys: KeyPair, clock: Clock) -> None:
        keys.check()
        listeners = listen(self.host, self.port)
        port = self.public_port or listeners[0].getsockname()[1]
        settings = Settings(
            origin(self.hostname, port),
            self.base_path,
            self.timezone,
            self.signup_limit,
            xarkle=not self.no_xarkle,
            demo=self.demo,
        )
        database = self.folder.database
        if not database.exists() or not database.stat().st_size:
            click.echo(f"Starting a new capsule in {database}.")
        with closing(Store(database, _LOCK_PATIENCE)) as store:
            site = Site(self.site) if self.site else None
            capsule = Capsule(store, settings, clock)
            gateway = Gateway(capsule, self.hostname, port, self.rate_limit, site)
            server = CapsuleServer(gateway, keys, self.proxy_protocol, self.log_addresses)
            greeting = f"Farkle is ready at {settings.origin}{self.base_path}/ (Ctrl-C stops it)"
            server.serve(listeners, clock, greeting)


@click.command()
@options.host
@options.port(DEFAULT_PORT)
@options.hostname
@options.data_dir
@option(
    "--timezone",
    default=Serving.timezone,
    callback=checked(options.parse_timezone),
    help="Where midnight turns the day.",
)
@options.certfile
@options.keyfile
@option(
    "--rate-limit",
    default=Serving.rate_limit,
    type=click.IntRange(0),
    help="Requests a minute per address; 0 for no limit.",
)
@option(
    "--signup-limit",
    default=Serving.signup_limit,
    type=click.IntRange(0),
    help="New players a day per address; 0 for no limit.",
)
@option(
    "--base-path",
    default="",
    callback=checked(options.parse_base_path),
    help="Serve the game under a path such as /farkle.",
)
@option(
    "--site",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A static capsule to serve around the base path.",
)
@option("--proxy-protocol", is_flag=True, help="Expect a PROXY header on each connection.")
@option("--public-port", type=click.IntRange(1, 65535), help="The port in URLs, behind a proxy.")
@option("--log-addresses", is_flag=True, help="Put visitors' addresses in the log.")
@option("--no-xarkle", is_flag=True, help="Turn the table game off.")
@click.pass_obj
def serve(clock: Clock, /, certfile: Path | None, keyfile: Path | None, **chosen: Any) -> None:
    """Serve the capsule."""
    serving = Serving(**chosen)
    keys = options.key_pair(serving.folder, certfile, keyfile)
    if serving.site:
        if not serving.base_path:
            raise click.ClickException(
                "--site needs --base-path, or the game would cover the site."
            )
        for private in (serving.folder.path, keys.key):
            if private.resolve().is_relative_to(serving.site.resolve()):
                raise click.ClickException(f"--site would publish {private}. Move it elsewhere.")
    serving.folder.create()
    with serving.folder.in_use():
        if certfile is None:
            keys.provide(serving.hostname, clock())
        serving.run(keys, clock)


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
        keys = KeyPair.of(_demo_key_folder() or folder)
        keys.provide(hostname, clock())
        Serving(folder, host, port, hostname, demo=True).run(keys, clock)


def _demo_key_folder() -> DataFolder | None:
    """Only the key outlives a demo, or a browser would block the next one as an impostor."""
    try:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        folder = DataFolder(cache / "farkle-demo")
        folder.create()
    except (UnusableData, RuntimeError):
        return None
    return folder
