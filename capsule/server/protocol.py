"""One connection: one request, one response, and a deadline throughout."""

import time
from typing import TYPE_CHECKING, Any

from jetforce.protocol import GeminiProtocol

from capsule.pages.gemini import Stream
from capsule.server import log
from capsule.server.connections import network_of
from capsule.server.tls import identify
from capsule.server.url import LONGEST_URL

if TYPE_CHECKING:
    from capsule.server.server import CapsuleServer

REQUEST_SECONDS = 10
STALLED_SECONDS = 20
LONGEST_SECONDS = 600


class CapsuleProtocol(GeminiProtocol):
    server: "CapsuleServer"
    transport: Any

    _answered = False
    request = b""
    response_buffer = ""
    response_size = 0
    _address = _network = _route = ""
    _stream: Stream | None = None

    def connectionMade(self) -> None:
        self._opened = time.monotonic()
        self._deadline = self._opened + REQUEST_SECONDS
        self.server.connections.opened(self)

    def identified(self, address: str) -> None:
        self._address, self._network = address, network_of(address)
        if not self.server.connections.admit(self, self._network):
            self.abort()

    def dataReceived(self, data: bytes) -> None:
        if not self._answered:
            self.request, ended, _ = (self.request + data).partition(b"\n")
            if ended or len(self.request) > LONGEST_URL + 1:
                self._answer()

    def _answer(self) -> None:
        """Synchronous from request to reply, so a client that half-closes still gets one."""
        self._answered = True
        self._deadline = time.monotonic() + STALLED_SECONDS
        peer = self.transport.tls.get_peer_certificate()
        self._route, (self.status, meta, body) = self.server.gateway.answer(
            self.request, identify(peer) if peer else None, self._network
        )
        header = f"{self.status} {meta}\r\n"
        if isinstance(body, str):
            self.write_body(header + body)
            self.finish_connection()
        else:
            self._stream = body
            self.write_body(header)
            self.writable()

    def writable(self) -> None:
        """The client is keeping up. A stream gets one piece a turn, so that others get theirs."""
        self._deadline = min(time.monotonic() + STALLED_SECONDS, self._opened + LONGEST_SECONDS)
        if self._stream is None or self.transport.blocked:
            return
        try:
            piece = next(self._stream, None)
        except Exception as error:
            log.write(log.STDERR, log.describe_bug(error))
            self.abort()
            return
        if piece is None:
            self._stream = None
            self.finish_connection()
        elif piece:
            self.write_body(piece)
            self.transport.wait_to_write()

    def tick(self, now: float) -> None:
        if now > self._deadline:
            self.abort()
        elif self._stream and not self.transport.blocked:
            self.writable()

    def abort(self) -> None:
        self.transport.connectionLost()

    def connectionLost(self, reason: object = None) -> None:
        self.server.connections.closed(self)
        if self._stream:
            self._stream.close()
            self._stream = None
        if self._route:
            self.log_request()

    def log_request(self) -> None:
        """The route and never the URL, which can hold tokens, codes and typed input."""
        address = f" {self._address}" if self.server.log_addresses else ""
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        self.server.log_access(f"{stamp}{address} {self.status} {self._route} {self.response_size}")
