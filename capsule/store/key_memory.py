"""Which server key the capsule's visitors have seen."""

from pathlib import Path

from capsule.store.database import Database, as_it_is

# These stand in place of a fingerprint.
FORGOTTEN = "forgotten"  # the operator has accepted a new key
UNKNOWN = "unknown"  # there was a key, but nothing says which


def recall(database: Path) -> str | None:
    """This changes nothing, and so can be asked before an upgrade."""
    with as_it_is(database) as db:
        return next((row.get("key_fingerprint") for row in db.table("capsule").rows), None)


def remember(db: Database, fingerprint: str | None) -> None:
    with db.writing():
        query = "UPDATE capsule SET key_fingerprint = :new WHERE key_fingerprint IS NOT :new"
        db.execute(query, {"new": fingerprint})
