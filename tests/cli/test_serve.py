import errno
import re
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import rsa

from capsule.store.store import Store
from tests.support.identities import Identity
from tests.support.live import CLOCKED, clean_environment

FARKLE = Path(sys.executable).with_name("farkle")


def served_certificate(live):
    with live.connect() as connection:
        return x509.load_der_x509_certificate(connection.getpeercert(binary_form=True))


def names(certificate):
    extension = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName)
    return [name.value for name in extension.value]


def test_a_first_start_makes_a_private_long_lived_key_that_survives_a_new_hostname(start):
    live = start()
    first = served_certificate(live)
    assert (first.public_key().curve.name, names(first)) == ("secp256r1", ["localhost"])
    assert first.not_valid_after_utc > datetime.now(UTC) + timedelta(days=50 * 365)
    assert {path.stat().st_mode & 0o077 for path in [live.data, *live.data.iterdir()]} == {0}
    assert (live.data / "pages").is_dir()
    assert live.stop(signal.SIGINT) == 0
    live.start()
    assert served_certificate(live) == first
    live.stop()
    moved = start(env={"FARKLE_HOSTNAME": "Straße.Example"})
    second = served_certificate(moved)
    assert second.public_key() == first.public_key()
    assert names(second) == ["xn--strae-oqa.example", "localhost"]
    hosts = ("straße", "xn--strae-oqa", "strasse")
    replies = [moved.send(f"gemini://{host}.example/\r\n".encode())[:2] for host in hosts]
    assert replies == [b"20", b"20", b"53"]


def test_port_0_takes_any_free_port_and_says_which(start):
    assert "Daily Farkle" in start("--port", "0").get("/")


def test_a_certificate_near_expiry_is_warned_of_and_renewed(tmp_path, start, farkle):
    own = Identity(tmp_path, name="localhost", ends=9)
    flags = ("--certfile", own.certfile, "--keyfile", own.keyfile)
    live = start(*flags, quiet=False)
    old = served_certificate(live)
    assert "Run `farkle renew`" in live.errors
    own.certfile.chmod(0o644)
    assert farkle("renew", *flags).exit_code == 0
    assert own.certfile.stat().st_mode & 0o777 == 0o644
    live.stop()
    live.start()
    new = served_certificate(live)
    assert (new.public_key(), names(new)) == (old.public_key(), ["localhost"])
    assert live.errors.count("Warning") == 1


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "farkle.db")) as db, db:
        db.execute(statement)


def newer(folder):
    Store(folder / "farkle.db").close()
    sql(folder, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('farkle', 'later')")


def mismatched(folder):
    return ["--certfile", Identity(folder).certfile, "--keyfile", Identity(folder).keyfile]


def weak(folder):
    own = Identity(folder, key=rsa.generate_private_key(65537, 1024))
    return ["--certfile", own.certfile, "--keyfile", own.keyfile]


def write(path, text):
    path.write_text(text)


MISTAKES = {
    "not a time zone": lambda _: ["--timezone", "Mars/Olympus"],
    "not a bare hostname": lambda _: ["--hostname", "gemini://example.org/"],
    "not a plain path": lambda _: ["--base-path", "/a b"],
    "not in the range": lambda _: ["--port", "70000"],
    "Cannot write to": lambda _: ["--data-dir", "/dev/null/data"],
    "does not match": mismatched,
    "key too small": weak,
    "does not exist": lambda folder: ["--certfile", folder / "missing"],
    "holds no PEM key": lambda folder: ["--certfile", Identity(folder).certfile],
    "server.key is damaged": lambda folder: write(folder / "server.key", "junk"),
    "belongs in --port": lambda _: ["--host", "127.0.0.1:1965"],
    "server.key is missing": lambda folder: write(folder / "server.crt", "junk"),
    "file is not a database": lambda folder: write(folder / "farkle.db", "junk" * 100),
    "not a Farkle database": lambda folder: sql(folder, "CREATE TABLE recipes (name)"),
    "to start afresh": lambda folder: write(folder / "capsule-lives-here", ""),
    "no TCP form": lambda _: ["--scgi", "127.0.0.1:4000"],
    "Cannot listen on": lambda folder: ["--fastcgi", folder / "no/socket"],
    "newer version": newer,
    "needs --base-path": lambda folder: ["--site", folder],
    "would publish": lambda folder: ["--site", folder.parent, "--base-path", "/farkle"],
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_ends_in_one_clear_line(tmp_path, farkle, message):
    flags = MISTAKES[message](tmp_path) or []
    result = farkle("serve", "--port", "0", "--data-dir", tmp_path, *flags)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr


@pytest.mark.parametrize(("old", "new"), [("farkle", "farkle/data"), ("farkle/data", "farkle")])
def test_no_new_capsule_starts_directly_inside_or_around_another(tmp_path, farkle, old, new):
    (tmp_path / old).mkdir(parents=True)
    Store(tmp_path / old / "farkle.db").close()
    before = set(tmp_path.rglob("*"))
    result = farkle("serve", "--port", "0", "--data-dir", tmp_path / new)
    assert f"holds no capsule, but {tmp_path / old} does" in result.stderr
    checked = farkle("check-settings", env={"FARKLE_DATA_DIR": str(tmp_path / new)})
    assert checked.stderr == result.stderr
    assert set(tmp_path.rglob("*")) == before


def test_a_taken_port_ends_in_one_clear_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = str(other.getsockname()[1])
        command = [FARKLE, "serve", "--port", port, "--data-dir", tmp_path]
        result = subprocess.run(command, capture_output=True, text=True, env=clean_environment())
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert f"port {port}: Address already in use" in result.stderr


def test_the_demo_is_full_says_so_and_leaves_real_data_alone(tmp_path, start):
    (tmp_path / "tmp").mkdir()
    places = {"FARKLE_DATA_DIR": "real", "XDG_CACHE_HOME": "cache", "TMPDIR": "tmp"}
    env = {name: str(tmp_path / folder) for name, folder in places.items()}
    demo = start(
        command=[sys.executable, CLOCKED, tmp_path / "clock", "demo"], env=env, cwd=tmp_path
    )
    pinned = served_certificate(demo)
    assert "Past champions" in demo.get("/tournament")
    assert re.search(r"\b\d\d players", demo.get("/leaderboard").text)
    assert all("simulated" in demo.get(path) for path in ("/", "/leaderboard", "/players/1"))
    guest = demo.player("Guest")
    assert "open seat" in guest.get("/play") and "dice loved me" in demo.get("/leaderboard")
    league = guest.get(guest.follow("/play/leagues", "Stargazers").link("Join"))
    assert "Comet" in guest.get(league.link("Members"))
    assert demo.stop(signal.SIGINT) == 0
    assert not [*(tmp_path / "tmp").iterdir(), *tmp_path.glob("real"), *tmp_path.glob("data")]
    demo.start()
    assert served_certificate(demo) == pinned


def test_renewing_in_a_folder_that_cannot_be_written_says_what_to_do(tmp_path, farkle, monkeypatch):
    own = Identity(tmp_path, name="localhost")

    def refuse(*_):  # root, whom CI runs as, can write anywhere
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr("tempfile.mkdtemp", refuse)
    result = farkle("renew", "--certfile", own.certfile, "--keyfile", own.keyfile)
    assert f"Cannot renew in {tmp_path}: Permission denied. Run this as" in result.stderr
