"""The writes that time itself calls for, so that no page has to make them.

They run each second on the reactor, and before each request in case no reactor is running.
"""

from datetime import datetime, timedelta

from twisted.internet import reactor
from twisted.internet.task import LoopingCall

from capsule.app import log
from capsule.pages.kit.capsule import Capsule
from capsule.rules.days import DAY, EARLIEST, Calendar
from capsule.rules.xarkle import hosting
from capsule.store import faults
from capsule.store.daily import excuses, rewinding
from capsule.store.files.folder import NEVER, DataFolder

_PULSE = timedelta(seconds=10)
_A_RESTART = timedelta(minutes=1)


class Timekeeper:
    """It does nothing until visitors can be answered, so a start that fails hides no outage."""

    def __init__(self, capsule: Capsule, folder: DataFolder) -> None:
        self._capsule = capsule
        self._store = capsule.store
        self._folder = folder
        self._timer = LoopingCall(lambda: self.keep(capsule.clock()))
        self._warn_once = log.warning_once()
        self._kept = self._pulsed = NEVER
        self._complained = self._begun = False
        # A start, a failed write and a slow clock set this. The next pulse that succeeds clears it.
        self.is_down = True

    def __enter__(self) -> "Timekeeper":
        reactor.callWhenRunning(self._timer.start, 1)
        return self

    def __exit__(self, *_: object) -> None:
        if self._timer.running:
            self._timer.stop()

    def keep(self, now: datetime) -> None:
        if (now := now.replace(microsecond=0)) == self._kept:
            return
        if now < self._kept and self._timer.running:
            # In someone else's server, the timer would wait for the clock to come back to its turn.
            self._timer.reset()
        self._kept = now
        try:
            self._keep(now)
        except Exception as error:
            if faults.kind_of_fault(error):
                self.is_down = True
            else:  # A bug here must not stop the timer, nor cost a visitor their page.
                log.bug(error)

    def _keep(self, now: datetime) -> None:
        self._store.db.watch.check()
        if now < EARLIEST:
            self.is_down = True
            self._complain(now)
            return
        if self._store.days.calendar().lag(now):
            self.is_down = True
        elif self.is_down or not self._pulsed <= now < self._pulsed + _PULSE:
            self._pulse(now)
        if not self._begun:
            self._begin(now)
        self._settle_calendar(now)
        self._store.attendances.summarise()
        self._store.cabinet.summarise()
        self._catch_up_tables(int(now.timestamp()))

    def _pulse(self, now: datetime) -> None:
        """Make up for any time since visitors were last being answered, and move that mark."""
        if self.is_down:
            self._store.db.try_writing()
        # The mark is read and moved under the write lock, so two servers count a gap once.
        with self._store.writing(then=lambda: self._move_mark(now)):
            mark = excuses.last_up(self._store, max(self._folder.last_answered(), self._pulsed))
            # Without a timer, as under CGI, a gap may only mean that nobody came.
            is_gap = self._timer.running and abs(now - mark) > _A_RESTART
            if is_gap or self.is_down or now < mark:
                self._store.rooms.resume(int(mark.timestamp()), int(now.timestamp()))
            outage = excuses.note_outage(self._store, mark, now) if is_gap else None
        if outage:
            log.say(str(outage))

    def _move_mark(self, now: datetime) -> None:
        self.is_down, self._pulsed = False, now
        try:
            self._folder.note_answering(now)
        except OSError as error:
            self._warn_once(f"Cannot keep track of outages. {faults.in_words(error)}")

    def _begin(self, now: datetime) -> None:
        zone, closing = self._capsule.settings.timezone, self._store.closing
        if old_zone := closing.adopt_zone(zone, now):
            log.say(
                f"The time zone has changed from {old_zone} to {zone}. Open days keep their time."
            )
        self._begun = True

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
