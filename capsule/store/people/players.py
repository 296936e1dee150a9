"""Players and their names."""

from datetime import date
from typing import NamedTuple

from capsule.rules.refusal import BadName
from capsule.rules.text.names import clean_name, look, name_key
from capsule.store.database import Database
from capsule.store.numbers import Numbers


class Player(NamedTuple):
    id: int
    name: str | None  # None once the account is deleted
    joined: str
    plain: bool
    banned: bool
    declined_recovery: bool
    link: str | None
    link_hushed: bool  # by the operator
    name_locked: bool  # by the operator
    sits_out: str | None  # the last day on which a certificate of theirs played for another account
    revision: int  # counts changes to the account, so each link to one is good only once

    def may_play(self, day: date) -> bool:
        return str(day) > (self.sits_out or "")


class Players:
    def __init__(self, db: Database, numbers: Numbers) -> None:
        self._db = db
        self._numbers = numbers

    def holding(self, fingerprint: str) -> Player | None:
        holder = "SELECT player_id FROM certificates WHERE fingerprint = ?"
        return self._where(f"id = ({holder})", fingerprint)

    def numbered(self, player_id: int) -> Player | None:
        return self._where("id = ?", player_id)

    def name_of(self, player_id: int) -> str | None:
        player = self.numbered(player_id)
        return player.name if player else None

    def named(self, name: str) -> Player | None:
        return self._where("name_key = ?", name_key(name))

    def _where(self, condition: str, value: object) -> Player | None:
        return next(iter(self._db.select(Player, f"accounts WHERE {condition}", [value])), None)

    def sign_up(self, typed_name: str, day: date) -> int:
        with self._db.writing():
            row = self._free_name(typed_name, None) | {"joined": str(day)}
            player_id = self._numbers.take("accounts")
            self._db.table("accounts").insert({"id": player_id, **row})
        return player_id

    def rename(self, player_id: int, typed_name: str, lock: bool = False) -> str:
        with self._db.writing():
            columns = self._free_name(typed_name, player_id)
            self.change(player_id, name_locked=lock, **columns)
        return columns["name"]

    def _free_name(self, typed_name: str, player_id: int | None) -> dict[str, str]:
        name = clean_name(typed_name)
        columns = {"name": name, "name_key": name_key(name), "look": look(name)}
        holder = self.named(name)
        if holder and holder.id != player_id:
            raise BadName("name_taken", name=name)
        query = "SELECT name FROM accounts WHERE look = ? AND id IS NOT ?"
        if alike := self._db.value(query, [columns["look"], player_id]):
            raise BadName("name_alike", name=alike)
        return columns

    def change(self, player_id: int, **columns: object) -> None:
        with self._db.writing():
            self._db.table("accounts").update(player_id, columns)
            self.spend_links(player_id)

    def spend_links(self, player_id: int) -> None:
        """Stop every link that would change this account from working a second time."""
        with self._db.writing():
            self._db.execute(
                "UPDATE accounts SET revision = revision + 1 WHERE id = ?", [player_id]
            )

    def forget(self, player_id: int) -> None:
        """Erase who it was. The games stay, since other players' places rest on them."""
        with self._db.writing():
            for table in ("codes", "last_links", "remarks"):
                self._db.table(table).delete_where("player_id = ?", [player_id])
            self.change(player_id, name=None, name_key=None, look=None, link=None, plain=False)
            self._db.leave_no_trace("accounts", "certificates", "remarks")
