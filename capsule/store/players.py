"""Players, their names and their certificates."""

from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from capsule.rules.names import clean_name, name_key
from capsule.rules.refusal import BadName
from capsule.store.database import writing
from capsule.store.keyring import Keyring
from capsule.store.podiums import Podiums

_COLUMNS = "id, name, joined, plain, banned, revision"


class Player(NamedTuple):
    id: int
    name: str | None  # None once the account is deleted
    joined: str
    plain: bool
    banned: bool
    revision: int  # counts changes to the account, so each link to one is good only once


class Device(NamedTuple):
    fingerprint: str
    added: str
    expires: str


class Players:
    def __init__(self, db: Database, keyring: Keyring, podiums: Podiums) -> None:
        self._db = db
        self._keyring = keyring
        self._podiums = podiums

    def holding(self, fingerprint: str) -> Player | None:
        return self._one(
            "id = (SELECT player_id FROM certificates WHERE fingerprint = ?)", fingerprint
        )

    def numbered(self, player_id: int) -> Player | None:
        return self._one("id = ?", player_id)

    def named(self, name: str) -> Player | None:
        return self._one("name_key = ?", name_key(name))

    def _one(self, condition: str, value: object) -> Player | None:
        query = f"SELECT {_COLUMNS} FROM players WHERE {condition}"
        row = self._db.execute(query, [value]).fetchone()
        return Player._make(row) if row else None

    def everyone(self) -> list[Player]:
        rows = self._db.execute(f"SELECT {_COLUMNS} FROM players ORDER BY id")
        return list(map(Player._make, rows))

    def sign_up(self, typed_name: str, day: date) -> int:
        with writing(self._db):
            name = self._free_name(typed_name, None)
            cursor = self._db.execute(
                "INSERT INTO players (name, name_key, joined) VALUES (?, ?, ?)",
                [name, name_key(name), str(day)],
            )
        assert cursor.lastrowid is not None
        return cursor.lastrowid

    def rename(self, player_id: int, typed_name: str) -> str:
        with writing(self._db):
            name = self._free_name(typed_name, player_id)
            self._change(player_id, name=name, name_key=name_key(name))
        return name

    def _free_name(self, typed_name: str, player_id: int | None) -> str:
        name = clean_name(typed_name)
        holder = self.named(name)
        if holder and holder.id != player_id:
            raise BadName("name_taken", name=name)
        return name

    def set_plain(self, player_id: int, plain: bool) -> None:
        self._change(player_id, plain=plain)

    def set_banned(self, player_id: int, banned: bool) -> None:
        with writing(self._db):
            self._change(player_id, banned=banned)
            self._db.execute("UPDATE games SET hidden = ? WHERE player_id = ?", [banned, player_id])
            games = self._db.execute(
                "SELECT day, score FROM games WHERE player_id = ?", [player_id]
            ).fetchall()
            for day, score in games:
                self._podiums.follow(date.fromisoformat(day), score)

    def delete(self, player_id: int) -> None:
        """Forget who it was. The games stay, since other players' places rest on them."""
        with writing(self._db):
            for device in self.devices(player_id):
                self._release(device.fingerprint)
            self._db.execute("DELETE FROM codes WHERE player_id = ?", [player_id])
            self._change(player_id, name=None, name_key=None, plain=False)

    def spend_links(self, player_id: int) -> None:
        self._change(player_id)

    def _change(self, player_id: int, **columns: object) -> None:
        changes = "".join(f"{column} = ?, " for column in columns)
        self._db.execute(
            f"UPDATE players SET {changes}revision = revision + 1 WHERE id = ?",
            [*columns.values(), player_id],
        )

    def devices(self, player_id: int) -> list[Device]:
        rows = self._db.execute(
            """SELECT fingerprint, added, expires FROM certificates
            WHERE player_id = ? ORDER BY added, fingerprint""",
            [player_id],
        )
        return list(map(Device._make, rows))

    def add_device(self, player_id: int, fingerprint: str, day: date, expires: date) -> None:
        self._db.execute(
            "INSERT INTO certificates VALUES (?, ?, ?, ?)",
            [fingerprint, player_id, str(day), str(expires)],
        )

    def remove_device(self, player_id: int, fingerprint: str) -> None:
        with writing(self._db):
            self._release(fingerprint)
            # Whoever holds a lost phone may have asked for a link code with it.
            self._db.execute("DELETE FROM codes WHERE player_id = ? AND kind = 'link'", [player_id])
            self._change(player_id)

    def _release(self, fingerprint: str) -> None:
        self._db.execute("DELETE FROM certificates WHERE fingerprint = ?", [fingerprint])
        self._db.execute(
            """INSERT INTO released_certificates VALUES (?, 1)
            ON CONFLICT (digest) DO UPDATE SET times = times + 1""",
            [self._keyring.token("released", fingerprint)],
        )

    def newcomer_token(self, fingerprint: str) -> str:
        """Changes when a certificate leaves an account, so Back cannot sign it up again."""
        released = self._db.execute(
            "SELECT times FROM released_certificates WHERE digest = ?",
            [self._keyring.token("released", fingerprint)],
        ).fetchone()
        return self._keyring.token("newcomer", fingerprint, released[0] if released else 0)
