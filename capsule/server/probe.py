"""Asking a running server, from another process, whether it answers."""

import socket
import ssl

from cryptography import x509

from capsule.store.files.listening import Listening

PATIENCE = 10.0


def probe(server: Listening) -> x509.Certificate | None:
    """Gives the certificate that the server shows, if any. Raises OSError if it is silent."""
    if server.port is None:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(PATIENCE)
            connection.connect(server.address)
            # The kernel accepts for a frozen server too, but only a live one hangs up.
            connection.shutdown(socket.SHUT_WR)
            connection.recv(1)
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with socket.create_connection((server.address, server.port), PATIENCE) as connection:
        if server.proxy_protocol:
            connection.sendall(b"PROXY TCP4 127.0.0.1 127.0.0.1 1 1\r\n")
        with context.wrap_socket(connection) as secured:
            return x509.load_der_x509_certificate(secured.getpeercert(binary_form=True) or b"")
