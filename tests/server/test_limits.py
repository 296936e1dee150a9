import resource
import ssl
import time
from contextlib import ExitStack, suppress

import pytest

from capsule.pages.allowance import Allowance
from capsule.server.connections import MOST_PER_NETWORK, network_of
from tests.support.browser import Browser, bold
from tests.support.live import read_all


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
    assert network_of("::ffff:127.0.0.1") == "127.0.0.1" != network_of("::ffff:127.0.0.2")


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


def test_every_connection_has_a_deadline_that_a_slow_reader_keeps(tmp_path, start):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/big").write_bytes(bytes(40_000_000))
    live = start("--base-path", "/farkle", "--site", tmp_path / "site")
    slow = live.connect()
    slow.sendall(b"gemini://localhost/big\r\n")
    received = []

    def sip():
        received.append(slow.recv(16384))
        time.sleep(0.2)

    with slow, live.dial() as silent, live.connect() as dripping, live.connect() as never_reads:
        never_reads.sendall(b"gemini://localhost/big\r\n")
        with pytest.raises(OSError):
            for _ in range(110):
                dripping.sendall(b"g")
                sip()
        with suppress(ConnectionError):
            assert silent.recv(1) == b""
        deadline = time.monotonic() + 30
        while " (site) " not in live.log and time.monotonic() < deadline:
            sip()
        with pytest.raises((ConnectionError, ssl.SSLError)):
            read_all(never_reads)
        assert len(b"".join([*received, read_all(slow)]).partition(b"\r\n")[2]) == 40_000_000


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
