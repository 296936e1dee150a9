"""What all visits share."""

import re
from collections import Counter
from collections.abc import Callable

from capsule.clock import Clock
from capsule.pages.kit.allowance import Allowance
from capsule.rules.days import DAY
from capsule.settings import Settings
from capsule.store.people.codes import LINK_LIFETIME
from capsule.store.store import Store

WRONG_CODES = 10


class Capsule:
    def __init__(
        self,
        store: Store,
        own_page: Callable[[str], str],
        settings: Settings,
        clock: Clock,
        stamped_paths: re.Pattern[str],
    ) -> None:
        self.store = store
        self.settings = settings
        self.clock = clock
        self.stamped_paths = stamped_paths
        self.own_page = own_page
        self.signups = Allowance(settings.signup_limit, DAY.total_seconds())
        self.wrong_codes = Allowance(WRONG_CODES, LINK_LIFETIME.total_seconds())
        # Live Xarkle streams: a seated player's by their number, a spectator's by their network.
        self.following: Counter[object] = Counter()
        self.spectating: Counter[object] = Counter()
