"""What a restore finds in the place that it is to take. Finding out changes nothing."""

from contextlib import closing, suppress
from datetime import date
from typing import Literal, NamedTuple

from capsule.store.daily.days import Redraw
from capsule.store.database import as_it_is
from capsule.store.faults import StorageFault, UnusableData, reading_values
from capsule.store.files.folder import DataFolder
from capsule.store.store import Store
from capsule.store.upkeep.backups import Contents, copy_at_rest, scratch_folder
from capsule.store.upkeep.differences import Differences, differences


class Seen(NamedTuple):
    """What the world has seen of a capsule, and a restore therefore cannot take back."""

    numbers: dict[str, int]
    final_through: date
    redraws: list[Redraw]
    moves: dict[date, set[str]]  # those of each open day
    voids: dict[date, set[str]]  # each void day's `moves_seen`

    @classmethod
    @reading_values()
    def of(cls, store: Store) -> "Seen":
        def by_day(query: str) -> dict[date, set[str]]:
            rows = store.db.execute(query)
            return {date.fromisoformat(day): set((moves or "").split()) for day, moves in rows}

        moves = """SELECT day, group_concat(printf('%d.%d.%d.%s.%s',
                player_id, round, number, outcome, kept), ' ') FROM rolls
            WHERE day > (SELECT final_through FROM capsule) AND outcome != 'open' GROUP BY day"""
        voids = "SELECT day, moves_seen FROM days WHERE void"
        final_through = store.days.calendar().final_through
        redraws = store.days.redraws()
        return cls(store.numbers.last(), final_through, redraws, by_day(moves), by_day(voids))


class Outlook(NamedTuple):
    found: Literal["nothing", "unreadable", "another capsule", "this capsule"]
    accounts: int = 0
    # These two are known only if it finds this capsule.
    differences: Differences | None = None
    seen: Seen | None = None
    is_partial: bool = False  # if the database here may have lost its latest writes


def compare(folder: DataFolder, backup: Contents) -> Outlook:
    """Gives as much as can be found out, since the capsule's database may be damaged."""
    whole = folder.kept_by_unfinished_restore()
    database = (whole or folder).database
    if not database.exists():
        return Outlook("unreadable" if folder.has_held_a_database() else "nothing")
    accounts = 0
    with (
        closing(Store(backup.folder.database)) as saved,
        suppress(StorageFault, UnusableData),
        scratch_folder(backup.folder.path) as copy,
    ):
        copy_at_rest(database, copy)
        with as_it_is(copy.database) as db:  # which also works if a later version wrote it
            accounts = db["players"].count
        with closing(Store(copy.database, may_be_new=False)) as capsule:
            if capsule.db.master_secret != saved.db.master_secret:
                return Outlook("another capsule", accounts)
            found = differences(capsule, copy.database, saved)
            is_partial = folder.swap_note.exists() and not whole
            return Outlook("this capsule", accounts, found, Seen.of(capsule), is_partial)
    return Outlook("unreadable", accounts)
