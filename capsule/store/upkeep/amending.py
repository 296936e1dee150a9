"""The few ways in which an unpacked backup is changed before it takes a capsule's place."""

from contextlib import closing
from datetime import date, datetime

from capsule.rules.days import DAY
from capsule.store import key_memory
from capsule.store.daily import excuses
from capsule.store.files.folder import DataFolder
from capsule.store.people import moderation
from capsule.store.store import Store
from capsule.store.upkeep import census
from capsule.store.upkeep.backups import Contents
from capsule.store.upkeep.outlook import Outlook, Seen

_PLAYED_ON_PUBLISHED_DICE = """SELECT day FROM daily_games WHERE NOT finished
    AND draw < (SELECT max(draw) FROM redraws WHERE day BETWEEN first AND last)"""


def amend(backup: Contents, folder: DataFolder, outlook: Outlook, now: datetime) -> list[date]:
    """Gives the days that it makes void."""
    voided = []
    with closing(Store(backup.folder.database)) as store:
        first_open = store.days.calendar().final_through + DAY
        if outlook.seen and outlook.differences:
            store.numbers.skip_to(outlook.seen.numbers)
            store.closing.carry_over(outlook.seen.final_through, outlook.seen.redraws)
            voided = _void_seen_dice(store, outlook.seen, outlook.differences.only_here.games, now)
        store.closing.excuse(excuses.span(store, first_open, store.days.calendar().today(now)))
        store.rooms.resume(0, int(now.timestamp()))  # every Xarkle clock starts afresh
        is_keyless = backup.is_bare and census.accounts(store.db) and not folder.key.exists()
        if is_keyless and not key_memory.recall(backup.folder.database):
            key_memory.remember(store.db, key_memory.UNKNOWN)
    return voided


def _void_seen_dice(store: Store, seen: Seen, losing_moves: list[str], now: datetime) -> list[date]:
    """An open day is void if it loses moves, and stays so until a backup brings them all back."""
    saved = Seen.of(store)
    staying = [
        day for day, made in seen.voids.items() if not made or made - saved.moves.get(day, set())
    ]
    losing = {day: made for day, made in seen.moves.items() if str(day) in losing_moves}
    published = map(date.fromisoformat, store.db.column(_PLAYED_ON_PUBLISHED_DICE))
    last_final = store.days.calendar().due_final(now)
    days = sorted(day for day in {*losing, *staying, *published} if day > last_final)
    for day in days:
        made = seen.voids.get(day, set()) | losing.get(day, set())
        moderation.set_day_void(store, day, True, int(now.timestamp()))
        store.closing.note(day, moves_seen=" ".join(sorted(made)))
    return [day for day in days if day not in saved.voids]
