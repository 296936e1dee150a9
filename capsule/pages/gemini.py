"""Requests and responses as the pages see them, with no sockets in sight."""

from collections.abc import Callable, Generator
from datetime import datetime
from typing import NamedTuple

INPUT = 10
SUCCESS = 20
REDIRECT = 30
UNAVAILABLE = 41
INTERNAL_ERROR = 42
SLOW_DOWN = 44
NOT_FOUND = 51
WRONG_HOST = 53
BAD_REQUEST = 59
CERTIFICATE_REQUIRED = 60
CERTIFICATE_INVALID = 62

GEMTEXT = "text/gemini; charset=utf-8; lang=en"
PLAIN_TEXT = "text/plain; charset=utf-8"

# A body sent piece by piece. An empty piece means "nothing yet, ask again shortly".
Stream = Generator[bytes, None, None]


class Certificate(NamedTuple):
    fingerprint: str
    # Valid from and until. Parsed on demand, since moves never ask.
    dates: Callable[[], tuple[datetime, datetime]]


class Request(NamedTuple):
    path: str  # decoded, below the base path, without a trailing slash
    query: str
    now: datetime
    certificate: Certificate | None
    network: str  # what limits count by: an IPv4 address or an IPv6 /64


class Response(NamedTuple):
    status: int
    meta: str
    body: str | Stream = ""


class NotFound(Exception):
    """The URL has a known shape but names nothing."""
