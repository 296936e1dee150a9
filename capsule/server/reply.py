"""Sends the application's reply as fast as the client reads it.

Jetforce's own loop buffers a whole file for a client that never reads, and loses the reply to
one that closes its sending side. This takes the socket over once the request is in.
"""

from collections.abc import Callable
from typing import Any

from jetforce import GeminiProtocol
from jetforce.app.base import EnvironDict
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IHalfCloseableProtocol, IPullProducer
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from capsule.server.turns import Work

# A slow reader's kernel asks for more only after 128 KB or so, however steadily it reads.
STALLED_SECONDS = 60
_PIECE = 16 * 1024


@implementer(IHalfCloseableProtocol, IPullProducer)
class Reply(Protocol):
    def __init__(
        self, door: GeminiProtocol, socket: Any, environ: EnvironDict, queue: Callable[[Work], None]
    ) -> None:
        self._door, self._socket, self._layers = door, socket, socket.protocol
        self._queue = queue
        self._unsent = bytearray()
        self._body: Any = door.app(environ, self._status)
        self._waiting: Deferred[Any] | None = None
        self._queued = self._ended = self._has_waited = self._client_ended = False
        socket.protocol = self

    def _status(self, status: int, meta: str) -> None:
        self._unsent += f"{status} {meta}\r\n".encode()

    def resumeProducing(self) -> None:
        """Twisted calls this when the socket has sent all that it was given."""
        if not self._queued:
            self._queued = True
            self._door.setTimeout(None)  # waiting for its turn is not the client's fault
            self._queue(self._send_a_piece)

    def _send_a_piece(self) -> None:
        self._queued = False
        if not self._socket.connected:
            return
        self._door.setTimeout(STALLED_SECONDS)
        try:
            is_ready = self._gather()
        except Exception:  # the application has logged it
            self._socket.abortConnection()
            return
        if not is_ready:
            self.resumeProducing()
            return
        # Send it in one write: Lagrange does not redraw for data within 100 ms of the last.
        if self._unsent:
            self._door.write_body(bytes(self._unsent[:_PIECE]))
            del self._unsent[:_PIECE]
        if self._ended and not self._unsent:
            self._socket.unregisterProducer()
            self._door.finish_connection()
            # Closing while the client may still send would reset the connection, reply and all.
            (
                self._socket.loseConnection
                if self._client_ended
                else self._socket.loseWriteConnection
            )()

    def _gather(self) -> bool:
        """Gives False if the application has ended its turn early, by yielding an empty piece."""
        while len(self._unsent) < _PIECE and not (self._ended or self._waiting):
            piece = next(self._body, None)
            if piece is None:
                self._ended = True
            elif isinstance(piece, Deferred):
                self._waiting = piece.addCallbacks(self._wake, lambda _cancelled: None)
            elif piece:
                self._unsent += piece.encode() if isinstance(piece, str) else piece
            else:
                return False
        return True

    def _wake(self, _: object) -> None:
        self._waiting, self._has_waited = None, True
        self.resumeProducing()

    def readConnectionLost(self) -> None:
        """A client that closes right after its request may still read. Any later, it has left."""
        self._client_ended = True
        if self._has_waited or (self._ended and not self._unsent):
            self.stopProducing()
            self._socket.unregisterProducer()
            self._socket.loseConnection()

    def writeConnectionLost(self) -> None:
        """The reply is out. The connection ends when the client closes it, or at its deadline."""

    def stopProducing(self) -> None:
        if self._waiting:
            self._waiting.cancel()
        self._body.close()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._layers.connectionLost(reason)
