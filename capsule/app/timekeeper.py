"""The writes that time itself calls for, so that no page has to make them.

They run each second on the reactor, and before each request in case no reactor is running.
"""

import time
from datetime import UTC, datetime, timedelta

from twisted.internet import reactor
from twisted.internet.task import LoopingCall

from capsule.app import log
from capsule.pages.kit.capsule import Capsule
from capsule.rules.days import DAY, EARLIEST, Calendar
from capsule.rules.xarkle import hosting
from capsule.store import faults
from capsule.store.daily import excuses, rewinding
from capsule.store.files.folder import DataFolder, date_of, set_date

_PULSE_SECONDS = 10
_LEAP_SECONDS = 60
_A_RESTART = timedelta(minutes=1)


class Timekeeper:
    def __init__(self, capsule: Capsule, folder: DataFolder) -> None:
        self._capsule = capsule
        self._store = capsule.store
        self._folder = folder
        self._timer = LoopingCall(lambda: self.keep(capsule.clock()))
        self._second = self._pulsed = 0
        self._complained = self._begun = False
        self._system_time = time.time()
        # The second at which play became impossible, until Xarkle's clocks get that time back.
        self._stopped: int | None = date_of(folder.pulse) or 0
        # The same, until the outage is on record. Without a running timer, as under CGI, a quiet
        # day looks like an outage, so then none is recorded.
        self._down_since = date_of(folder.last_up)
        self._final_while_up = self._store.days.calendar().final_through

    def __enter__(self) -> "Timekeeper":
        now = self._capsule.clock()
        try:
            self._keep(now)
        except faults.StorageFault as error:
            # A database that is opened read-only stays so, even once its file has been mended.
            if faults.kind_of_fault(error) != "busy" or faults.is_read_only(error):
                raise
            log.warn(faults.advice(error))  # pages that write nothing can still be served
            self.stop_the_clocks(now)
        reactor.callWhenRunning(self._start_timer)
        return self

    def _start_timer(self) -> None:
        self._second -= 1  # or its first turn would be skipped, as this second has had one
        self._timer.start(1)

    def __exit__(self, *_: object) -> None:
        if self._timer.running:
            self._timer.stop()
            if self._down_since is None:
                set_date(self._folder.last_up, int(self._capsule.clock().timestamp()))

    def stop_the_clocks(self, now: datetime) -> None:
        """The capsule counts as down from now until the database takes a write again."""
        self._stop(int(now.timestamp()))

    def _stop(self, second: int) -> None:
        if self._stopped is None:
            self._stopped = second
        if self._down_since is None:
            self._down_since = second

    def keep(self, now: datetime) -> None:
        if int(now.timestamp()) == self._second:
            return
        try:
            self._keep(now)
        except Exception as error:
            if faults.kind_of_fault(error):
                self.stop_the_clocks(now)
            else:  # A bug here must not stop the timer, nor cost a visitor their page.
                log.bug(error)

    def _keep(self, now: datetime) -> None:
        second, before = int(now.timestamp()), self._second
        self._second = second
        # The timer misses a whole minute only if the machine slept or its clock leapt.
        system_time, self._system_time = self._system_time, time.time()
        leapt = self._timer.running and self._system_time - system_time > _LEAP_SECONDS
        if leapt or second < before:
            self._stop(before)
        self._store.db.watch.check()
        if now < EARLIEST:
            self._complain(now)
            return
        if not self._begun:
            self._begin(now)
        if self._stopped is not None:
            self._store.db.try_writing()
            self._give_back(second - self._stopped, second)
            self._stopped = None
        if self._timer.running:
            self._note_uptime(now)
        if not 0 <= second - self._pulsed < _PULSE_SECONDS:
            set_date(self._folder.pulse, second)
            self._pulsed = second
        self._settle_calendar(now)
        self._store.attendances.summarise()
        self._store.cabinet.summarise()
        self._catch_up_tables(second)

    def _begin(self, now: datetime) -> None:
        zone, closing = self._capsule.settings.timezone, self._store.closing
        if old_zone := closing.adopt_zone(zone, now):
            log.say(
                f"The time zone has changed from {old_zone} to {zone}. Open days keep their time."
            )
        self._begun = True

    def _note_uptime(self, now: datetime) -> None:
        calendar = self._store.days.calendar()
        if self._down_since is not None:
            since = datetime.fromtimestamp(self._down_since, UTC)
            # If that day was already final, the clock was wrong or another program has served.
            if now - since > _A_RESTART and calendar.local_date(since) > self._final_while_up:
                excuses.note_outage(self._store, since, now)
        self._down_since, self._final_while_up = None, calendar.final_through
        set_date(self._folder.last_up, int(now.timestamp()))

    def _give_back(self, lost: int, second: int) -> None:
        rooms = self._store.rooms
        with self._store.writing():
            for room in rooms.running():
                if (resumed := hosting.resume(room, lost, second)) != room:
                    rooms.save(resumed)

    def _settle_calendar(self, now: datetime) -> None:
        calendar = self._store.days.calendar()
        if calendar.due_final(now) > calendar.final_through:
            self._store.closing.close_days(now)
            self._store.rooms.prune(closed_before=int((now - DAY).timestamp()))
        elif not calendar.lag(now):
            self._complained = False
        elif calendar.adrift(now) and not rewinding.days_at_stake(self._store, now):
            log.say(f"The clock had run ahead. {rewinding.rewind(self._store, now)}")
        else:
            self._complain(now)

    def _complain(self, now: datetime) -> None:
        if not self._complained:
            log.warn(calendar_complaint(self._store.days.calendar(), now))
            self._complained = True

    def _catch_up_tables(self, second: int) -> None:
        rooms = self._store.rooms
        if rooms.overdue(second):
            with self._store.writing():
                for room in rooms.overdue(second):
                    rooms.save(hosting.catch_up(room, rooms.chance(room.id), second))


def calendar_complaint(calendar: Calendar, now: datetime) -> str:
    if now < EARLIEST:
        return f"The clock says {now:%Y-%m-%d}, which cannot be right. Set it."
    return (
        f"The clock says {calendar.local_date(now)}, "
        f"but every day through {calendar.final_through} is final. "
        "If the clock is wrong, set it. If it is right, run `farkle rewind`."
    )
