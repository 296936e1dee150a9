"""How often one address may do a thing."""

from collections import OrderedDict
from math import ceil

_MOST_ADDRESSES = 20_000


class Allowance:
    """`limit` uses in a window that opens with the first use. A limit of 0 is no limit.

    Held in memory only, and bounded: when full, the oldest window is forgotten.
    """

    def __init__(self, limit: int, seconds: float) -> None:
        self.limit = limit
        self._seconds = seconds
        self._windows: OrderedDict[str, tuple[float, int]] = OrderedDict()

    def wait(self, network: str, now: float) -> int:
        """Seconds until the next use is allowed; 0 if it is now."""
        opened, used = self._window(network, now)
        return ceil(opened + self._seconds - now) if self.limit and used >= self.limit else 0

    def use(self, network: str, now: float) -> int:
        """Count one use and give 0, or give the seconds to wait."""
        opened, used = self._window(network, now)
        if used >= self.limit:
            return self.wait(network, now)
        self._windows[network] = (opened, used + 1)
        if not used:
            self._windows.move_to_end(network)
            if len(self._windows) > _MOST_ADDRESSES:
                self._windows.popitem(last=False)
        return 0

    def _window(self, network: str, now: float) -> tuple[float, int]:
        window = self._windows.get(network)
        return window if window and 0 <= now - window[0] < self._seconds else (now, 0)
