"""The Jetforce server, put together."""

import socket
from collections.abc import Callable
from typing import Any

from jetforce.server import GeminiServer
from twisted.internet.task import LoopingCall

from capsule.pages.capsule import Clock
from capsule.server import log
from capsule.server.connections import Connections, claim_file_descriptors
from capsule.server.gateway import Gateway
from capsule.server.keys import KeyPair, expiry_warning
from capsule.server.protocol import CapsuleProtocol
from capsule.server.tls import server_context
from capsule.server.transport import Transport

_DAY_SECONDS = 24 * 60 * 60


class CapsuleServer(GeminiServer):
    def __init__(
        self, gateway: Gateway, keys: KeyPair, proxy_protocol: bool, log_addresses: bool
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
        self._context = server_context(keys)

    def serve(self, listeners: list[socket.socket], clock: Clock, greeting: str) -> None:
        """Run until interrupted or terminated."""
        for listener in listeners:
            self.reactor.addReader(_Door(listener, self._welcome))
        LoopingCall(self.connections.tick).start(1)
        LoopingCall(self._warn_of_expiry, clock).start(_DAY_SECONDS)
        self.reactor.callWhenRunning(self.log_access, greeting)
        self.reactor.run()

    def _welcome(self, tcp: socket.socket, address: str) -> None:
        protocol = CapsuleProtocol(self, self.app)
        transport: Any = Transport(self.reactor, tcp, self._context, protocol)
        protocol.makeConnection(transport)
        transport.start(address, self.proxy_protocol)

    def _warn_of_expiry(self, clock: Clock) -> None:
        if warning := expiry_warning(self._expires, clock()):
            self.log_message(warning)

    def log_access(self, message: str) -> None:
        log.write(log.STDOUT, message)

    def log_message(self, message: str) -> None:
        log.write(log.STDERR, message)


class _Door:
    """A listening socket, as the reactor wants it."""

    def __init__(
        self, listener: socket.socket, welcome: Callable[[socket.socket, str], None]
    ) -> None:
        self.fileno = listener.fileno
        self._listener = listener
        self._welcome = welcome

    def doRead(self) -> None:
        # The reactor drops a reader that raises, which would leave us running but deaf.
        try:
            tcp, peer = self._listener.accept()
            self._welcome(tcp, peer[0])
        except OSError:
            pass
        except Exception as bug:
            log.write(log.STDERR, log.describe_bug(bug))

    def connectionLost(self, reason: object) -> None:
        self._listener.close()

    def logPrefix(self) -> str:
        return "listener"
