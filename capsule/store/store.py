"""A capsule's database, opened, with its parts wired together."""

from collections.abc import Callable
from pathlib import Path

from capsule.store.daily.attendance import Attendances
from capsule.store.daily.cabinet import Cabinet
from capsule.store.daily.closing import Closing
from capsule.store.daily.contests import Contests
from capsule.store.daily.days import Days
from capsule.store.daily.games import Games
from capsule.store.daily.house import House
from capsule.store.daily.leaderboards import Leaderboards
from capsule.store.daily.records import Records
from capsule.store.daily.tournaments import Tournaments
from capsule.store.database import Database
from capsule.store.keyring import Keyring
from capsule.store.numbers import Numbers
from capsule.store.people.codes import Codes
from capsule.store.people.devices import Devices
from capsule.store.people.leagues import Leagues
from capsule.store.people.players import Players
from capsule.store.people.remarks import Remarks
from capsule.store.people.spent_links import SpentLinks
from capsule.store.xarkle.rooms import Rooms


class Store:
    def __init__(
        self, path: Path, may_be_new: bool = True, before_upgrade: Callable[[], None] | None = None
    ) -> None:
        self.db = db = Database(path, may_be_new, before_upgrade)
        self.writing, self.reading, self.close = db.writing, db.reading, db.close
        self.undoable = db.atomic  # a part of a transaction that can fail alone
        self.keyring = Keyring(db.master_secret)
        self.days = Days(db)
        self.numbers = Numbers(db)
        self.players = Players(db, self.numbers)
        self.devices = Devices(db, self.keyring, self.players)
        self.codes = Codes(db)
        self.spent_links = SpentLinks(db)
        self.house = House(db, self.keyring, self.days)
        self.games = Games(db, self.keyring, self.days, self.house)
        self.contests = Contests(self.days, self.house, self.games)
        self.leaderboards = Leaderboards(db)
        self.tournaments = Tournaments(db, self.days)
        self.attendances = Attendances(db, self.days)
        self.cabinet = Cabinet(db, self.days, self.tournaments)
        self.records = Records(db, self.attendances, self.cabinet)
        self.closing = Closing(db, self.days, self.attendances, self.house)
        self.leagues = Leagues(db, self.numbers)
        self.remarks = Remarks(db)
        self.rooms = Rooms(db, self.keyring)

    def changes(self) -> int:
        """Counts every transaction that has changed anything."""
        return int(self.db.value("SELECT changes FROM capsule"))
