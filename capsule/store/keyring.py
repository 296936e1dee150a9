"""Everything that derives from the master secret: dice and the tokens in links."""

import hashlib
import hmac
from datetime import date

from capsule.rules import dice


class Keyring:
    def __init__(self, master: bytes) -> None:
        self._master = master
        self._token_key = self.secret("tokens")

    def secret(self, purpose: str) -> bytes:
        return hmac.digest(self._master, f"secret:{purpose}".encode(), "sha256")

    def day_secret(self, day: date, draw: int) -> bytes:
        return dice.day_secret(self._master, day, draw)

    def token(self, *state: object) -> str:
        """80 unguessable bits that stand for this state and no other."""
        message = "\0".join(map(str, state)).encode()
        return hashlib.blake2b(message, key=self._token_key, digest_size=10).hexdigest()
