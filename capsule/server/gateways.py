"""Doors for another server in front, which has done the TLS and says who is asking."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from fcgiproto import FastCGIConnection, RequestBeginEvent, RequestDataEvent
from jetforce.app.base import EnvironDict
from twisted.protocols.basic import NetstringReceiver

from capsule.app.url import DEFAULT_PORT, origin
from capsule.server.door import Door

_LONGEST_REQUEST = 32 * 1024
# A FastCGI request starts with its version. An SCGI one starts with its length, in digits.
_FASTCGI = b"\x01"


def _path(variables: dict[str, str], base_path: str, warn: Callable[[str], None]) -> str:
    """PATH_INFO is below the mount point if the server names one, and otherwise the whole path."""
    mount = variables.get("SCRIPT_NAME") or variables.get("SCRIPT_PATH")
    below = variables.get("PATH_INFO", "").removeprefix("/")  # molly-brown may leave it out
    ours = f"--base-path (FARKLE_BASE_PATH) is {base_path or 'not set'}"
    if not mount:
        if below not in ("", "robots.txt") and not f"/{below}/".startswith(f"{base_path}/"):
            warn(f"The server in front passes on paths outside the game, whose {ours}.")
        return f"/{below}"
    if not _is_mounted_at(base_path, mount.rstrip("/"), variables):
        warn(f"The server in front has the game at {mount!r}, but {ours}, so links will fail.")
    return f"{base_path}/{below}"


def _is_mounted_at(base_path: str, mount: str, variables: dict[str, str]) -> bool:
    if variables.get("SCRIPT_NAME") or "GATEWAY_INTERFACE" not in variables:
        return mount == base_path
    # For a CGI script, molly-brown names the file, whose path only ends in the mount point.
    folder = mount.removesuffix(base_path)
    return folder != mount and not folder.endswith("/cgi-bin")


def _environ(variables: dict[str, str], server: Any) -> EnvironDict:
    """Raises KeyError or ValueError for what no Gemini server would send."""
    host, port = variables["SERVER_NAME"], int(variables.get("SERVER_PORT") or DEFAULT_PORT)
    path = _path(variables, server.base_path, server.warn_once)
    query = f"?{variables['QUERY_STRING']}" if variables.get("QUERY_STRING") else ""
    address = variables.get("REMOTE_ADDR", "")
    if address.count(":") == 1 or address.startswith("["):  # molly-brown adds the port
        address = address.rpartition(":")[0].strip("[]")
    return variables | {
        "GEMINI_URL": f"{origin(host, port)}{quote(path)}{query}",
        "HOSTNAME": host,
        "SERVER_PORT": port,
        "REMOTE_ADDR": address,
    }


class ScgiDoor(NetstringReceiver, Door):
    MAX_LENGTH = _LONGEST_REQUEST
    _heard = False

    def dataReceived(self, data: bytes) -> None:
        if not self._heard and data.startswith(_FASTCGI):
            self.server.warn_once("The server in front speaks FastCGI: use --fastcgi, not --scgi.")
        self._heard = True
        NetstringReceiver.dataReceived(self, data)

    def stringReceived(self, string: bytes) -> None:
        if self.socket.protocol is not self:  # a second request, after the reply took over
            return
        *fields, _ = string.decode(errors="replace").split("\0")
        try:
            variables = dict(zip(fields[::2], fields[1::2], strict=True))
            environ = _environ(variables, self.server)
        except (KeyError, ValueError):
            self.abort()
        else:
            self.answer(environ)


class FastCgiDoor(Door):
    def connectionMade(self) -> None:
        super().connectionMade()
        self._records: Any = FastCGIConnection(fcgi_values={"FCGI_MPXS_CONNS": "0"})
        self._received = 0

    def dataReceived(self, data: bytes) -> None:
        if not self._received and data[:1].isdigit():
            self.server.warn_once("The server in front speaks SCGI: use --scgi, not --fastcgi.")
            self.abort()
            return
        self._received += len(data)
        try:
            if self._received > _LONGEST_REQUEST:
                raise ValueError("too long")
            events = self._records.feed_data(data)
            for event in events:
                if isinstance(event, RequestBeginEvent):
                    self._number = event.request_id
                    self._environ = _environ(dict(event.params), self.server)
        except Exception:  # fcgiproto raises all sorts on bytes that are not FastCGI
            self.abort()
            return
        self.transport.write(self._records.data_to_send())
        if any(isinstance(event, RequestDataEvent) and not event.data for event in events):
            self.answer(self._environ)

    def write_body(self, data: str | bytes | None) -> None:
        self._records.send_data(self._number, data)
        self.transport.write(self._records.data_to_send())

    def finish_connection(self) -> None:
        self.write_body(b"")
        self._records.end_request(self._number)
        self.transport.write(self._records.data_to_send())
