"""The door that speaks Gemini over TLS itself."""

import hashlib
import socket
import warnings
from contextlib import suppress
from functools import lru_cache
from typing import Any

from cryptography import x509
from jetforce.app.base import EnvironDict
from OpenSSL import SSL, crypto
from twisted.internet.interfaces import IHandshakeListener, IOpenSSLServerConnectionCreator
from zope.interface import implementer

from capsule.app.url import address_of, network_of
from capsule.rules.text.addresses import LONGEST_URL
from capsule.server.door import Door


class _OneRequest(SSL.Connection):
    """Reads nothing after the request, or Twisted would end the reply at a close_notify."""

    has_request = False

    def recv(self, bufsiz: int, flags: int | None = None) -> bytes:
        if self.has_request:
            raise SSL.WantReadError
        return super().recv(bufsiz, flags)


@implementer(IOpenSSLServerConnectionCreator)
class Handshakes:
    def __init__(self, context: SSL.Context) -> None:
        self._context = context

    def serverConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:
        return _OneRequest(self._context)


@implementer(IHandshakeListener)
class GeminiDoor(Door):
    request = b""

    def connectionMade(self) -> None:
        super().connectionMade()
        if not self.server.proxy_protocol:
            self._admit()

    def handshakeCompleted(self) -> None:
        # A client with Nagle's algorithm on holds its request until we acknowledge. Linux only.
        with suppress(AttributeError, OSError):
            self.socket.getHandle().setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        if self.server.proxy_protocol:
            self._admit()

    def _admit(self) -> None:
        self._address = address_of(getattr(self.client_addr, "host", ""))
        if not self.server.connections.admit(self, network_of(self._address)):
            self.transport.abortConnection()

    def dataReceived(self, data: bytes) -> None:
        self.request += data
        line, ended, _ = self.request.partition(b"\n")
        if ended or len(line) > LONGEST_URL + 1:
            self.transport.getHandle().has_request = True
            # Whatever is wrong with the line stays in it, for the application to refuse.
            line = (line + ended).removesuffix(b"\r\n")[: LONGEST_URL + 1]
            self.url = line.decode(errors="surrogateescape")
            self.answer(self.build_environ())

    def build_environ(self) -> EnvironDict:
        environ = {
            "GEMINI_URL": self.url,
            "HOSTNAME": self.server.hostname,
            "SERVER_PORT": self.server.port,
            "REMOTE_ADDR": self._address,
        }
        if certificate := self.transport.getPeerCertificate():
            environ |= _described(crypto.dump_certificate(crypto.FILETYPE_ASN1, certificate))
        return environ

    def finish_connection(self) -> None:
        self.transport.loseConnection()  # sends close_notify


@lru_cache(maxsize=256)
def _described(der: bytes) -> EnvironDict:
    """A certificate's hash, dates and name. One that cannot be parsed still plays, by its hash."""
    found = {"TLS_CLIENT_HASH": hashlib.sha256(der).hexdigest()}
    with (
        suppress(ValueError, TypeError, x509.InvalidVersion),
        warnings.catch_warnings(action="ignore"),
    ):
        certificate = x509.load_der_x509_certificate(der)
        found["TLS_CLIENT_NOT_BEFORE"] = certificate.not_valid_before_utc.isoformat()
        found["TLS_CLIENT_NOT_AFTER"] = certificate.not_valid_after_utc.isoformat()
        for name in certificate.subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME):
            found["REMOTE_USER"] = str(name.value)
    return found
