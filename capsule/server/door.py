"""What every door shares: a deadline, a place among the connections, and one request."""

from functools import partial
from typing import Any

from jetforce import GeminiProtocol
from jetforce.app.base import EnvironDict
from twisted.internet.protocol import connectionDone
from twisted.protocols.policies import ProtocolWrapper
from twisted.python.failure import Failure

from capsule.app.url import address_of, network_of
from capsule.server.reply import Reply

# A visitor has ten seconds to send a request, counted in ticks. While the server is too busy to
# read it, a tick comes late, and so however long that lasts it costs the visitor only the one.
TICK = 0.25
TICKS_TO_ASK = 40


class Door(GeminiProtocol):
    REQUEST_TIMEOUT: Any = TICK
    server: Any
    transport: Any
    _ticks_left = TICKS_TO_ASK

    def connectionMade(self) -> None:
        super().connectionMade()
        self.socket = self.transport  # beneath any TLS and PROXY layers
        while isinstance(self.socket, ProtocolWrapper):
            self.socket = self.socket.transport
        self.server.connections.opened(self)

    def answer(self, environ: EnvironDict) -> None:
        self._ticks_left = 0
        queue = partial(self.server.turns.take, network_of(address_of(environ["REMOTE_ADDR"])))
        self.socket.registerProducer(Reply(self, self.socket, environ, queue), streaming=False)

    def finish_connection(self) -> None:
        """End the reply. `Reply` closes the socket, once that can lose nothing."""

    def abort(self) -> None:
        self.server.connections.closed(self)
        self.socket.abortConnection()

    def timeoutConnection(self) -> None:
        self._ticks_left -= 1
        if self._ticks_left > 0:
            self.setTimeout(TICK)
        else:
            self.abort()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        self.server.connections.closed(self)
