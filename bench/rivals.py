"""The servers that the capsule is measured against. Run as: rivals.py KIND PORT [CERT KEY]."""

import socket
import sys
from contextlib import suppress


def jetforce_hello(port, certfile=None, keyfile=None):
    import jetforce

    app = jetforce.JetforceApplication()
    app.route()(lambda request: jetforce.Response(20, "text/gemini", "# Hello\n"))
    jetforce.GeminiServer(app, port=port, certfile=certfile, keyfile=keyfile).run()


def floor(port, certfile, keyfile):
    """A blocking accept loop: TLS with a client certificate, and nothing else."""
    from OpenSSL import SSL

    context = SSL.Context(SSL.TLS_SERVER_METHOD)
    context.use_certificate_chain_file(certfile)
    context.use_privatekey_file(keyfile)
    context.set_session_cache_mode(SSL.SESS_CACHE_OFF)
    context.set_options(SSL.OP_NO_TICKET)
    context.set_verify(SSL.VERIFY_PEER, lambda *_: True)
    listener = socket.create_server(("127.0.0.1", port))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    while True:
        with listener.accept()[0] as client, suppress(SSL.Error):
            connection = SSL.Connection(context, client)
            connection.set_accept_state()
            connection.recv(2048)
            connection.sendall(b"20 text/gemini\r\n# Hello\n")
            connection.shutdown()


if __name__ == "__main__":
    kind, port, *keys = sys.argv[1:]
    {"jetforce": jetforce_hello, "floor": floor}[kind](int(port), *keys)
