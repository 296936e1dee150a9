import pytest

from capsule.server.proxy import read_header

V2 = b"\r\n\r\n\0\r\nQUIT\n"


@pytest.mark.parametrize(
    ("header", "client"),
    [
        (b"PROXY TCP4 127.0.0.7 127.0.0.1 5000 1965\r\n", "127.0.0.7"),
        (b"PROXY TCP6 2001:db8::7 ::1 5000 1965\r\n", "2001:db8::7"),
        (b"PROXY UNKNOWN\r\n", None),
        (V2 + b"\x21\x11\x00\x0c" + bytes([127, 0, 0, 7]) + bytes(8), "127.0.0.7"),
        (V2 + b"\x21\x21\x00\x28" + bytes(15) + b"\x07" + bytes(24), "::7"),
        (V2 + b"\x20\x00\x00\x00", None),
    ],
)
def test_a_header_is_read_once_it_is_whole(header, client):
    assert [read_header(header[:cut]) for cut in range(1, len(header))] == [None] * (
        len(header) - 1
    )
    assert read_header(header + b"\x16\x03\x01") == (len(header), client)


@pytest.mark.parametrize(
    "data",
    [
        b"\x16\x03\x01",
        b"PROXY TCP4 nonsense 127.0.0.1 1 2\r\n",
        b"PROXY TCP4 127.0.0.7\r\n",
        b"PROXY " + b"x" * 200,
        V2 + b"\x21\x11\xff\xff",
        V2 + b"\x21\x11\x00\x01\x00",
    ],
)
def test_anything_else_is_refused(data):
    with pytest.raises(ValueError):
        read_header(data)
