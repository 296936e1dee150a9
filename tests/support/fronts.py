"""Real servers in front of `farkle serve`, set up with the lines in docs/hosting.md."""

import re
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.identities import Identity
from tests.support.live import Behind, Front, free_port

DOCS = (Path(__file__).parents[2] / "docs/hosting.md").read_text()


def documented(start, socket):
    lines = re.search(rf"(?s)\n({start}.*?)```", DOCS)[1]
    return re.sub("/run/farkle(/socket)?", str(socket), lines)


def _molly_brown(folder, port, keys, lines):
    (folder / "molly.conf").write_text(
        f'Port = {port}\nHostname = "localhost"\nDocBase = "{folder}/public"\n'
        f'CertPath = "{keys.certfile}"\nKeyPath = "{keys.keyfile}"\n'
        f'AccessLog = "{folder}/access.log"\nErrorLog = "{folder}/error.log"\n{lines}'
    )
    keys.keyfile.chmod(0o600)
    return ["molly-brown", "-c", folder / "molly.conf"]


def molly_brown(folder, port, socket, keys):
    return _molly_brown(folder, port, keys, documented(r"\[SCGIPaths", socket))


def _save_script(folder, socket):
    script = folder / "public/cgi-bin/farkle"
    script.parent.mkdir(exist_ok=True)
    script.write_text(documented("#!/bin/sh", socket))
    script.chmod(0o755)


def molly_brown_cgi(folder, port, socket, keys):
    _save_script(folder, socket)
    return _molly_brown(folder, port, keys, f'CGIPaths = ["{folder}/public/cgi-bin"]\n')


def cgi_fcgi(folder, port, socket, keys):
    _save_script(folder, socket)
    tls = ["--tls-certfile", keys.certfile, "--tls-keyfile", keys.keyfile]
    return [sys.executable, "-m", "jetforce", "--dir", folder / "public", "--port", str(port), *tls]


def gmid(folder, port, socket, keys):
    (folder / "gmid.conf").write_text(
        f'server "localhost" {{\nlisten on 127.0.0.1 port {port}\ncert "{keys.certfile}"\n'
        f'key "{keys.keyfile}"\nroot "{folder}/public"\n{documented("location", socket)}}}\n'
    )
    return ["gmid", "-f", "-c", folder / "gmid.conf"]


DOORS = {
    "molly-brown": (molly_brown, "--scgi", "/farkle"),
    "molly-brown's CGI": (molly_brown_cgi, "--fastcgi", "/cgi-bin/farkle"),
    "cgi-fcgi": (cgi_fcgi, "--fastcgi", "/cgi-bin/farkle"),
    "gmid": (gmid, "--fastcgi", "/farkle"),
}


@contextmanager
def behind(name, folder, base=None, **options):
    """The front server, with our own as its `behind`."""
    configure, door, right_base = DOORS[name]
    base = base or right_base
    (folder / "public").mkdir(exist_ok=True)
    ours, port = Behind(folder, door, base, **options), free_port()
    try:
        command = configure(folder, port, ours.socket, Identity(folder, name="localhost"))
        with Front(folder, port, command) as front:
            front.base, front.behind = base, ours
            yield front
    finally:
        ours.stop()
    assert base != right_base or not ours.errors, ours.errors
