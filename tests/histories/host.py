"""A data folder with the real commands and the real application, on a clock that a test moves."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from click.testing import CliRunner

from capsule.cli.main import farkle
from tests.support.local import Local, seeded
from tests.support.timer import TimerOnly

HOUR = timedelta(hours=1)
# Time passes in whole hours from this, so no step falls in the half hour before a day closes.
OPENING = datetime(2026, 12, 25, 12, 45, tzinfo=UTC)


class Host(Local):
    """`farkle serve` runs whole, except that its application is then called directly."""

    base = ""

    def __init__(self, folder, patch):
        self.folder, self.app = folder, None
        self.now = OPENING
        self._reactor = TimerOnly()
        seeded(folder / "farkle.db")
        patch.setattr("capsule.cli.serve.CapsuleServer", self._take_over)
        patch.setattr("capsule.app.timekeeper.reactor", self._reactor)
        # The timer gets a turn each hour here, not each second, so a gap must be longer too.
        patch.setattr("capsule.app.timekeeper._A_RESTART", 1.5 * HOUR)

    def _take_over(self, app, **_):
        self.app, self._close = app, app.close
        app.close = lambda: None  # so that it stays open when the command returns
        return _NoSockets()

    def run(self, *words):
        options = {"env": {"FARKLE_DATA_DIR": str(self.folder)}, "obj": lambda: self.now}
        return CliRunner().invoke(farkle, list(map(str, words)), catch_exceptions=False, **options)

    def must(self, *words):
        result = self.run(*words)
        assert result.exit_code == 0, result.output
        return result.stdout

    def start(self):
        return self.run("serve", "--port", 0, "--rate-limit", 0, "--signup-limit", 0)

    def stop(self):
        if self.app:
            self._close()
        self.app = None

    def move_clock(self, span):
        self.now += span
        self._reactor.advance(1)

    def give_the_timer_a_turn(self):
        """It does nothing twice in one second."""
        for seconds in (-1, 1):
            self.move_clock(timedelta(seconds=seconds))

    def query(self, sql):
        with closing(sqlite3.connect(self.folder / "farkle.db")) as db:
            return db.execute(sql).fetchall()


class _NoSockets:
    def speak_gemini(self, listeners, _):
        for each in listeners:
            each.close()

    def run(self, _):
        pass
