"""Asking a running server, from another process, whether it answers."""

import json
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass

from cryptography import x509

from capsule.store.files.drafts import replacing
from capsule.store.files.folder import DataFolder
from capsule.store.files.locks import held, is_held

PATIENCE = 10.0


@dataclass(frozen=True)
class Listening:
    """Where a server listens: on a host and port, or on a Unix socket, which has no port."""

    address: str
    port: int | None = None
    proxy_protocol: bool = False
    own_keys: Sequence[str] = ()  # the files that --certfile and --keyfile named

    @contextmanager
    def announce(self, folder: DataFolder) -> Iterator[None]:
        with ExitStack() as stack:
            # A full disk must not stop the server from starting.
            with suppress(OSError), replacing(folder.listening) as draft:
                draft.write_text(json.dumps(asdict(self)))
                stack.enter_context(held(draft))
            yield

    @classmethod
    def last(cls, folder: DataFolder) -> "Listening | None":
        note = folder.listening
        return cls(**json.loads(note.read_text())) if note.exists() else None

    @classmethod
    def announced(cls, folder: DataFolder) -> "Listening | None":
        """Gives None for a game inside another program, which does the listening."""
        return cls.last(folder) if is_held(folder.listening) else None

    def probe(self) -> x509.Certificate | None:
        """Gives the certificate that the server shows, if any. Raises OSError if it is silent."""
        if self.port is None:
            with socket.socket(socket.AF_UNIX) as connection:
                connection.settimeout(PATIENCE)
                connection.connect(self.address)
                # The kernel accepts for a frozen server too, but only a live one hangs up.
                connection.shutdown(socket.SHUT_WR)
                connection.recv(1)
            return None
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        with socket.create_connection((self.address, self.port), PATIENCE) as connection:
            if self.proxy_protocol:
                connection.sendall(b"PROXY TCP4 127.0.0.1 127.0.0.1 1 1\r\n")
            with context.wrap_socket(connection) as secured:
                return x509.load_der_x509_certificate(secured.getpeercert(binary_form=True) or b"")
