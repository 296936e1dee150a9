"""One connection: one request, one response, and a deadline throughout."""

import socket
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from jetforce.protocol import GeminiProtocol
from twisted.internet.base import DelayedCall
from twisted.internet.interfaces import IHandshakeListener
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from capsule.pages.gemini import Stream
from capsule.server import log
from capsule.server.connections import network_of
from capsule.server.tls import identify
from capsule.server.url import LONGEST_URL

if TYPE_CHECKING:
    from capsule.server.server import CapsuleServer

REQUEST_SECONDS = 10
READING_SECONDS = 20
STREAM_SECONDS = 600
_POLL_SECONDS = 1


@implementer(IHandshakeListener)
class CapsuleProtocol(GeminiProtocol):
    server: "CapsuleServer"
    transport: Any

    answered = False
    request = b""
    _network = ""
    _address = ""
    _route = ""
    _stream: "Streamer | None" = None

    def connectionMade(self) -> None:
        self.response_size = 0
        self.setTimeout(REQUEST_SECONDS)
        self.server.connections.opened(self)
        if not self.server.proxy_protocol:
            self._admit()

    def handshakeCompleted(self) -> None:
        # Behind a proxy, the client's address is known only once its first bytes are in.
        if self.server.proxy_protocol:
            self._admit()
        # A client with Nagle's algorithm on holds its request until we acknowledge its handshake.
        with suppress(AttributeError, OSError):
            tcp = self.transport.transport.getHandle()
            tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)

    def _admit(self) -> None:
        self._address = getattr(self.client_addr, "host", "")
        self._network = network_of(self._address)
        if not self.server.connections.admit(self, self._network):
            self.abort()

    def dataReceived(self, data: bytes) -> None:
        if self.answered:
            return
        self.request, ended, _ = (self.request + data).partition(b"\n")
        if ended or len(self.request) > LONGEST_URL + 1:
            self._answer()

    def _answer(self) -> None:
        """Synchronous from request to reply, so a client that half-closes still gets one."""
        self.answered = True
        self.setTimeout(READING_SECONDS)
        peer = self.transport.getPeerCertificate()
        self._route, (self.status, meta, body) = self.server.gateway.answer(
            self.request, identify(peer) if peer else None, self._network
        )
        header = f"{self.status} {meta}\r\n"
        if isinstance(body, str):
            self.send((header + body).encode())
            self.finish_connection()
        else:
            self.send(header.encode())
            self._stream = Streamer(self, body)
            self._stream.start()

    def send(self, data: bytes) -> None:
        self.response_size += len(data)
        self.transport.write(data)

    def timeoutConnection(self) -> None:
        self.abort()

    def abort(self) -> None:
        self.answered = True
        self.transport.transport.abortConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.setTimeout(None)
        self.server.connections.closed(self)
        if self._stream:
            self._stream.stopProducing()
            self._stream = None
        if self._route:
            self.log_request()

    def log_request(self) -> None:
        """The route and never the URL, which can hold tokens, codes and typed input."""
        address = f" {self._address}" if self.server.log_addresses else ""
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        self.server.log_access(f"{stamp}{address} {self.status} {self._route} {self.response_size}")


class Streamer:
    """Sends a body piece by piece, no faster than the client reads it."""

    def __init__(self, protocol: CapsuleProtocol, body: Stream) -> None:
        self._protocol = protocol
        self._body = body
        self._deadline = time.monotonic() + STREAM_SECONDS
        self._paused = False
        self._poll: DelayedCall | None = None

    def start(self) -> None:
        self._protocol.transport.registerProducer(self, streaming=True)
        self._send()

    def _send(self) -> None:
        if time.monotonic() > self._deadline:
            return self._protocol.abort()
        self._protocol.resetTimeout()
        while not self._paused:
            try:
                piece = next(self._body, None)
            except Exception as error:
                log.write(log.STDERR, log.describe_bug(error))
                return self._protocol.abort()
            if piece is None:
                self._protocol.transport.unregisterProducer()
                return self._protocol.finish_connection()
            if not piece:
                self._poll = self._protocol.server.reactor.callLater(_POLL_SECONDS, self._send)
                return None
            self._protocol.send(piece)
        return None

    def pauseProducing(self) -> None:
        self._paused = True

    def resumeProducing(self) -> None:
        if self._paused:
            self._paused = False
            self._send()

    def stopProducing(self) -> None:
        self._paused = True
        if self._poll and self._poll.active():
            self._poll.cancel()
        self._body.close()
