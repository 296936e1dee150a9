"""Doors for another server in front, which has done the TLS and says who is asking."""

from typing import Any
from urllib.parse import quote

from fcgiproto import FastCGIConnection, RequestBeginEvent, RequestDataEvent
from jetforce.app.base import EnvironDict
from twisted.protocols.basic import NetstringReceiver

from capsule.app.url import DEFAULT_PORT, origin
from capsule.server.door import Door

_LONGEST_REQUEST = 32 * 1024


def _environ(variables: dict[str, str], base_path: str) -> EnvironDict:
    """Raises KeyError or ValueError for what no Gemini server would send."""
    host, port = variables["SERVER_NAME"], int(variables.get("SERVER_PORT") or DEFAULT_PORT)
    # PATH_INFO is below the mount point if the server names one, and otherwise the whole path.
    mounted = variables.get("SCRIPT_NAME") or variables.get("SCRIPT_PATH")
    path = (base_path if mounted else "") + variables.get("PATH_INFO", "")
    query = f"?{variables['QUERY_STRING']}" if variables.get("QUERY_STRING") else ""
    address = variables.get("REMOTE_ADDR", "")
    if address.count(":") == 1 or address.startswith("["):  # molly-brown adds the port
        address = address.rpartition(":")[0].strip("[]")
    return variables | {
        "GEMINI_URL": f"{origin(host, port)}/{quote(path.removeprefix('/'))}{query}",
        "HOSTNAME": host,
        "SERVER_PORT": port,
        "REMOTE_ADDR": address,
    }


class ScgiDoor(NetstringReceiver, Door):
    MAX_LENGTH = _LONGEST_REQUEST

    def stringReceived(self, string: bytes) -> None:
        if self.socket.protocol is not self:  # a second request, after the reply took over
            return
        *fields, _ = string.decode(errors="replace").split("\0")
        try:
            variables = dict(zip(fields[::2], fields[1::2], strict=True))
            environ = _environ(variables, self.server.base_path)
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
        self._received += len(data)
        try:
            if self._received > _LONGEST_REQUEST:
                raise ValueError("too long")
            events = self._records.feed_data(data)
            for event in events:
                if isinstance(event, RequestBeginEvent):
                    self._number = event.request_id
                    self._environ = _environ(dict(event.params), self.server.base_path)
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
