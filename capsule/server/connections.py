"""Limits on open connections."""

import resource
from collections import Counter

from capsule.server.door import Door

MOST_CONNECTIONS = 1024
MOST_PER_NETWORK = 128

# Each connection may hold a file of the site too; the database and listeners need a few.
_SPARE_FILES = 256


def _claim_file_descriptors() -> int:
    """Raise the process's limit as needed and allowed. Gives the connections that fit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MOST_CONNECTIONS + _SPARE_FILES
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - _SPARE_FILES, files // 2) // 2


class Connections:
    def __init__(self) -> None:
        self._most = _claim_file_descriptors()
        self._networks: dict[Door, str | None] = {}  # oldest first

    def opened(self, door: Door) -> None:
        """When full, drop the oldest from the network that holds most, so hoarders lose first."""
        if len(self._networks) >= self._most:
            ((greediest, _),) = Counter(self._networks.values()).most_common(1)
            next(old for old, network in self._networks.items() if network == greediest).abort()
        self._networks[door] = None

    def admit(self, door: Door, network: str) -> bool:
        """Count a connection against its network, unless that has too many."""
        self._networks[door] = network
        return list(self._networks.values()).count(network) <= MOST_PER_NETWORK

    def closed(self, door: Door) -> None:
        self._networks.pop(door, None)
