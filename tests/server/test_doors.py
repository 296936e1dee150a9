"""The same game behind other people's servers."""

import re
import shutil
import signal
import socket
import sys
from contextlib import suppress

import pytest

from tests.support.browser import Browser
from tests.support.fronts import behind
from tests.support.identities import Identity
from tests.support.live import HUNG, Behind, Front, free_port, read_all
from tests.support.programs import needs
from tests.support.walk import walk

FRONTS = [
    pytest.param("molly-brown", marks=needs("molly-brown")),
    pytest.param("cgi-fcgi", marks=needs("cgi-fcgi")),
    pytest.param("gmid", marks=pytest.mark.skipif(not shutil.which("gmid"), reason="no gmid")),
]


@pytest.mark.parametrize("name", FRONTS)
def test_a_whole_game_a_live_table_and_every_link(tmp_path, name):
    with behind(name, tmp_path) as front:
        ada, bob = front.player("Zoë L"), front.player("Bob")
        assert "You scored" in ada.play()
        assert not (front.behind.data / "server.key").exists()
        assert Browser(front).open(front.base).text == front.get(f"{front.base}/").text != ""
        assert front.get(f"{front.base}/nowhere").status == 51
        waiting = ada.follow("/play/xarkle/new/2", "Listed, 1 day")
        assert f"{front.origin}{front.base}/xarkle/1/invitation/" in waiting
        with front.connect() as spectator:
            spectator.sendall(f"{front.origin}{front.base}/xarkle/1/live\r\n".encode())
            lines = spectator.makefile(encoding="utf-8")
            assert any(line.startswith("# Table") for line in lines)
            bob.follow("/play/xarkle/1", "Join")
            front.behind.wait(1)
            assert any("Seats taken: 2 of 2" in line for line in lines)
            bob.follow("/play/xarkle/1/resign", "Yes", "yes")
            front.behind.wait(1)
            assert "The game is over" in lines.read()
        assert len(walk([(ada, f"{front.base}/")], front.base, each_route=1, streams=False)) > 45


@needs("molly-brown", "cgi-fcgi")
def test_a_whole_game_through_molly_browns_cgi(tmp_path):
    with behind("molly-brown's CGI", tmp_path) as front:
        assert "You scored" in front.player("Zoë L").play()


@pytest.mark.parametrize("name", [FRONTS[0], FRONTS[2]])
def test_the_operators_own_pages_of_a_like_name_stay_theirs(tmp_path, name):
    with behind(name, tmp_path) as front:
        (tmp_path / "public/farkle-notes.gmi").write_text("# Mine\n")
        with front.connect() as connection:  # gmid may end a file without close_notify
            connection.sendall(f"{front.origin}/farkle-notes.gmi\r\n".encode())
            assert "# Mine\n" in connection.makefile(encoding="utf-8")


@needs("molly-brown", "cgi-fcgi")
def test_one_account_moves_between_all_four_doors(tmp_path, start):
    live = start()
    identity = live.player("Ada").identity
    rounds = []

    def bank_a_round(server):
        ada = Browser(server, identity)
        rounds.append(int(re.search(r"Round (\d+)", ada.get(ada.board().moves[0]).text)[1]))

    bank_a_round(live)
    live.stop()
    for name in ("molly-brown", "cgi-fcgi"):
        with behind(name, tmp_path) as front:
            bank_a_round(front)
    port = free_port()
    program = f"""
from jetforce import GeminiServer
from capsule.app import create_app
GeminiServer(create_app("data"), port={port}).run()
"""
    with Front(tmp_path, port, [sys.executable, "-c", program]) as stock:
        assert "Hello, Ada" in Browser(stock, identity).get("/play")
    assert rounds == sorted(set(rounds))


def netstring(**variables):
    text = "".join(f"{name}\0{value}\0" for name, value in variables.items()).encode()
    return b"%d:%s," % (len(text), text)


def exchange(ours, request):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(HUNG)
        connection.connect(str(ours.socket))
        with suppress(ConnectionError):
            connection.sendall(request)
            return read_all(connection)
        return b""


NONSENSE = {
    "--scgi": [b"GET / HTTP/1.0\r\n", b"999999999:", b"3:a\0b,", netstring(PATH_INFO="/")],
    "--fastcgi": [
        b"GET / HTTP/1.0\r\n",
        b"\1\5\0\1\0\0\0\0",
        b"\1\4\0\1\xff\xff\0\0" + bytes(40_000),
    ],
}


@pytest.mark.parametrize("door", NONSENSE)
def test_the_socket_is_private_refuses_nonsense_and_survives_a_crash(tmp_path, door):
    ours = Behind(tmp_path, door, "/farkle")
    try:
        assert ours.socket.stat().st_mode & 0o777 == 0o660
        assert [exchange(ours, request) for request in NONSENSE[door]] == [b""] * len(
            NONSENSE[door]
        )
        ours.stop(signal.SIGKILL)
        ours.start()
    finally:
        assert (ours.stop(), ours.errors) == (0, "")


def scgi(**variables):
    return netstring(SERVER_NAME="example.org", **variables)


@pytest.mark.parametrize(
    ("door", "base", "request_", "cause"),
    [
        ("--scgi", "/farkle", b"\1\1\0\1\0\x08\0\0", "use --fastcgi, not --scgi"),
        ("--fastcgi", "/farkle", scgi(), "use --scgi, not --fastcgi"),
        ("--scgi", "/farkle", scgi(SCRIPT_PATH="/dice/"), "at '/dice/', but --base-path"),
        ("--scgi", "", scgi(SCRIPT_NAME="/farkle"), "(FARKLE_BASE_PATH) is not set"),
        ("--scgi", "/farkle", scgi(PATH_INFO="/dice/secret"), "paths outside the game"),
    ],
)
def test_a_slip_in_the_set_up_gets_one_line_in_the_log(tmp_path, door, base, request_, cause):
    ours = Behind(tmp_path, door, base)
    try:
        exchange(ours, request_), exchange(ours, request_)
    finally:
        ours.stop()
    assert ours.errors.count("\n") == 1 and cause in ours.errors and "secret" not in ours.errors


@needs("molly-brown", "cgi-fcgi")
@pytest.mark.parametrize("name", ["molly-brown's CGI", "cgi-fcgi"])
def test_a_base_path_that_is_only_the_end_of_the_scripts_is_warned_of(tmp_path, name):
    with behind(name, tmp_path, base="/farkle") as front:
        assert front.get("/cgi-bin/farkle").status == 20
    assert "/cgi-bin/farkle', but --base-path" in front.behind.errors


def test_the_application_checks_urls_and_counts_addresses_behind_a_door(tmp_path):
    ours = Behind(tmp_path, "--scgi", "/farkle", "--rate-limit", "2")

    def status(address, **more):
        given = {"SERVER_NAME": "Example.org", "SCRIPT_PATH": "/farkle", "REMOTE_ADDR": address}
        return exchange(ours, netstring(**given, **more))[:2]

    try:
        assert [status(f"127.0.0.9:{port}") for port in (1, 2, 3)] == [b"20", b"20", b"44"]
        assert [status(f"[2001:db8::{n}]:1") for n in (1, 2, 3)] == [b"20", b"20", b"44"]
        assert status("127.0.0.8", QUERY_STRING="a" * 2000) == b"59"
        assert status("127.0.0.8", PATH_INFO="/rules\n") == b"51"
    finally:
        ours.stop()


def test_a_der_key_gets_the_commands_that_convert_it(tmp_path, farkle):
    (tmp_path / "cert.der").write_bytes(Identity(tmp_path).der)
    (tmp_path / "key.der").write_bytes(b"\x30\x81")
    keys = ("--certfile", tmp_path / "cert.der", "--keyfile", tmp_path / "key.der")
    errors = farkle("serve", "--data-dir", tmp_path / "data", *keys).stderr
    assert "openssl x509 -inform der" in errors and "openssl pkey -inform der" in errors
