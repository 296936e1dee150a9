"""The checks on a request that Jetforce leaves out, and who is asking."""

import ipaddress
import re
from urllib.parse import urlsplit

from jetforce import Request, Status
from jetforce.app.base import EnvironDict

from capsule.rules.text import addresses
from capsule.settings import Settings

DEFAULT_PORT = 1965
_LONGEST_HOST = 260  # bytes, with its port

# Surrogates are what bytes that were not UTF-8 decode to.
UNSPEAKABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status, self.message = status, message


class BoundedRequest(Request):
    """Jetforce encodes a hostname in quadratic time, before any limit of ours has applied."""

    def __init__(self, environ: EnvironDict) -> None:
        if len(urlsplit(environ["GEMINI_URL"]).netloc.encode(errors="replace")) > _LONGEST_HOST:
            raise ValueError  # which Jetforce answers with 59
        super().__init__(environ)


def origin(hostname: str, port: int) -> str:
    host = addresses.bracketed(hostname)
    return f"gemini://{host}" if port == DEFAULT_PORT else f"gemini://{host}:{port}"


def checked_origin(request: Request, settings: Settings) -> str:
    """Our own origin, if the request is well formed and meant for us."""
    url, parts = request.url, urlsplit(request.url)
    if UNSPEAKABLE.search(url) or url.startswith(" "):
        raise Refused(Status.BAD_REQUEST, "url_malformed")
    if len(url.encode()) > addresses.LONGEST_URL:
        raise Refused(Status.BAD_REQUEST, "url_too_long")
    if "#" in url:
        raise Refused(Status.BAD_REQUEST, "url_fragment")
    if "@" in parts.netloc:
        raise Refused(Status.BAD_REQUEST, "url_userinfo")
    try:
        # Not request.hostname: Jetforce's IDNA 2003 turns ß into ss.
        host = addresses.hostname(parts.hostname or "")
    except ValueError:
        raise Refused(Status.BAD_REQUEST, "url_malformed") from None
    ours = (settings.hostname, request.environ["HOSTNAME"].lower())
    # SERVER_PORT is 0 if the server was told to pick a free port. A URL without a port is always
    # accepted, since port 1965 may be forwarded to ours.
    port = settings.public_port or int(request.environ["SERVER_PORT"]) or request.port
    if request.scheme != "gemini" or host not in ours or request.port not in (None, port):
        raise Refused(Status.PROXY_REQUEST_REFUSED, "wrong_host")
    # An encoded slash belongs to its segment, and no segment of ours holds one.
    if request.path.count("/") != parts.path.count("/") or "\0" in request.path:
        raise Refused(Status.NOT_FOUND, "not_found")
    return origin(host, port or DEFAULT_PORT)


def address_of(peer: str) -> str:
    """An address in its usual spelling. Dual-stack listeners give IPv4 ones as IPv6."""
    if ":" not in peer:
        return peer if peer.replace(".", "").isdecimal() else "-"
    try:
        address = ipaddress.IPv6Address(peer.partition("%")[0])
    except ValueError:
        return "-"
    return str(address.ipv4_mapped or address)


def network_of(address: str) -> str:
    """Limits count by network, since one IPv6 customer holds a whole /64."""
    return str(ipaddress.IPv6Network((address, 64), strict=False)) if ":" in address else address
