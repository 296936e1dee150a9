"""Limits on open connections."""

import ipaddress
import resource
import time
from collections import Counter
from typing import Protocol

MOST_CONNECTIONS = 1024
MOST_PER_NETWORK = 128

# Each connection may hold a file of the site too; the database and listeners need a few.
_SPARE_FILES = 256


class Connection(Protocol):
    def tick(self, now: float) -> None: ...
    def abort(self) -> None: ...


def network_of(address: str) -> str:
    """What limits count by. One IPv6 customer holds a whole /64."""
    if ":" not in address:
        return address
    parsed = ipaddress.IPv6Address(address)
    return str(parsed.ipv4_mapped or f"{int(parsed) >> 64:x}/64")


def claim_file_descriptors() -> int:
    """Raise the process's limit as needed and allowed. Gives the connections that fit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MOST_CONNECTIONS + _SPARE_FILES
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - _SPARE_FILES, files // 2) // 2


class Connections:
    def __init__(self, most: int) -> None:
        self._most = most
        self._networks: dict[Connection, str | None] = {}  # oldest first
        self._counts: Counter[str] = Counter()

    def opened(self, connection: Connection) -> None:
        """When full, drop the oldest from the network that holds most, so hoarders lose first."""
        if len(self._networks) >= self._most:
            ((greediest, _),) = Counter(self._networks.values()).most_common(1)
            next(old for old, network in self._networks.items() if network == greediest).abort()
        self._networks[connection] = None

    def admit(self, connection: Connection, network: str) -> bool:
        """Count a connection against its network, unless that has too many."""
        if self._counts[network] >= MOST_PER_NETWORK:
            return False
        self._networks[connection] = network
        self._counts[network] += 1
        return True

    def tick(self) -> None:
        """Once a second, for deadlines and live streams: cheaper than a timer each."""
        now = time.monotonic()
        for connection in list(self._networks):
            connection.tick(now)

    def closed(self, connection: Connection) -> None:
        if (network := self._networks.pop(connection, None)) is not None:
            self._counts[network] -= 1
            if not self._counts[network]:
                del self._counts[network]
