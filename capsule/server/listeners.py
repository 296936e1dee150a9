"""Binding the port, before anything else can pretend to be serving."""

import errno
import os
import re
import socket
import sys

BACKLOG = 1024
_UNSENT_BYTES = 32 * 1024
# Some builds of Python, such as conda-forge's, lack the name, though Linux has the option.
_NOTSENT_LOWAT = getattr(socket, "TCP_NOTSENT_LOWAT", 25 if sys.platform == "linux" else None)
_NO_SUCH_NETWORK = (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT)


class CannotListen(Exception):
    """The message is for the operator."""


def listen(host: str, port: int) -> list[socket.socket]:
    """Sockets on one port for each address of `host`. "::" and "" mean every address."""
    everywhere = host in ("", "::")
    listeners: list[socket.socket] = []
    try:
        found = socket.getaddrinfo(
            None if everywhere else host.strip("[]"),
            port,
            type=socket.SOCK_STREAM,
            flags=socket.AI_PASSIVE,
        )
        addresses = sorted({(family, address[0]) for family, _, _, _, address in found})
        for family, address in addresses:
            try:
                listener = socket.create_server((address, port), family=family, backlog=BACKLOG)
            except OSError as error:
                # A name may have an IPv6 address on a machine that has no IPv6.
                if listeners and error.errno in _NO_SUCH_NETWORK:
                    continue
                raise
            listener.setblocking(False)
            if hasattr(socket, "TCP_DEFER_ACCEPT"):
                # Wake only once the client has spoken.
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_DEFER_ACCEPT, 1)
            if _NOTSENT_LOWAT:
                # Queue little in the kernel, so that a slow reader's progress shows.
                listener.setsockopt(socket.IPPROTO_TCP, _NOTSENT_LOWAT, _UNSENT_BYTES)
            listeners.append(listener)
            port = listener.getsockname()[1]
    except (OSError, UnicodeError) as error:
        for listener in listeners:
            listener.close()
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "no such host"
        if re.fullmatch(r"([^:]*|\[.*\]):[0-9]+", host):
            reason = "the port belongs in --port (FARKLE_PORT)"
        where = f"{host or '::'} port {port}" if port else host
        raise CannotListen(f"Cannot listen on {where}: {reason}.") from error
    return listeners


def try_listening(host: str, port: int) -> None:
    for listener in listen(host, port):
        listener.close()
