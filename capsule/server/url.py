"""The request line, read strictly."""

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import unquote

from capsule.rules.refusal import Refusal

LONGEST_URL = 1024
DEFAULT_PORT = 1965

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*)://([^/?]*)([^?]*)\??(.*)")
_AUTHORITY = re.compile(r"(\[[0-9A-Fa-f:.]+\]|[^\[\]:\s]+)(?::([0-9]*))?")


class BadRequest(Refusal):
    """Not a Gemini request."""


class WrongHost(Refusal):
    """A request for some other server."""


class Target(NamedTuple):
    path: str | None  # None if it cannot name anything
    query: str


def canonical_host(host: str) -> str:
    """Lower-case ASCII, or an address without brackets. Raises ValueError for anything else."""
    if ":" in host or host.startswith("["):
        return str(ipaddress.IPv6Address(host.strip("[]")))
    name = host.encode("idna").decode().lower().removesuffix(".")
    if not re.fullmatch(r"[a-z0-9_.-]{1,253}", name):
        raise ValueError(host)
    return name


def origin(hostname: str, port: int) -> str:
    host = f"[{hostname}]" if ":" in hostname else hostname
    return f"gemini://{host}" if port == DEFAULT_PORT else f"gemini://{host}:{port}"


def parse(line: bytes, hostname: str, port: int) -> Target:
    """`line` is all that came before the line feed."""
    if len(line) > LONGEST_URL + 1:
        raise BadRequest("url_too_long")
    try:
        text = line.decode()
    except UnicodeDecodeError:
        raise BadRequest("url_malformed") from None
    url = _URL.fullmatch(text[:-1])
    if not text.endswith("\r") or url is None or _CONTROL.search(url[0]):
        raise BadRequest("url_malformed")
    scheme, authority, path, query = url.groups()
    if "#" in text:
        raise BadRequest("url_fragment")
    if "@" in authority:
        raise BadRequest("url_userinfo")
    if scheme.lower() != "gemini":
        raise WrongHost("wrong_host")
    _check_authority(authority, hostname, port)
    decoded = unquote(path)
    # An encoded slash belongs to its segment, and no segment of ours holds one.
    unnamed = decoded.count("/") != path.count("/") or _CONTROL.search(decoded)
    return Target(None if unnamed else decoded or "/", unquote(query))


def _check_authority(authority: str, hostname: str, port: int) -> None:
    parts = _AUTHORITY.fullmatch(authority)
    if parts is None:
        raise BadRequest("url_malformed")
    try:
        same_host = parts[1] == hostname or canonical_host(parts[1]) == hostname
    except ValueError:
        raise BadRequest("url_malformed") from None
    # No port at all is taken for ours, so that a forwarded 1965 works.
    if not same_host or int(parts[2] or port) != port:
        raise WrongHost("wrong_host")
