"""A capsule's database, opened, with its parts wired together."""

from contextlib import AbstractContextManager
from datetime import date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from capsule.rules.coach import Coach
from capsule.rules.days import Calendar
from capsule.rules.scoring import FARKLE
from capsule.store.boards import Boards
from capsule.store.codes import Codes
from capsule.store.database import open_database, reading, writing
from capsule.store.games import Games
from capsule.store.keyring import Keyring
from capsule.store.players import Players
from capsule.store.podiums import Podiums
from capsule.store.records import Records
from capsule.store.rooms import Rooms
from capsule.store.tables import Tables
from capsule.store.tournaments import Tournaments


class Store:
    def __init__(self, path: Path, patience: float = 10.0, may_be_new: bool = True) -> None:
        self.db = open_database(path, patience, may_be_new)
        self.coach = Coach(FARKLE)
        self.keyring = Keyring(self.db.execute("SELECT master_secret FROM capsule").fetchone()[0])
        self.podiums = Podiums(self.db)
        self.players = Players(self.db, self.keyring, self.podiums)
        self.codes = Codes(self.db)
        self.games = Games(self.db, self.keyring, self.podiums, self.coach)
        self.boards = Boards(self.db)
        self.tournaments = Tournaments(self.db)
        self.records = Records(self.db)
        self.rooms = Rooms(self.db)
        self.tables = Tables(self.db, self.keyring, self.rooms)

    def writing(self) -> AbstractContextManager[None]:
        return writing(self.db)

    def reading(self) -> AbstractContextManager[None]:
        return reading(self.db)

    def calendar(self, zone: ZoneInfo, now: datetime) -> Calendar:
        """The calendar for `zone`, in which days that ended under an earlier zone stay final."""
        query = "SELECT timezone, final_through FROM capsule"
        old_zone, stored = self.db.execute(query).fetchone()
        final_through = date.fromisoformat(stored)
        if old_zone != zone.key:
            if old_zone is not None:
                final_through = Calendar(ZoneInfo(old_zone), final_through).at(now).last_final
            self.db.execute(
                "UPDATE capsule SET timezone = ?, final_through = ?", [zone.key, str(final_through)]
            )
        return Calendar(zone, final_through)

    def close(self) -> None:
        self.db.close()
