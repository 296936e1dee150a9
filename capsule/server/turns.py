"""The order in which requests are answered."""

from collections import deque
from collections.abc import Callable
from typing import Any

Work = Callable[[], None]


class Turns:
    """Networks take turns, so one that sends a hundred requests holds up only itself.

    A turn is a page, or one piece of a long reply. Between any two turns the reactor reads
    its sockets, and so a newcomer joins the next round.
    """

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._queues: dict[str, deque[Work]] = {}  # the next to be served comes first

    def take(self, network: str, work: Work) -> None:
        if not self._queues:
            self._reactor.callLater(0, self._serve_next)
        self._queues.setdefault(network, deque()).append(work)

    def _serve_next(self) -> None:
        network = next(iter(self._queues))
        queue = self._queues.pop(network)
        work = queue.popleft()
        if queue:
            self._queues[network] = queue
        if self._queues:
            self._reactor.callLater(0, self._serve_next)
        work()
