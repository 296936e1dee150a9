"""The Jetforce server, put together."""

import errno
import socket
import time
from pathlib import Path
from typing import Any

from jetforce import GeminiServer
from jetforce.app.base import ApplicationCallable
from OpenSSL import SSL
from twisted.internet.endpoints import AdoptedStreamServerEndpoint
from twisted.internet.error import CannotListenError
from twisted.protocols.haproxy import proxyEndpoint
from twisted.protocols.tls import TLSMemoryBIOFactory, TLSMemoryBIOProtocol

from capsule.app import log
from capsule.server.connections import Connections
from capsule.server.door import Door
from capsule.server.gemini import GeminiDoor, Handshakes
from capsule.server.listeners import BACKLOG, CannotListen
from capsule.server.turns import Turns


class CapsuleServer(GeminiServer):
    def __init__(self, app: ApplicationCallable, **settings: Any) -> None:
        super().__init__(app, use_tls=False, **settings)
        self.connections = Connections()
        self.turns = Turns(self.reactor)
        # Twisted's timers follow the wall clock, and would all stop when it steps back.
        self.reactor.seconds = time.monotonic

    def speak_gemini(self, listeners: list[socket.socket], context: SSL.Context) -> None:
        self.protocol_class = GeminiDoor
        factory = TLSMemoryBIOFactory(Handshakes(context), False, self)
        factory.protocol = TLSMemoryBIOProtocol  # `Reply` gathers small writes already
        for listener in listeners:
            endpoint = AdoptedStreamServerEndpoint(self.reactor, listener.detach(), listener.family)
            (proxyEndpoint(endpoint) if self.proxy_protocol else endpoint).listen(factory)

    def stand_behind(self, door: type[Door], path: Path, base_path: str) -> None:
        """Whoever can open the socket can claim any identity, so only its owner and group may."""
        self.protocol_class, self.base_path = door, base_path
        self.warn_once = log.warning_once()
        try:
            with socket.socket(socket.AF_UNIX) as probe:
                if probe.connect_ex(str(path)) == errno.ECONNREFUSED:  # left by a crash
                    path.unlink()
            self.reactor.listenUNIX(str(path), self, backlog=BACKLOG, mode=0o660)
        except (CannotListenError, OSError) as error:
            cause = getattr(error, "socketError", error)
            reason = getattr(cause, "strerror", None) or cause
            raise CannotListen(f"Cannot listen on {path}: {reason}.") from None

    def run(self, where: str = "") -> None:
        """Serve until interrupted or terminated."""
        self.reactor.callWhenRunning(log.say, f"Farkle is ready {where} (Ctrl-C stops it)")
        self.reactor.run()
