"""One-time codes that add a certificate to an account. Only their hashes are kept."""

import hashlib
import secrets
import unicodedata
from datetime import UTC, datetime, timedelta

from sqlite_utils import Database

from capsule.rules.refusal import BadCode
from capsule.store.database import writing

LINK_LIFETIME = timedelta(minutes=10)

# Crockford's base 32, which leaves out the letters that are misread as digits.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")
_GROUP = 4
_LINK_GROUPS = 2
_RECOVERY_GROUPS = 5


def _digest(typed: str) -> str:
    upper = unicodedata.normalize("NFKC", typed).upper().translate(_MISREAD)
    return hashlib.sha256("".join(filter(str.isalnum, upper)).encode()).hexdigest()


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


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
        self._db.execute(
            "INSERT OR REPLACE INTO codes VALUES (?, ?, ?, ?)",
            [_digest(code), player_id, kind, expires],
        )
        return code

    def has_recovery_code(self, player_id: int) -> bool:
        query = "SELECT 1 FROM codes WHERE player_id = ? AND kind = 'recovery'"
        return self._db.execute(query, [player_id]).fetchone() is not None

    def redeem(self, typed: str, now: datetime) -> tuple[int, str]:
        """Use a code up. Gives its player and its kind."""
        digest = _digest(typed)
        with writing(self._db):
            row = self._db.execute(
                "SELECT player_id, kind, expires FROM codes WHERE digest = ?", [digest]
            ).fetchone()
            if row is None:
                raise BadCode("code_unknown")
            player_id, kind, expires = row
            if expires is not None and expires <= _stamp(now):
                raise BadCode("code_expired")
            self._db.execute("DELETE FROM codes WHERE digest = ?", [digest])
        return player_id, kind
