"""`farkle serve`, and `check-settings`, which stops short of serving."""

import re
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import click
from twisted.internet.task import LoopingCall

from capsule.app import log, spelling
from capsule.app.application import Application
from capsule.app.site import Site
from capsule.app.url import DEFAULT_PORT, origin
from capsule.cli import options
from capsule.cli.backups import prune
from capsule.cli.keys import complaint
from capsule.cli.options import checked, option
from capsule.clock import Clock
from capsule.rules.days import DAY, EARLIEST
from capsule.server.door import Door
from capsule.server.gateways import FastCgiDoor, ScgiDoor
from capsule.server.listeners import listen, try_listening
from capsule.server.server import CapsuleServer
from capsule.server.tls import server_context
from capsule.settings import Settings
from capsule.store import key_memory
from capsule.store.faults import StorageFault
from capsule.store.files.folder import DataFolder
from capsule.store.files.listening import Listening
from capsule.store.upkeep.certificate import KeyPair, expiry_warning
from capsule.store.upkeep.opening import require_fit_to_serve
from capsule.store.upkeep.server_key import server_key

_SOCKET = options.HomePath(dir_okay=False, readable=False)


@click.command()
@options.host
@options.port(DEFAULT_PORT)
@options.hostname
@options.data_dir
@options.timezone
@options.certfile
@options.keyfile
@option(
    "--rate-limit",
    default=Settings.rate_limit,
    type=click.IntRange(0),
    help="Requests a minute per address; 0 for no limit.",
)
@option(
    "--signup-limit",
    default=Settings.signup_limit,
    type=click.IntRange(0),
    help="New players a day per address; 0 for no limit.",
)
@option(
    "--base-path",
    default="",
    callback=checked(spelling.base_path),
    help="Serve the game under a path such as /farkle.",
)
@option(
    "--site",
    type=options.HomePath(exists=True, file_okay=False),
    help="A static capsule to serve around the base path.",
)
@option("--proxy-protocol", is_flag=True, help="Expect a PROXY header on each connection.")
@option("--public-port", type=click.IntRange(1, 65535), help="The port in URLs, behind a proxy.")
@option("--log-addresses", is_flag=True, help="Put visitors' addresses in the log.")
@option("--no-xarkle", is_flag=True, help="Turn the table game off.")
@option("--no-remarks", is_flag=True, help="Turn players' remarks and links off.")
@option(
    "--title",
    default=Settings.title,
    callback=checked(lambda text: spelling.line(text) or Settings.title),
    help="The capsule's name.",
)
@option("--contact", default="", callback=checked(spelling.line), help="How players can reach you.")
@option("--scgi", metavar="SOCKET", type=_SOCKET, help="Serve SCGI on a Unix socket, not TLS.")
@option(
    "--fastcgi", metavar="SOCKET", type=_SOCKET, help="Serve FastCGI on a Unix socket, not TLS."
)
@click.pass_obj
def serve(
    clock: Clock,
    /,
    folder: DataFolder,
    host: str,
    port: int,
    certfile: Path | None,
    keyfile: Path | None,
    proxy_protocol: bool,
    scgi: Path | None,
    fastcgi: Path | None,
    **chosen: Any,
) -> None:
    """Serve the capsule."""
    settings = Settings(**chosen, key=keyfile or certfile)
    check_start(click.get_current_context().params)
    if socket := scgi or fastcgi:
        _serve_behind(folder, settings, clock, ScgiDoor if scgi else FastCgiDoor, socket)
        return
    keys = options.named_keys(certfile, keyfile) or KeyPair.of(folder)
    if certfile is None:
        folder.create()
        with folder.in_use():
            keys.provide(settings.hostname, max(clock(), EARLIEST))
    serve_gemini(folder, settings, clock, keys, host, port, proxy_protocol)


@click.command()
def check_settings() -> None:
    """Check your settings as `serve` and `prune` would, and change nothing."""
    prune.make_context("prune", ["/"])
    check_start(serve.make_context("serve", []).params)
    click.echo("The settings are sound.")


def check_start(given: dict[str, Any], is_behind: bool = False) -> None:
    """All that can stop a start with these options, and be found without changing anything."""
    folder, certfile, keyfile = given["folder"], given["certfile"], given["keyfile"]
    settings = Settings(site=given["site"], base_path=given["base_path"], key=keyfile or certfile)
    _check_doors(given["scgi"], given["fastcgi"])
    Site.around(settings, folder)
    require_fit_to_serve(folder)
    if is_behind or given["scgi"] or given["fastcgi"]:
        return
    try_listening(given["host"], 0)  # The real port may be a running server's.
    key = server_key(folder, options.named_keys(certfile, keyfile), is_behind=False)
    if problem := complaint(key):
        raise click.ClickException(problem)
    if key.state == "sound":
        server_context(key.files)


def _check_doors(scgi: Path | None, fastcgi: Path | None) -> None:
    if scgi and fastcgi:
        raise click.ClickException("Give --scgi or --fastcgi, not both.")
    if socket := scgi or fastcgi:
        if re.fullmatch(r"(.*:)?[0-9]+", str(socket)):
            raise click.ClickException(f"{socket} is not a socket's path. There is no TCP form.")
        if socket.exists() and not socket.is_socket():
            raise click.ClickException(f"{socket} exists and is not a socket.")


def _serve_behind(
    folder: DataFolder, settings: Settings, clock: Clock, door: type[Door], socket: Path
) -> None:
    with closing(Application(folder, settings, clock)) as app:
        server = CapsuleServer(app)
        server.stand_behind(door, socket, settings.base_path)
        with Listening(str(socket.absolute())).announce(folder):
            server.run(f"on {socket}, for {settings.base_path}/")


def serve_gemini(
    folder: DataFolder,
    settings: Settings,
    clock: Clock,
    keys: KeyPair,
    host: str,
    port: int,
    proxy_protocol: bool = False,
) -> None:
    context, listeners = server_context(keys), listen(host, port)
    address, bound_port, *_ = listeners[0].getsockname()
    port = settings.public_port or bound_port
    with closing(Application(folder, settings, clock)) as app:
        server = CapsuleServer(
            app, hostname=settings.hostname, port=port, proxy_protocol=proxy_protocol
        )
        server.speak_gemini(listeners, context)
        with suppress(StorageFault):  # A full disk must not stop the server from starting.
            key_memory.remember(app.capsule.store.db, keys.fingerprint())
        LoopingCall(_warn_of_expiry, keys.expires(), clock).start(DAY.total_seconds())
        own_keys = [str(each.absolute()) for each in (keys.certificate, keys.key) if settings.key]
        with Listening(address, bound_port, proxy_protocol, own_keys).announce(folder):
            server.run(f"at {origin(settings.hostname, port)}{settings.base_path}/")


def _warn_of_expiry(expires: datetime, clock: Clock) -> None:
    if warning := expiry_warning(expires, clock()):
        log.warn(warning)
