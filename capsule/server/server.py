"""The Jetforce server, put together."""

import socket
import time
from typing import Any

from jetforce import GeminiServer
from jetforce.app.base import ApplicationCallable
from OpenSSL import SSL
from twisted.internet.endpoints import AdoptedStreamServerEndpoint
from twisted.protocols.haproxy import proxyEndpoint
from twisted.protocols.tls import TLSMemoryBIOFactory, TLSMemoryBIOProtocol

from capsule.server.connections import Connections
from capsule.server.gemini import GeminiDoor, Handshakes


class CapsuleServer(GeminiServer):
    def __init__(self, app: ApplicationCallable, **settings: Any) -> None:
        super().__init__(app, use_tls=False, **settings)
        self.connections = Connections()
        # Twisted's timers follow the wall clock, and would all stop when it steps back.
        self.reactor.seconds = time.monotonic

    def speak_gemini(self, listeners: list[socket.socket], context: SSL.Context) -> None:
        self.protocol_class = GeminiDoor
        factory = TLSMemoryBIOFactory(Handshakes(context), False, self)
        factory.protocol = TLSMemoryBIOProtocol  # `Reply` gathers small writes already
        for listener in listeners:
            endpoint = AdoptedStreamServerEndpoint(self.reactor, listener.detach(), listener.family)
            (proxyEndpoint(endpoint) if self.proxy_protocol else endpoint).listen(factory)

    def run(self) -> None:
        """Until interrupted or terminated."""
        self.reactor.run()
