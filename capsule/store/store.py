"""A capsule's database, opened, with its parts wired together."""

from pathlib import Path

from capsule.store.averages import Averages
from capsule.store.closing import Closing
from capsule.store.codes import Codes
from capsule.store.database import Database
from capsule.store.days import Days
from capsule.store.devices import Devices
from capsule.store.games import Games
from capsule.store.keyring import Keyring
from capsule.store.leaderboards import Leaderboards
from capsule.store.leagues import Leagues
from capsule.store.links import Links
from capsule.store.players import Players
from capsule.store.records import Records
from capsule.store.remarks import Remarks
from capsule.store.rooms import Rooms
from capsule.store.summaries import Summaries
from capsule.store.tournaments import Tournaments


class Store:
    def __init__(self, path: Path, may_be_new: bool = True) -> None:
        self.db = db = Database(path, may_be_new)
        self.writing, self.reading, self.close = db.writing, db.reading, db.close
        self.undoable = db.atomic  # a part of a transaction that can fail alone
        self.keyring = Keyring(db.master_secret)
        self.days = Days(db)
        self.players = Players(db)
        self.devices = Devices(db, self.keyring, self.players)
        self.codes = Codes(db)
        self.links = Links(db)
        self.leaderboards = Leaderboards(db, self.days)
        self.tournaments = Tournaments(db)
        self.averages = Averages(db)
        self.records = Records(db, self.days)
        self.summaries = Summaries(db, self.days, self.leaderboards, self.records)
        self.games = Games(db, self.keyring, self.days, self.leaderboards, self.summaries)
        self.closing = Closing(db, self.days, self.summaries)
        self.leagues = Leagues(db, self.days)
        self.remarks = Remarks(db)
        self.rooms = Rooms(db, self.keyring)

    def changes(self) -> int:
        """Counts every transaction that has changed anything."""
        return int(self.db.value("SELECT changes FROM capsule"))
