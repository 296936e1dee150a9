"""What every door shares: a deadline, a place among the connections, and one request."""

from typing import Any

from jetforce import GeminiProtocol
from jetforce.app.base import EnvironDict
from twisted.internet.protocol import connectionDone
from twisted.protocols.policies import ProtocolWrapper
from twisted.python.failure import Failure

from capsule.server.reply import Reply


class Door(GeminiProtocol):
    server: Any
    transport: Any

    def connectionMade(self) -> None:
        super().connectionMade()
        self.socket = self.transport  # beneath any TLS and PROXY layers
        while isinstance(self.socket, ProtocolWrapper):
            self.socket = self.socket.transport
        self.server.connections.opened(self)

    def answer(self, environ: EnvironDict) -> None:
        Reply(self, self.socket, environ).start()

    def finish_connection(self) -> None:
        """End the reply. `Reply` closes the socket, once that can lose nothing."""

    def abort(self) -> None:
        self.server.connections.closed(self)
        self.socket.abortConnection()

    def timeoutConnection(self) -> None:
        self.abort()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        self.server.connections.closed(self)
