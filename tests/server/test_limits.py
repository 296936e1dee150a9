import re
import resource
import signal
import socket
import ssl
from contextlib import ExitStack, suppress

import pytest
from OpenSSL import SSL

from capsule.app.url import address_of, network_of
from capsule.pages.kit.allowance import Allowance
from capsule.server.connections import MOST_PER_NETWORK
from capsule.server.door import TICK, TICKS_TO_ASK
from capsule.server.reply import STALLED_SECONDS
from tests.support.browser import Browser, bold
from tests.support.live import Live, read_all, wait_for


def test_requests_a_minute(start):
    live = start("--rate-limit", "5")
    pages = [live.get("/") for _ in range(6)]
    assert [page.status for page in pages] == [20] * 5 + [44]
    assert 1 <= int(pages[-1].meta) <= 60
    assert Browser(live, address="127.0.0.2").get("/").status == 20
    live.skip(60)
    assert live.get("/").status == 20


def test_ipv6_counts_by_64_and_mapped_ipv4_by_address():
    assert network_of("2001:db8:0:1::1") == network_of("2001:db8:0:1:ffff::2")
    assert network_of("2001:db8:0:1::1") != network_of("2001:db8:0:2::1")
    assert address_of("::ffff:127.0.0.1") == address_of("0:0:0:0:0:ffff:7f00:1") == "127.0.0.1"


def test_counters_are_bounded():
    allowance = Allowance(1, 60)
    for address in range(30_000):
        allowance.use(str(address), now=0)
    remembered = [address for address in range(30_000) if allowance.wait(str(address), now=20)]
    assert remembered == list(range(10_000, 30_000))


def test_connections_an_address(live):
    with ExitStack() as stack:
        for _ in range(MOST_PER_NETWORK):
            stack.enter_context(live.connect(None, "127.0.0.2"))
        with pytest.raises(OSError):
            Browser(live, address="127.0.0.2").get("/")
        assert live.get("/").status == 20
    live.get("/")
    assert Browser(live, address="127.0.0.2").get("/").status == 20


@pytest.mark.parametrize("server_files", [4096, 512])
def test_a_player_finishes_among_a_thousand_idle_and_dripping_connections(start, server_files):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    live = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, server_files)))
    with ExitStack() as stack:
        for number in range(900):
            stack.enter_context(live.dial(f"127.0.3.{number % 50 + 1}")).sendall(b"\x16")
        drips = [
            stack.enter_context(live.connect(None, f"127.0.4.{n % 9 + 1}")) for n in range(200)
        ]

        def drip_then_move(page):
            for connection in drips:
                with suppress(OSError):
                    connection.sendall(b"g")
            return bold(page)

        assert "You scored" in live.player("Ada").play(drip_then_move)


def start_with_file(start, tmp_path, size):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/big").write_bytes(bytes(size))
    return start("--base-path", "/farkle", "--site", tmp_path / "site")


@pytest.mark.parametrize("clock_step", [0, -3600])
def test_every_connection_has_a_deadline_whatever_the_clock_does(tmp_path, start, clock_step):
    live = start_with_file(start, tmp_path, 40_000_000)
    with live.dial() as silent, live.connect() as dripping, live.connect() as never_reads:
        never_reads.sendall(b"gemini://localhost/big\r\n")
        silent.sendall(b"\x16")
        live.wait(0)
        for tick in range(TICKS_TO_ASK + 1):
            if tick == TICKS_TO_ASK - 4:
                dripping.sendall(b"g")
                live.step(clock_step)
            live.wait(TICK)
        for connection in (silent, dripping):
            with pytest.raises((ConnectionError, ssl.SSLError)):
                connection.recv(1)
        wait_for(lambda: live.wait(STALLED_SECONDS) or re.search(r"\(site\) \d{5}", live.log))
        with pytest.raises((ConnectionError, ssl.SSLError)):
            read_all(never_reads)


def test_time_in_which_the_server_could_not_read_is_not_the_visitors(live):
    with live.connect() as visitor:
        for _ in range(5):
            live.wait(60)  # all at once, as its timers see a minute of being busy
        visitor.sendall(b"gemini://localhost/\r\n")
        assert read_all(visitor).startswith(b"20 ")


def log_of_a_race(live, burst_path, path, identity=None):
    """One address asks for a path 100 times, at the very moment that another asks for its own."""
    with ExitStack() as stack:
        burst = [stack.enter_context(live.connect(None, "127.0.0.2")) for _ in range(100)]
        other = stack.enter_context(live.connect(identity))
        live.get("/")
        live.process.send_signal(signal.SIGSTOP)
        for connection in burst:
            connection.sendall(f"gemini://localhost{burst_path}\r\n".encode())
        other.sendall(f"gemini://localhost{path}\r\n".encode())
        live.process.send_signal(signal.SIGCONT)
        assert all(read_all(each).startswith(b"20 ") for each in [other, *burst])
    return live.log


def test_a_burst_from_one_address_does_not_go_ahead_of_a_move(live):
    ada = live.player("Ada")
    log = log_of_a_race(live, "/records", ada.board().moves[0], ada.identity)
    assert log.partition("/play/m/")[0].count("/records") < 5


def test_each_piece_of_a_download_waits_its_turn(tmp_path, start):
    live = start_with_file(start, tmp_path, 200_000)
    (tmp_path / "site/small").write_bytes(bytes(50_000))
    log = log_of_a_race(live, "/small", "/big")
    kilobytes = re.findall(r"\(site\) (\d+)\d{3}", log)
    assert kilobytes == ["200"] + ["50"] * 100


@pytest.mark.parametrize("mode", [0o644, 0o600])
def test_so_does_each_part_of_a_long_listing_even_if_it_shows_nothing(tmp_path, start, mode):
    live = start_with_file(start, tmp_path, 1)
    (photos := tmp_path / "site/photos").mkdir()
    for number in range(500):
        (photos / f"{number:03}").touch(mode)
    live.get("/photos/")
    log = log_of_a_race(live, "/robots.txt", "/photos/")
    sizes = re.findall(r"\(site\) (\d+)", log)[-101:]
    assert sizes.index(min(sizes, key=sizes.count)) >= 5
    shown = [label for _, label in live.get("/photos/").links[1:]]
    assert shown == [f"{number:03}" for number in range(500) if mode == 0o644]


def test_a_reply_that_waits_its_turn_has_no_deadline(live):
    with ExitStack() as stack:
        burst = [stack.enter_context(live.connect()) for _ in range(100)]
        for connection in burst:
            connection.sendall(b"gemini://localhost/odds/10/20000\r\n")
        for _ in range(TICKS_TO_ASK // 2):
            live.wait(TICK)
        assert all(read_all(each).startswith(b"20 ") for each in burst)


def test_a_steady_reader_at_4_kb_a_second_gets_the_whole_file(tmp_path, start):
    live = start_with_file(start, tmp_path, 600_000)
    with live.connect() as slow:
        slow.sendall(b"gemini://localhost/big\r\n")
        received = b""
        while piece := slow.recv(16384):
            received += piece
            live.wait(len(piece) // 4096)
    assert len(received.partition(b"\r\n")[2]) == 600_000


@pytest.mark.parametrize("size", [20_000, 500_000])
@pytest.mark.parametrize("how", ["close_notify", "close_notify later", "tcp"])
def test_a_client_that_half_closes_and_reads_little_at_a_time(shared_site, how, size):
    with socket.socket() as tcp:
        tcp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
        tcp.connect(("127.0.0.1", shared_site.port))
        connection = SSL.Connection(SSL.Context(SSL.TLS_CLIENT_METHOD), tcp)
        connection.set_connect_state()
        connection.sendall(f"gemini://localhost/{size}\r\n".encode())
        if how.endswith("later"):
            shared_site.get("/robots.txt")
        tcp.shutdown(socket.SHUT_WR) if how == "tcp" else connection.shutdown()
        shared_site.get("/robots.txt")
        received = b""
        with pytest.raises(SSL.ZeroReturnError):
            while True:
                received += connection.recv(4096)
    assert len(received.partition(b"\r\n")[2]) == size


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    for size in (20_000, 500_000):
        (site / str(size)).write_bytes(bytes(size))
    server = Live(tmp_path_factory.mktemp("server"), "--base-path", "/farkle", "--site", site)
    yield server
    server.stop()


def test_when_full_the_address_that_hoards_connections_loses_them(tmp_path, start):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/big").write_bytes(bytes(20_000_000))
    live = start(
        *("--base-path", "/farkle", "--site", tmp_path / "site"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)),
    )
    with ExitStack() as stack:
        player = stack.enter_context(live.connect())
        for _ in range(30):
            hoarded = stack.enter_context(live.connect(None, "127.0.0.2"))
            hoarded.sendall(b"gemini://localhost/big\r\n")
            assert hoarded.recv(2) == b"20"
        player.sendall(b"gemini://localhost/farkle\r\n")
        assert b"Daily Farkle" in read_all(player)
