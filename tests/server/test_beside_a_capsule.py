import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote
from urllib.robotparser import RobotFileParser

import pytest

from tests.support.browser import Browser
from tests.support.identities import Identity, client_context
from tests.support.live import HUNG, free_port, read_all, wait_for


def test_the_game_under_a_path_inside_a_static_site(tmp_path, start):
    site = tmp_path / "site"
    files = {
        "index.gmi": "# Mine",
        "my log/index.gmi": "# Log",
        "farkle.gmi": "# About",
        ".git/config": "private",
        "cgi-bin/run": f"#!/bin/sh\ntouch {tmp_path}/ran\n",
        "robots.txt": "User-agent: *\nDisallow: /drafts\n",
    }
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
        (site / name).chmod(0o755)
    (site / "cgi-bin/source").write_text("private")
    live = start("--base-path", "farkle/", "--site", site)
    visitor = Browser(live)
    assert [visitor.open(path).text for path in ("/", "/my%20log", "/farkle.gmi")] == [
        *("# Mine", "# Log", "# About")
    ]
    for path in ("/cgi-bin/run", "/.git/config", "/../data/server.key", "/play", "/" + "a" * 900):
        assert visitor.get(path).status == 51
    assert visitor.get("/cgi-bin/source").status == visitor.get("/cgi-bin/").status == 51
    assert not (tmp_path / "ran").exists()
    assert "Daily Farkle" in visitor.get("/farkle")
    assert live.player("Ada").play().url == f"/farkle/play/leaderboard/{live.today}"
    robots = RobotFileParser()
    robots.parse(visitor.get("/robots.txt").text.splitlines())
    paths = ("/drafts", "/farkle/play/today", "/farkle/practice", "/farkle/leaderboard")
    assert [robots.can_fetch("indexer", path) for path in paths] == [False, False, False, True]


@pytest.mark.parametrize("between", ["# and\n", "\n", "  # and\r\n\r\n", ""])
def test_merging_robots_txt_keeps_every_agents_bans(tmp_path_factory, open_local, between):
    site = tmp_path_factory.mktemp("site")
    (site / "robots.txt").write_text(f"User-agent: a\n{between}User-agent: b\nDisallow: /drafts")
    merged = open_local(base_path="/farkle", site=site).get("/robots.txt").text
    assert merged.partition("User-agent: b\n")[0].count("Disallow") == 0
    assert {"/drafts", "/farkle/play"} <= set(merged.partition("\n\nUser-agent: *")[0].split())


def test_nothing_private_is_served_or_listed(tmp_path, start, farkle):
    site, own = tmp_path / "site", Identity(tmp_path, name="localhost")
    site.mkdir()
    keys = ("--certfile", own.certfile, "--keyfile", own.keyfile)
    live = start("--base-path", "/farkle", "--site", site, *keys)
    for name in ("open.gmi", "shy.gmi", "shut/page.gmi", "log/index.gmi"):
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text("Words")
    links = {"key": own.keyfile, "robots.txt": own.keyfile, "data": live.data, "loop": "loop"}
    links |= {"db": live.data / "farkle.db", "in": "shut/page.gmi"}
    for name, target in links.items():
        (site / name).symlink_to(target)
    subprocess.run(["chmod", "-R", "o+rX", tmp_path], check=True)
    for name, mode in {"shy.gmi": 0o640, "shut": 0o700, "log/index.gmi": 0o600}.items():
        (site / name).chmod(mode)
    site.chmod(0o750)
    assert farkle("backup", site / "backup.tar.gz", "--data-dir", live.data).exit_code == 0

    private = ["shy.gmi", "shut", "shut/", "shut/page.gmi", "log/", "key", "data/", "db", "in"]
    private += ["data/farkle.db", "data/pages/", "loop", "backup.tar.gz"]
    assert {name: live.get(f"/{name}").status for name in private} == dict.fromkeys(private, 51)
    assert [url for url, _ in live.get("/").links] == ["/log/", "/open.gmi"]
    assert live.get("/open.gmi").text == "Words"
    assert "KEY" not in live.get("/robots.txt")


@pytest.fixture
def home():
    """A folder that everyone may enter, which pytest's own are not."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o711)
        yield Path(name)


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(os.fsencode(name).hex().encode())


def test_a_link_is_judged_by_where_it_leads(home, open_local):
    hidden = ["shut/page", ".ssh/id.pub", "scripts/run", "lib/cgi-bin/run", "site/.git/config"]
    shown = ["photos/cat.txt", "site/.well-known/page", "site/log/page"]
    write(home, *hidden, *shown, "site/.secret")
    (home / "shut").chmod(0o700)
    (home / "site/cgi-bin").symlink_to("../scripts")
    os.mkfifo(home / "site/pipe")
    targets = [*shown, "photos", *hidden, "site/.secret", "site/cgi-bin/run", "shut", ".ssh"]
    for number, target in enumerate(targets):
        (home / f"site/link{number:02}").symlink_to(home / target)
    local = open_local(base_path="/farkle", site=home / "site")
    statuses = [Browser(local).open(f"/link{number:02}").status for number in range(len(targets))]
    assert statuses == [20] * 4 + [51] * 9 and local.get("/pipe").status == 51
    listed = ["/link00", "/link01", "/link02", "/link03/", "/log/"]
    assert [url for url, _ in local.get("/").links] == listed
    home.chmod(0o700)
    assert [local.get(f"/link0{number}").status for number in range(3)] == [51, 20, 20]


def test_a_site_is_published_by_repointing_a_link(home, open_local):
    write(home, "v1/index.gmi", "v2/index.gmi")
    (home / "v2/robots.txt").write_text("User-agent: *\nDisallow: /new\n")
    (home / "current").symlink_to("v1")
    local = open_local(base_path="/farkle", site=home / "current")
    assert local.get("/").text == b"v1/index.gmi".hex()
    (home / "current").unlink()
    assert local.get("/").status == 51
    (home / "current").symlink_to("v2")
    shutil.rmtree(home / "v1")
    assert local.get("/").text == b"v2/index.gmi".hex() and "/new" in local.get("/robots.txt")
    (home / "current").unlink()
    (home / "current").symlink_to(local.path.parent)
    assert local.get("/").status == local.get("/farkle.db").status == 51


NAMES = ["my notes", os.fsdecode(b"caf\xe9"), "café", "a\n=> b", "a\tb\r", "50%41?#;", " [x]* "]


@pytest.mark.parametrize("name", [*NAMES, "index.gmi", "\uf7e9"], ids=ascii)
def test_no_name_breaks_a_listing_or_its_links(tmp_path_factory, open_local, name):
    site = tmp_path_factory.mktemp("site")
    write(site, f"{name}/{name}/{name}.txt")
    visitor = Browser(open_local(base_path="/farkle", site=site))
    ((outer, _),) = visitor.get("/").links
    (root, _), (inner, _) = visitor.get(outer).links
    (parent, _), (file, _) = visitor.get(inner).links
    assert (root, parent, visitor.get(inner.rstrip("/")).meta) == ("/", outer, inner)
    assert visitor.get(file).text == os.fsencode(f"{name}/{name}/{name}.txt").hex()
    assert "\ufffd" not in unquote(visitor.get(inner).text)  # which Lagrange cannot show or follow


def test_dots_are_resolved_and_lead_to_nothing_hidden(home, open_local):
    write(
        home, "outside", "site/index.gmi", "site/log/page", "site/.git/config", "site/cgi-bin/run"
    )
    visitor = Browser(open_local(base_path="/farkle", site=home / "site"))
    for path in (
        "/log/..",
        "/log/../",
        "/log/%2e%2E/index.gmi",
        "/..",
        "/./",
        "/.git/..",
        "/farkle/../",
    ):
        assert visitor.open(path).text == b"site/index.gmi".hex(), path
    assert visitor.get("/log/..").meta == "/" and visitor.get("/log/.").meta == "/log/"
    assert visitor.get("/log/./../log/").links == [("/", ".."), ("/log/page", "page")]
    assert "How to play" in visitor.open("/log/../farkle/rules")
    beyond = ["/../outside", "/log/../../outside", "/%2e%2e/outside", "/..%2foutside", "//log/"]
    beyond += ["/log/../.git/config", "/log/../%2egit/config", "/log/../cgi-bin/run", "/../site/"]
    assert {path: visitor.open(path).status for path in beyond} == dict.fromkeys(beyond, 51)


def test_a_redirect_keeps_the_query(home, open_local):
    write(home, "site/log/page")
    visitor = Browser(open_local(base_path="/farkle", site=home / "site"))
    assert "Playing for it: 10.76%" in visitor.open("/log/../farkle/odds", "1 2000")
    assert visitor.get("/log", "a b").meta == "/log/?a%20b"


def test_a_private_file_that_is_moved_into_the_site_is_not_listed(home, tmp_path, open_local):
    write(home, "site/page")
    (key := tmp_path / "server.key").write_text("Secret")
    local = open_local(base_path="/farkle", site=home / "site")
    key.symlink_to(shutil.move(key, home / "site/key"))
    assert local.get("/").links == [("/page", "page")] and local.get("/key").status == 51


def test_a_private_folder_has_no_second_spelling(tmp_path_factory, open_local):
    site = tmp_path_factory.mktemp("site")
    write(site, "é/script")
    (site / "cgi-bin").symlink_to("é")
    local = open_local(base_path="/farkle", site=site)
    assert local.get("/é/script").status == local.get("/\uf7c3\uf7a9/script").status == 51


def test_a_redirect_to_a_folder_fits_in_a_header_if_the_request_did(tmp_path_factory, open_local):
    site, folder = tmp_path_factory.mktemp("site"), "/".join(["é" * 120] * 2)
    write(site, f"{folder}/index.gmi")
    assert open_local(base_path="/farkle", site=site).get(f"/{folder}").meta == f"/{folder}/"


def test_a_base_path_alone_sends_the_root_to_the_game(open_local):
    local = open_local(base_path="/farkle")
    assert local.get("/").meta == "/farkle/"
    assert local.get("/rules").status == 51
    local.path.unlink()
    assert local.get("/farkle/").status == 41
    assert "Disallow: /farkle/practice" in local.get("/robots.txt")


def test_limits_count_the_address_that_the_proxy_names(start):
    port = free_port()
    live = start(
        *("--proxy-protocol", "--public-port", "1965", "--rate-limit", "1", "--log-addresses"),
        "--port",
        str(port),
    )
    assert live.origin == "gemini://localhost"

    def status(family, source, destination):
        with live.dial() as tcp:
            tcp.sendall(f"PROXY {family} {source} {destination} 5000 1965\r\n".encode())
            with client_context().wrap_socket(tcp) as tls:
                tls.sendall(b"gemini://localhost:1965/\r\n")
                return int(read_all(tls)[:2])

    assert [status("TCP4", f"127.9.9.{n}", "127.0.0.1") for n in (1, 2, 1)] == [20, 20, 44]
    sources = ("2001:db8::1", "2001:db8:0:1::1", "2001:db8::2")
    assert [status("TCP6", source, "::1") for source in sources] == [20, 20, 44]
    with pytest.raises(OSError):
        live.get("/")
    with live.dial() as tcp:
        mapped = bytes(10) + b"\xff\xff\x7f\0\0\7"
        tcp.sendall(b"\r\n\r\n\0\r\nQUIT\n\x21\x21\0\x24" + mapped + bytes(20))
        with client_context().wrap_socket(tcp) as tls:
            tls.sendall(b"gemini://localhost/\r\n")
            read_all(tls)
    assert " 127.0.0.7 20 / " in live.log


@pytest.mark.skipif(not shutil.which("haproxy"), reason="haproxy is not installed")
@pytest.mark.parametrize("header", ["send-proxy", "send-proxy-v2"])
def test_behind_an_sni_router(tmp_path, start, header):
    public, private = free_port(), free_port()
    live = start(
        *(
            "--proxy-protocol",
            "--public-port",
            str(public),
            "--port",
            str(private),
            "--log-addresses",
        )
    )
    (tmp_path / "haproxy.cfg").write_text(f"""
defaults
    mode tcp
    timeout connect {HUNG}s
    timeout client {HUNG}s
    timeout server {HUNG}s
frontend gemini
    bind 127.0.0.1:{public}
    tcp-request inspect-delay {HUNG}s
    tcp-request content accept if {{ req.ssl_hello_type 1 }}
    use_backend farkle if {{ req.ssl_sni -i localhost }}
backend farkle
    server farkle 127.0.0.1:{private} {header}
""")
    with subprocess.Popen(["haproxy", "-db", "-f", tmp_path / "haproxy.cfg"]) as proxy:
        try:
            with socket.socket() as probe:
                wait_for(lambda: probe.connect_ex(("127.0.0.1", public)) == 0)
            live.port = public
            assert "You scored" in live.newcomer("127.0.0.7").sign_up("Ada").play()
        finally:
            proxy.terminate()
    assert " 127.0.0.7 20 /play/today " in live.log
