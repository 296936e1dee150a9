"""Which key a capsule uses, whether it needs one, and what state that key is in."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from capsule.store import key_memory
from capsule.store.files.folder import DataFolder
from capsule.store.files.listening import Listening
from capsule.store.upkeep.certificate import KeyPair

State = Literal[
    "sound",
    "unneeded",  # another server talks to visitors, with a key of its own
    "not_made_yet",  # the next start makes the key
    "no_certificate",  # the key is sound, and the next start makes its certificate
    "bad_certificate",  # the key is sound, but the certificate is damaged or is another key's
    "missing",
    "damaged",
    "another",  # a sound key, but not the one that visitors know
    "unusable",  # something is wrong with the files that --certfile and --keyfile name
]


class ServerKey(NamedTuple):
    state: State
    files: KeyPair
    is_named: bool = False  # by --certfile, instead of being the data folder's own
    last_named: KeyPair | None = None  # by the --certfile of the last start

    @property
    def to_save(self) -> KeyPair | None:
        """A key that can be read is worth a backup, unless it is known to be the wrong one."""
        return self.files if self.state != "another" and self.files.fingerprint() else None

    @property
    def is_lost(self) -> bool:
        """Whether the capsule needs a key that it does not have."""
        return not self.to_save and self.state not in ("unneeded", "not_made_yet")


def server_key(
    folder: DataFolder, named: KeyPair | None = None, is_behind: bool | None = None
) -> ServerKey:
    """`named` and `is_behind` are what the options say. This changes nothing.

    If they say nothing, the capsule is taken to be served as it last was.
    """
    own, last = KeyPair.of(folder), Listening.last(folder)
    last_named = KeyPair(*map(Path, last.own_keys)) if last and last.own_keys else None
    if named is None and is_behind is None:
        named, is_behind = last_named, last is not None and last.is_behind
    if named:
        # An authority's renewals may change this key, so it is not held to the one before.
        return ServerKey("unusable" if named.fault() else "sound", named, is_named=True)
    if is_behind:
        return ServerKey("unneeded", own)
    last_served = (last_named or own) if last and not last.is_behind else None
    return ServerKey(_state(folder, last_served), own, last_named=last_named)


def _is_expected(found: str | None, folder: DataFolder, last_served: KeyPair | None) -> bool:
    """Whether a key with this fingerprint, or the lack of one, is what the capsule should have."""
    if not folder.database.exists():
        return True
    remembered = key_memory.recall(folder.database)
    if remembered is None and last_served:  # The version that served it remembered no keys.
        return found is not None and found == last_served.fingerprint()
    if remembered == key_memory.UNKNOWN:
        return found is not None
    return remembered in (None, key_memory.FORGOTTEN, found)


def _state(folder: DataFolder, last_served: KeyPair | None) -> State:
    own = KeyPair.of(folder)
    found = own.fingerprint()
    is_expected = _is_expected(found, folder, last_served)
    # A link to nothing counts as a file, since a start could not make one in its place.
    has_key, has_certificate = os.path.lexists(own.key), os.path.lexists(own.certificate)
    if not found:
        if is_expected and not has_key and not has_certificate:
            return "not_made_yet"
        return "damaged" if own.key.exists() else "missing"
    if not is_expected:
        return "another"
    if not has_certificate:
        return "no_certificate"
    return "bad_certificate" if own.fault() else "sound"
