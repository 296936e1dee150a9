"""What all visits share."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from capsule.pages.allowance import Allowance
from capsule.pages.templates import Templates
from capsule.rules.days import DAY, Calendar, Moment
from capsule.rules.game import ROUNDS
from capsule.rules.scoring import FARKLE, XARKLE
from capsule.rules.standings import PODIUM_POINTS
from capsule.rules.xarkle import cards, table
from capsule.store.codes import LINK_LIFETIME
from capsule.store.store import Store

Clock = Callable[[], datetime]

WRONG_CODES = 10


def system_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Settings:
    origin: str = "gemini://localhost"
    base_path: str = ""
    timezone: str = "UTC"
    signup_limit: int = 10
    xarkle: bool = True
    demo: bool = False


class Capsule:
    def __init__(self, store: Store, settings: Settings, clock: Clock = system_clock) -> None:
        self.store = store
        self.settings = settings
        self.clock = clock
        self.calendar = store.calendar(ZoneInfo(settings.timezone), clock())
        self.signups = Allowance(settings.signup_limit, timedelta(days=1).total_seconds())
        self.wrong_codes = Allowance(WRONG_CODES, LINK_LIFETIME.total_seconds())
        self.followers: list[str] = []  # the network of each live Xarkle stream
        self.templates = Templates(
            settings=settings,
            site=settings.origin + settings.base_path,
            ROUNDS=ROUNDS,
            FARKLE=FARKLE,
            XARKLE=XARKLE,
            xarkle_cards=cards,
            xarkle_rules=table,
            PODIUM_POINTS=PODIUM_POINTS,
        )
        self._last_final = date.min

    def moment(self, now: datetime) -> Moment:
        moment = self.calendar.at(now)
        if moment.last_final + DAY == self._last_final:
            # The clock stepped back across 00:30, and that day's secret may be out.
            return Calendar(self.calendar.zone, self._last_final).at(now)
        self._last_final = moment.last_final
        return moment
