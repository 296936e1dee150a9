"""A visitor's certificate, from whatever the server in front put in the environ."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from jetforce.app.base import EnvironDict

_FINGERPRINT = re.compile("(?:sha256:)?([0-9a-f]{64})")


class Certificate(NamedTuple):
    fingerprint: str
    starts: datetime | None  # not every server passes dates
    ends: datetime | None

    @classmethod
    def of(cls, environ: EnvironDict) -> "Certificate | None":
        digest = _FINGERPRINT.fullmatch(environ.get("TLS_CLIENT_HASH", "").lower())
        if digest is None:
            return None
        return cls(
            digest[1],
            _moment(environ.get("TLS_CLIENT_NOT_BEFORE", "")),
            _moment(environ.get("TLS_CLIENT_NOT_AFTER", "")),
        )


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
