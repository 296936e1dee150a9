"""Making an unpacked backup ready to take a capsule's place, which is left as it is."""

from contextlib import closing, suppress
from datetime import date, datetime
from typing import Literal, NamedTuple

from capsule.rules.days import DAY
from capsule.store import key_memory
from capsule.store.daily import excuses
from capsule.store.database import as_it_is
from capsule.store.faults import StorageFault, UnusableData, reading_values
from capsule.store.files.folder import DataFolder
from capsule.store.people import moderation
from capsule.store.store import Store
from capsule.store.upkeep import census
from capsule.store.upkeep.backups import Contents, copy_at_rest, scratch_folder
from capsule.store.upkeep.losses import Losses, losses

_PLAYED_ON_PUBLISHED_DICE = """SELECT day FROM daily_games WHERE NOT finished
    AND draw < (SELECT max(draw) FROM redraws WHERE day BETWEEN first AND last)"""


class Outlook(NamedTuple):
    """What a restore finds in the place that it is to take."""

    found: Literal["nothing", "unreadable", "another capsule", "this capsule"]
    accounts: int = 0
    losses: Losses | None = None  # only if it finds this capsule
    void_days: tuple[date, ...] = ()


def prepare(folder: DataFolder, backup: Contents, now: datetime) -> Outlook:
    with closing(Store(backup.folder.database)) as store:
        calendar = store.days.calendar()
        # Whatever was played on these days may be lost.
        store.closing.excuse(excuses.span(store, calendar.final_through + DAY, calendar.today(now)))
        store.rooms.resume(0, int(now.timestamp()))
        outlook = Outlook("unreadable" if folder.has_held_a_database() else "nothing")
        if folder.database.exists():
            outlook = _compare(folder, backup, store, now)
        is_keyless = backup.is_bare and census.accounts(store.db) and not folder.key.exists()
        if is_keyless and not key_memory.recall(backup.folder.database):
            key_memory.remember(store.db, key_memory.UNKNOWN)
    return outlook


def _compare(folder: DataFolder, backup: Contents, store: Store, now: datetime) -> Outlook:
    """Gives as much as can be found out, since the capsule's database may be damaged."""
    accounts = 0
    with (
        suppress(StorageFault, UnusableData),
        scratch_folder(backup.folder.path) as copy,
        reading_values(),
    ):
        copy_at_rest(folder.database, copy)
        with as_it_is(copy.database) as db:  # which also works if a later version wrote it
            accounts = db["players"].count
        with closing(Store(copy.database, may_be_new=False)) as capsule:
            if capsule.db.master_secret != store.db.master_secret:
                return Outlook("another capsule", accounts)
            store.numbers.skip_to(capsule.numbers.last())
            store.closing.carry_over(capsule.days)
            lost = losses(capsule, copy.database, store)
            return Outlook("this capsule", accounts, lost, _void_seen_dice(store, lost, now))
    return Outlook("unreadable", accounts)


def _void_seen_dice(store: Store, lost: Losses, now: datetime) -> tuple[date, ...]:
    seen = {*lost.games, *map(date.fromisoformat, store.db.column(_PLAYED_ON_PUBLISHED_DICE))}
    last_final = store.days.calendar().due_final(now)
    days = tuple(day for day in sorted(seen) if day > last_final and not store.days.is_void(day))
    for day in days:
        moderation.set_day_void(store, day, True, int(now.timestamp()))
    return days
