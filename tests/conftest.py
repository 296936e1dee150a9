import os
import signal

import pytest
from click.testing import CliRunner
from freezegun import freeze_time
from hypothesis import HealthCheck, settings

from capsule.cli.main import farkle as farkle_command
from tests.support.identities import Identity
from tests.support.live import Live, clean_environment
from tests.support.local import Local

# freezegun would search each of their modules for clocks, at every test.
TIMELESS = [
    "_pytest",
    "cryptography",
    "hypothesis",
    "jinja2",
    "numpy",
    "OpenSSL",
    "twisted",
    "zope",
]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and the servers under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# A site's files are served only if everyone may read them.
os.umask(0o022)


@pytest.fixture(scope="session", autouse=True)
def _servers_start_quickly(tmp_path_factory):
    """The dozens of servers under test share what they compile."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COMPILED_TEMPLATES", str(tmp_path_factory.mktemp("templates")))
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def _sign_before_time_is_frozen(tmp_path_factory):
    """cryptography keeps the first datetime class that it meets, which must not be freezegun's."""
    Identity(tmp_path_factory.mktemp("identity"))


@pytest.fixture
def clock():
    with freeze_time("2026-12-25 12:00:00", ignore=TIMELESS) as frozen:
        yield frozen


@pytest.fixture
def open_local(tmp_path, clock):
    opened = []

    def open_one(**settings):
        """Stops the capsule opened before, as a restart would."""
        for capsule in opened:
            capsule.app.close()
        opened.append(Local(tmp_path / "farkle.db", **settings))
        return opened[-1]

    yield open_one
    for capsule in opened:
        capsule.app.close()


@pytest.fixture
def local(open_local):
    return open_local()


@pytest.fixture
def start(tmp_path):
    """Start servers. Unless a test expects otherwise, none may write to stderr."""
    started = []

    def start_one(*flags, quiet=True, **options):
        started.append((Live(tmp_path, *flags, **options), quiet))
        return started[-1][0]

    yield start_one
    for server, _ in started:
        server.stop()
    for server, quiet in started:
        assert not (quiet and server.errors), server.errors


@pytest.fixture
def live(start):
    return start()


@pytest.fixture(scope="module")
def shared_live(tmp_path_factory):
    server = Live(tmp_path_factory.mktemp("shared"))
    yield server
    assert server.stop() == 0
    assert not server.errors, server.errors


@pytest.fixture
def farkle(monkeypatch):
    for name in os.environ.keys() - clean_environment().keys():
        monkeypatch.delenv(name)

    def run(*arguments, **options):
        arguments = [str(argument) for argument in arguments]
        return CliRunner().invoke(farkle_command, arguments, catch_exceptions=False, **options)

    return run
