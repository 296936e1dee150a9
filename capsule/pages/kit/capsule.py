"""What all visits share."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from capsule.pages.kit.allowance import Allowance
from capsule.pages.kit.own_pages import own_page
from capsule.rules.days import DAY
from capsule.store.people.codes import LINK_LIFETIME
from capsule.store.store import Store

Clock = Callable[[], datetime]

WRONG_CODES = 10


def system_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Settings:
    """Named as the options are; docs/commands.md explains them."""

    hostname: str = "localhost"
    base_path: str = ""
    timezone: str = "UTC"
    rate_limit: int = 300
    signup_limit: int = 10
    site: Path | None = None
    public_port: int | None = None
    log_addresses: bool = False
    no_xarkle: bool = False
    no_remarks: bool = False
    title: str = "Daily Farkle"
    contact: str = ""
    demo: bool = False


class Capsule:
    def __init__(self, store: Store, own_pages: Path, settings: Settings, clock: Clock) -> None:
        self.store = store
        self.settings = settings
        self.clock = clock
        self.own_page = partial(own_page, own_pages)
        self.signups = Allowance(settings.signup_limit, DAY.total_seconds())
        self.wrong_codes = Allowance(WRONG_CODES, LINK_LIFETIME.total_seconds())
        # Live Xarkle streams: a seated player's by their number, a spectator's by their network.
        self.following: Counter[object] = Counter()
        self.spectating: Counter[object] = Counter()
