"""The PROXY protocol header, versions 1 and 2, with which a router names the real client."""

import ipaddress

LONGEST_HEADER = 4096

_V1 = b"PROXY "
_V1_LONGEST = 107
_V2 = b"\r\n\r\n\0\r\nQUIT\n"
_V2_FIXED = 16
_V2_PROXIED = 0x21
_V2_ADDRESS_BYTES = {0x11: 4, 0x21: 16}  # TCP over IPv4 and over IPv6


def read_header(data: bytes) -> tuple[int, str | None] | None:
    """The header's length and the client it names, if any. None while it is incomplete.

    Raises ValueError if `data` does not start with a header.
    """
    if data.startswith(_V1):
        line, ended, _ = data[:_V1_LONGEST].partition(b"\r\n")
        if not ended:
            _require(len(data) < _V1_LONGEST)
            return None
        _, family, *fields = line.decode("ascii").split(" ")
        if family == "UNKNOWN":
            return len(line) + 2, None
        source, _destination, _source_port, _destination_port = fields
        return len(line) + 2, str(ipaddress.ip_address(source.partition("%")[0]))
    if data.startswith(_V2) and len(data) >= _V2_FIXED:
        length = _V2_FIXED + int.from_bytes(data[14:_V2_FIXED])
        if len(data) < length:
            _require(length <= LONGEST_HEADER)
            return None
        size = _V2_ADDRESS_BYTES.get(data[13]) if data[12] == _V2_PROXIED else None
        return length, str(ipaddress.ip_address(data[_V2_FIXED:length][:size])) if size else None
    _require(_V1.startswith(data) or _V2.startswith(data[: len(_V2)]))
    return None


def _require(could_be_a_header: bool) -> None:
    if not could_be_a_header:
        raise ValueError("not a PROXY header")
