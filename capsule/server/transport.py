"""TLS straight on a socket, driven by Twisted's reactor.

Twisted's own TCP and TLS transports add over a third to the cost of an empty reply
(docs/performance.md). This one writes and closes in the reactor turn that read.
"""

import socket
from contextlib import suppress
from typing import Any, Protocol

from OpenSSL import SSL

from capsule.server import proxy

_RECORD = 16 * 1024


class Listener(Protocol):
    def identified(self, address: str) -> None: ...
    def dataReceived(self, data: bytes) -> None: ...
    def writable(self) -> None: ...
    def connectionLost(self) -> None: ...


class Transport:
    def __init__(
        self, reactor: Any, tcp: socket.socket, context: SSL.Context, listener: Listener
    ) -> None:
        tcp.setblocking(False)
        self.fileno = tcp.fileno
        self.tls = SSL.Connection(context, tcp)
        self.tls.set_accept_state()
        self.blocked = False  # waiting for the client to read
        self.closed = False
        self._reactor = reactor
        self._tcp = tcp
        self._listener = listener
        self._unsent = memoryview(b"")
        self._closing = False
        self._proxy: str | None = None
        self._proxy_header = b""

    def start(self, address: str, proxied: bool) -> None:
        self._reactor.addReader(self)
        if proxied:
            self._proxy = address
        else:
            self._listener.identified(address)
        self.doRead()

    def doRead(self) -> None:
        try:
            if self._proxy is not None:
                self._read_proxy_header(self._proxy)
            if self.closed or self._proxy is not None:
                return
            # The first reads also carry out the handshake.
            data = self.tls.recv(_RECORD)
        except SSL.WantReadError:
            # A client with Nagle's algorithm on holds its request until we acknowledge.
            with suppress(AttributeError, OSError):
                self._tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        except SSL.WantWriteError:
            self._block(True)
        except SSL.ZeroReturnError:
            self.loseConnection()
        except BlockingIOError:
            pass
        except (SSL.Error, OSError, ValueError):
            self.connectionLost()
        else:
            self._listener.dataReceived(data)

    def _read_proxy_header(self, proxy_address: str) -> None:
        """Takes the header from the socket and not a byte more, since OpenSSL reads the rest."""
        waiting = self._tcp.recv(proxy.LONGEST_HEADER, socket.MSG_PEEK)
        if not waiting:
            raise ConnectionAbortedError
        header = proxy.read_header(self._proxy_header + waiting)
        wanted = header[0] - len(self._proxy_header) if header else len(waiting)
        self._proxy_header += self._tcp.recv(wanted)
        if header:
            self._proxy = None
            self._listener.identified(header[1] or proxy_address)

    def write(self, data: bytes) -> None:
        """Call only while not `blocked`."""
        self._unsent = memoryview(data)
        self._flush()

    def loseConnection(self) -> None:
        """Close once everything is sent, with a close_notify so the client knows it has it all."""
        self._closing = True
        if not self.blocked:
            self._flush()

    def doWrite(self) -> None:
        self._block(False)
        self._flush()
        if not self.closed:
            self._listener.writable()

    def wait_to_write(self) -> None:
        if not self.closed:
            self._block(True)

    def _flush(self) -> None:
        if self.closed:
            return
        try:
            while self._unsent:
                self._unsent = self._unsent[self.tls.send(self._unsent) :]
            if self._closing:
                self.tls.shutdown()
                # Closing on unread input would reset the connection and drop our last packets.
                with suppress(OSError):
                    self._tcp.recv(4 * _RECORD)
                self.connectionLost()
        except SSL.WantWriteError:
            self._block(True)
        except SSL.Error:
            self.connectionLost()

    def _block(self, blocked: bool) -> None:
        """While we wait to write we do not read, so a half-closed client keeps its reply."""
        self.blocked = blocked
        (self._reactor.addWriter if blocked else self._reactor.addReader)(self)
        (self._reactor.removeReader if blocked else self._reactor.removeWriter)(self)

    def connectionLost(self, reason: object = None) -> None:
        """Close now. The reactor calls this too, on a socket error and when it stops."""
        if not self.closed:
            self.closed = True
            (self._reactor.removeWriter if self.blocked else self._reactor.removeReader)(self)
            self._tcp.close()
            self._listener.connectionLost()

    def logPrefix(self) -> str:
        return "gemini"
