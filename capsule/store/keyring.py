"""Everything that derives from the master secret: dice and the tokens in links."""

import hashlib
import hmac
from datetime import date
from functools import lru_cache, partial

from capsule.rules import dice
from capsule.rules.game import Roller

_OPEN_DAYS = 2


class Keyring:
    def __init__(self, master: bytes) -> None:
        self._master = master
        self._token_key = self.secret("tokens")
        self.day_secret = lru_cache(_OPEN_DAYS)(partial(dice.day_secret, master))

    def secret(self, purpose: str) -> bytes:
        return hmac.digest(self._master, f"secret:{purpose}".encode(), "sha256")

    def roller(self, day: date, player_id: int) -> Roller:
        return dice.roller(self.day_secret(day), player_id)

    def token(self, *state: object) -> str:
        """80 unguessable bits that stand for this state and no other."""
        message = "\0".join(map(str, state)).encode()
        return hashlib.blake2b(message, key=self._token_key, digest_size=10).hexdigest()


def same_token(offered: str, expected: str) -> bool:
    return hmac.compare_digest(offered.encode(), expected.encode())
