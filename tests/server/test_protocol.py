"""What stock Jetforce gets wrong, each over a real socket."""

import hashlib
import os
import re
import signal
import socket
import ssl
import struct
import subprocess
import sys
from contextlib import ExitStack, suppress

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from OpenSSL import SSL

from tests.support.browser import Browser, Page
from tests.support.identities import Identity, client_context
from tests.support.live import read_all, wait_for


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("gemini://HOST", 20),
        ("GEMINI://LocalHost:PORT/rules", 20),
        ("gemini://localhost.:PORT/", 20),
        ("gemini://localhost/", 20),
        ("gemini://HOST/%72ules", 20),
        ("gemini://HOST/nowhere", 51),
        ("gemini://HOST/play%2Ftoday", 51),
        ("gemini://HOST/../rules", 51),
        ("gemini://HOST/rules%0A", 51),
        ("gemini://example.org:PORT/", 53),
        ("gemini://localhost:1/", 53),
        ("https://HOST/", 53),
        ("gemini://HOST/#", 59),
        ("gemini://@HOST/", 59),
        ("gemini://ada@HOST/", 59),
        ("gemini://HOST/ru\tles", 59),
        ("gemini://HOST/ru\nles", 59),
        ("gemini://HOST/\udcff", 59),
        ("gemini://[bad/", 59),
        ("gemini://localhost:x/", 59),
        ("gemini:///", 59),
        ("/rules", 59),
        ("", 59),
        pytest.param(f"gemini://{'a.' * 200}org/", 59, id="a host past 255 bytes"),
        pytest.param("gemini://localhost/?".ljust(1024, "a"), 20, id="1024 bytes"),
        pytest.param("gemini://localhost/?".ljust(1025, "a"), 59, id="1025 bytes"),
        pytest.param("gemini://localhost/?".ljust(20_000, "a"), 59, id="past 16 KiB"),
    ],
)
def test_request_lines(shared_live, line, status):
    line = line.replace("HOST", "localhost:PORT").replace("PORT", str(shared_live.port))
    reply = shared_live.send(f"{line}\r\n".encode(errors="surrogateescape"))
    assert Page.read(line, reply).status == status


def test_one_request_a_connection_however_it_is_cut_up(shared_live):
    ada = shared_live.player("Pipeliner")
    board = ada.board()
    with shared_live.connect(ada.identity) as connection:
        for piece in (
            "gemini://local",
            "host/rules\r",
            f"\ngemini://localhost{board.moves[0]}\r\n",
        ):
            connection.sendall(piece.encode())
        assert read_all(connection).count(b"20 text/gemini") == 1
    assert ada.board().moves == board.moves


def test_a_move_whose_client_left_is_safe_to_repeat(shared_live):
    ada = shared_live.player("Leaver")
    board = ada.board()
    move = board.moves[0]
    with shared_live.connect(ada.identity) as connection:
        connection.sendall(f"gemini://localhost{move}\r\n".encode())
    banked = re.search(r"Bank ([\d,]+)", board.text)[1]
    assert re.search(rf"Your score: {banked}\b", ada.get(move).text)
    assert ada.get(move).moves == ada.board().moves


@pytest.mark.parametrize("how", ["close_notify", "tcp"])
def test_a_client_that_half_closes_gets_its_reply(shared_live, how):
    with shared_live.dial() as tcp:
        tcp.settimeout(None)
        connection = SSL.Connection(SSL.Context(SSL.TLS_CLIENT_METHOD), tcp)
        connection.set_connect_state()
        connection.sendall(b"gemini://localhost/rules\r\n")
        connection.shutdown() if how == "close_notify" else tcp.shutdown(socket.SHUT_WR)
        assert connection.recv(16384).endswith(b"=> / Home\n")


def retag(tag, text):
    return lambda der: der.replace(b"\x0c\x06tester", bytes([tag, 6]) + text)


def version_1_with_sha1(der):
    """As Kristall makes them. Dropping the version shortens both enclosing sequences."""
    outer, inner = (int.from_bytes(der[at : at + 2]) - 5 for at in (2, 6))
    der = der[:2] + outer.to_bytes(2) + der[4:6] + inner.to_bytes(2) + der[13:]
    return der.replace(bytes.fromhex("2a864886f70d01010b"), bytes.fromhex("2a864886f70d010105"))


ODD_CERTIFICATES = {
    "Latin-1 name": {"edit": retag(0x14, b"Ren\xe9\xe9e")},
    "underscore in a PrintableString": {"edit": retag(0x13, b"a_b_cd")},
    "version 2": {
        "edit": lambda der: der.replace(b"\xa0\x03\x02\x01\x02", b"\xa0\x03\x02\x01\x01")
    },
    "control characters": {"name": "a\n=> evil\x1b[31m"},
    "v1 RSA SHA-1": {"key": rsa.generate_private_key(65537, 2048), "edit": version_1_with_sha1},
    "RSA of 1024 bits": {"key": rsa.generate_private_key(65537, 1024)},
    "until the year 9999": {"ends": 2_900_000},
}


@pytest.mark.parametrize("kind", ODD_CERTIFICATES)
def test_odd_certificates_can_play(shared_live, kind):
    player = shared_live.newcomer(**ODD_CERTIFICATES[kind]).sign_up(kind[:16])
    assert player.board().moves
    assert hashlib.sha256(player.identity.der).hexdigest() in player.get("/play/account/data.json")
    assert "evil" not in player.get("/play/account")
    assert "evil" not in shared_live.log


def test_a_certificates_dates_are_read(shared_live):
    assert shared_live.newcomer(ends=-2).get("/play").status == 62
    assert shared_live.newcomer(starts=3).get("/play").status == 62
    assert shared_live.newcomer(ends=-2).get("/").status == 20


@pytest.mark.skipif(not hasattr(socket, "TCP_QUICKACK"), reason="needs Linux")
def test_the_handshake_is_acknowledged_at_once_so_that_nagle_holds_no_request(shared_live):
    for _ in range(5):
        with shared_live.connect() as waiting:
            shared_live.get("/robots.txt")  # so the server has seen the end of the handshake
            info = waiting.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 28)
            (unacknowledged,) = struct.unpack_from("I", info, 24)
            assert unacknowledged == 0


def test_clients_that_leave_early_cost_other_visitors_nothing(shared_live):
    for number in range(30):
        with shared_live.connect() as staying:
            with shared_live.connect() as leaving:
                leaving.setsockopt(
                    socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", number % 2, 0)
                )
                leaving.sendall(b"gemini://localhost/rules\r\n")
            staying.sendall(b"gemini://localhost/rules\r\n")
            assert read_all(staying).endswith(b"=> / Home\n")


def test_a_tls_library_without_op_ignore_unexpected_eof(start, tmp_path):
    program = (
        "from OpenSSL import SSL; del SSL.OP_IGNORE_UNEXPECTED_EOF\n"
        "from capsule.cli.main import farkle; farkle()"
    )
    live = start(command=[sys.executable, "-c", program, "serve"], cwd=tmp_path)
    assert live.get("/").status == 20


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_sessions_are_never_resumed(shared_live, version):
    context, session = Identity(shared_live.folder).context, None
    context.maximum_version = version
    for _ in range(2):
        with context.wrap_socket(shared_live.dial(), session=session) as connection:
            connection.sendall(b"gemini://localhost/play\r\n")
            assert b"Choose a name" in read_all(connection)
            assert not connection.session_reused
            session = connection.session


def test_old_tls_and_plain_text_are_turned_away_quietly(shared_live):
    context = SSL.Context(SSL.TLS_CLIENT_METHOD)
    context.set_cipher_list(b"ALL:@SECLEVEL=0")
    context.set_max_proto_version(SSL.TLS1_1_VERSION)
    with shared_live.dial() as tcp, pytest.raises(SSL.Error, match="protocol version"):
        tcp.settimeout(None)
        connection = SSL.Connection(context, tcp)
        connection.set_connect_state()
        connection.do_handshake()
    with shared_live.dial() as tcp, suppress(ConnectionResetError):
        tcp.sendall(b"gemini://localhost/\r\n")
        assert b"20" not in read_all(tcp)


@pytest.mark.parametrize("host", ["", "::"])
def test_every_address_means_ipv4_and_ipv6(start, host):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    live = start("--host", host)
    assert [Browser(live, None, address).get("/").status for address in ("127.0.0.1", "::1")] == [
        20,
        20,
    ]


def test_a_burst_queues_while_the_server_is_busy(live):
    with ExitStack() as stack:
        live.process.send_signal(signal.SIGSTOP)
        try:
            queued = [stack.enter_context(live.dial(f"127.0.2.{n % 4 + 1}")) for n in range(120)]
        finally:
            live.process.send_signal(signal.SIGCONT)
        last = stack.enter_context(client_context().wrap_socket(queued[-1]))
        last.sendall(b"gemini://localhost/\r\n")
        assert last.recv(2) == b"20"


def test_the_log_holds_no_address_token_code_or_input(live):
    ada = live.player("Secret Name")
    move = ada.board().moves[0]
    ada.get(move.replace("bank", "keep"), "typed\x1b")
    live.newcomer().follow("/play", "Enter a code", "CODE1234")
    live.get("/private-path")
    wait_for(lambda: " 51 " in live.log)
    assert " 10 /play/m/{token}/{move} " in live.log
    for private in ("127.0.0.1", "Secret", move.split("/")[3], "typed", "CODE", "private", "\x1b"):
        assert private not in live.log


def test_addresses_are_logged_on_request(start):
    live = start("--log-addresses")
    Browser(live, address="127.0.0.9").get("/")
    assert wait_for(lambda: " 127.0.0.9 20 / " in live.log)


@pytest.mark.parametrize("reader", ["gone", "asleep"])
def test_a_broken_or_full_stdout_does_not_stop_the_game(live, reader):
    live.stop()
    read_end, write_end = os.pipe()
    command = [*live.process.args, "--port", str(live.port)]
    live.process = subprocess.Popen(command, stdout=write_end)
    assert b"ready" in os.read(read_end, 200)
    if reader == "gone":
        os.close(read_end)
    else:
        os.set_blocking(write_end, False)
        with pytest.raises(BlockingIOError):
            while True:
                os.write(write_end, bytes(4096))
        os.set_blocking(write_end, True)
    assert "You scored" in live.player("Ada").play()
    os.close(write_end)
