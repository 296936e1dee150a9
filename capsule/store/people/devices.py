"""The certificates that open each account, and what is remembered of those that left one."""

from typing import NamedTuple

from capsule.store.database import Database
from capsule.store.keyring import Keyring
from capsule.store.people.players import Players


class Device(NamedTuple):
    fingerprint: str
    added: str
    expires: str | None  # None if the server in front passed no dates
    name: str | None = None


class Past(NamedTuple):
    """What is remembered of a certificate after it leaves an account, under a keyed hash."""

    accounts_left: int = 0
    banned: bool = False  # True if the last account that it left is banned


class Devices:
    def __init__(self, db: Database, keyring: Keyring, players: Players) -> None:
        self._db = db
        self._keyring = keyring
        self._players = players

    def of(self, player_id: int) -> list[Device]:
        query = """SELECT fingerprint, added, nullif(expires, '') AS expires, name
            FROM certificates WHERE player_id = ? ORDER BY added, fingerprint"""
        return self._db.rows(Device, query, [player_id])

    def ever_of(self, player_id: int) -> set[str]:
        """The keyed hashes of the certificates that open this account, or that last left it."""
        query = "SELECT digest FROM released_certificates WHERE player_id = ?"
        present = (self._digest(each.fingerprint) for each in self.of(player_id))
        return {*present, *self._db.column(query, [player_id])}

    def add(self, player_id: int, device: Device) -> None:
        row = device._asdict() | {"player_id": player_id, "expires": device.expires or ""}
        with self._db.writing():
            self._db.table("certificates").insert(row)
            # A certificate that has played today for one account gets no second game on another.
            self._db.execute(
                """UPDATE accounts SET sits_out = last_played FROM released_certificates
                WHERE id = :id AND digest = :digest AND last_played > max(coalesce(sits_out, ''),
                    (SELECT coalesce(max(day), '') FROM daily_games WHERE player_id = :id))""",
                {"id": player_id, "digest": self._digest(device.fingerprint)},
            )

    def describe(self, device: Device) -> None:
        """Fill in what an earlier version, or another door, did not know of a certificate."""
        with self._db.writing():
            self._db.execute(
                """UPDATE certificates SET name = coalesce(:name, name),
                expires = coalesce(:expires, expires) WHERE fingerprint = :fingerprint""",
                device._asdict(),
            )

    def remove(self, player_id: int, fingerprint: str) -> None:
        with self._db.writing():
            self._db.table("certificates").delete(fingerprint)
            self._db.execute(
                """REPLACE INTO released_certificates (digest, times, player_id, last_played)
                SELECT ?, ?, id, max(coalesce(sits_out, ''),
                    (SELECT coalesce(max(day), '') FROM daily_games WHERE player_id = id))
                FROM accounts WHERE id = ?""",
                [self._digest(fingerprint), self.past(fingerprint).accounts_left + 1, player_id],
            )
            # If the certificate was stolen, the thief may have used it to get a link code.
            self._db.table("codes").delete_where("player_id = ? AND kind = 'link'", [player_id])
            self._players.spend_links(player_id)

    def past(self, fingerprint: str) -> Past:
        query = """SELECT times AS accounts_left, banned FROM released_certificates
            LEFT JOIN accounts ON id = player_id WHERE digest = ?"""
        return self._db.row(Past, query, [self._digest(fingerprint)]) or Past()

    def _digest(self, fingerprint: str) -> str:
        return self._keyring.token("released", fingerprint)
