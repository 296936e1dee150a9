"""A visitor's certificate, from whatever the server in front put in the environ."""

import re
from datetime import UTC, date, datetime
from typing import NamedTuple

from jetforce.app.base import EnvironDict

from capsule.rules.text import lines
from capsule.store.people.devices import Device

_LONGEST_NAME = 40
_FINGERPRINT = re.compile("(?:sha256:)?([0-9a-f]{64})")


class Certificate(NamedTuple):
    fingerprint: str
    starts: datetime | None  # not every server passes dates
    ends: datetime | None
    subject: str

    @classmethod
    def of(cls, environ: EnvironDict) -> "Certificate | None":
        digest = _FINGERPRINT.fullmatch(environ.get("TLS_CLIENT_HASH", "").lower())
        if digest is None:
            return None
        return cls(
            digest[1],
            _moment(environ.get("TLS_CLIENT_NOT_BEFORE", "")),
            _moment(environ.get("TLS_CLIENT_NOT_AFTER", "")),
            environ.get("TLS_CLIENT_SUBJECT_CN") or environ.get("REMOTE_USER", ""),
        )

    def device(self, added: date) -> Device:
        # gmid passes the whole subject, as in /O=Home/CN=Phone.
        found = re.search("/CN=([^/]*)", self.subject)
        name = (found[1] if found else self.subject).strip()
        legible = name.isprintable() and name[:1].isalnum() and not lines.is_blank(name)
        usable = legible and lines.length(name) <= _LONGEST_NAME
        expires = str(self.ends.date()) if self.ends else None
        return Device(self.fingerprint, str(added), expires, name if usable else None)


def _moment(spelled: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(spelled)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
