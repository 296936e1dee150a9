"""The Jetforce server, put together."""

import os
import socket
from typing import Any

from jetforce.server import GeminiServer
from twisted.internet.endpoints import AdoptedStreamServerEndpoint
from twisted.internet.task import LoopingCall
from twisted.protocols.haproxy import proxyEndpoint
from twisted.protocols.tls import TLSMemoryBIOFactory, TLSMemoryBIOProtocol

from capsule.pages.capsule import Clock
from capsule.server import log
from capsule.server.connections import Connections, claim_file_descriptors
from capsule.server.gateway import Gateway
from capsule.server.keys import KeyPair, expiry_warning
from capsule.server.protocol import CapsuleProtocol
from capsule.server.tls import ServerTLS

_DAY_SECONDS = 24 * 60 * 60


class CapsuleServer(GeminiServer):
    protocol_class = CapsuleProtocol
    noisy = False

    def __init__(
        self,
        gateway: Gateway,
        keys: KeyPair,
        proxy_protocol: bool = False,
        log_addresses: bool = False,
    ) -> None:
        app: Any = gateway
        super().__init__(
            app,
            hostname=gateway.hostname,
            certfile=str(keys.certificate),
            keyfile=str(keys.key),
            proxy_protocol=proxy_protocol,
        )
        self.gateway = gateway
        self.log_addresses = log_addresses
        self.connections = Connections(claim_file_descriptors())
        self._expires = keys.expires()
        self._tls = TLSMemoryBIOFactory(ServerTLS(keys), False, self)  # type: ignore[arg-type]
        # Each reply is one write, so the default transport's buffering would only add work.
        self._tls.protocol = TLSMemoryBIOProtocol

    def serve(self, listeners: list[socket.socket], clock: Clock, greeting: str) -> None:
        """Run until interrupted or terminated."""
        for listener in listeners:
            endpoint: Any = AdoptedStreamServerEndpoint(
                self.reactor, os.dup(listener.fileno()), listener.family
            )
            (proxyEndpoint(endpoint) if self.proxy_protocol else endpoint).listen(self._tls)
        LoopingCall(self._warn_of_expiry, clock).start(_DAY_SECONDS)
        self.reactor.callWhenRunning(self.log_access, greeting)
        self.reactor.run()

    def _warn_of_expiry(self, clock: Clock) -> None:
        if warning := expiry_warning(self._expires, clock()):
            self.log_message(warning)

    def log_access(self, message: str) -> None:
        log.write(log.STDOUT, message)

    def log_message(self, message: str) -> None:
        log.write(log.STDERR, message)
