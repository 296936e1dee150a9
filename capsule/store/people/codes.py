"""One-time codes that add a certificate to an account. Only their hashes are kept."""

import hashlib
import json
import secrets
import unicodedata
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from capsule.rules.refusal import BadCode
from capsule.store.database import Database

LINK_LIFETIME = timedelta(minutes=10)

# Crockford's base 32, which leaves out the letters that are misread as digits.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")
_GROUP = 4
_LINK_GROUPS = 2
_RECOVERY_GROUPS = 5


def _bare(typed: str) -> str:
    upper = unicodedata.normalize("NFKC", typed).upper().translate(_MISREAD)
    return "".join(filter(str.isalnum, upper))


def _digest(typed: str) -> str:
    return hashlib.sha256(_bare(typed).encode()).hexdigest()


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


class Code(NamedTuple):
    player_id: int
    kind: str
    expires: str | None


class Codes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def new_link_code(self, player_id: int, now: datetime) -> str:
        return self._issue(player_id, "link", _LINK_GROUPS, _stamp(now + LINK_LIFETIME))

    def new_recovery_code(self, player_id: int) -> str:
        return self._issue(player_id, "recovery", _RECOVERY_GROUPS, None)

    def _issue(self, player_id: int, kind: str, groups: int, expires: str | None) -> str:
        code = "-".join(
            "".join(secrets.choice(_ALPHABET) for _ in range(_GROUP)) for _ in range(groups)
        )
        row = {"digest": _digest(code), "player_id": player_id, "kind": kind, "expires": expires}
        with self._db.writing():
            self._db.table("codes").insert(row, replace=True)
        return code

    def has_recovery_code(self, player_id: int) -> bool:
        query = "SELECT 1 FROM codes WHERE player_id = ? AND kind = 'recovery'"
        return bool(self._db.value(query, [player_id]))

    def kind_within(self, typed: str) -> str | None:
        """The kind of any unused code that stands anywhere in a text."""
        bare, lengths = _bare(typed), (_LINK_GROUPS * _GROUP, _RECOVERY_GROUPS * _GROUP)
        parts = {bare[at : at + length] for length in lengths for at in range(len(bare))}
        query = "SELECT kind FROM codes WHERE digest IN (SELECT value FROM json_each(?))"
        kind: str | None = self._db.value(query, [json.dumps(list(map(_digest, parts)))])
        return kind

    def redeem(self, typed: str, now: datetime) -> Code:
        """Use a code up."""
        digest = _digest(typed)
        with self._db.writing():
            query = "SELECT player_id, kind, expires FROM codes WHERE digest = ?"
            code = self._db.row(Code, query, [digest])
            if code is None:
                raise BadCode("code_unknown")
            # A code made while the clock ran ahead must not last until the clock catches up.
            if code.expires and not _stamp(now) < code.expires <= _stamp(now + 2 * LINK_LIFETIME):
                raise BadCode("code_expired")
            self._db.table("codes").delete(digest)
        return code
