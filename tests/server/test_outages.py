"""A day on which the capsule was mostly down breaks no streak, with no command typed."""

import os
import re
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import pytest
from freezegun import freeze_time

from capsule.app import create_app
from capsule.store.daily import excuses
from tests.conftest import TIMELESS
from tests.support.live import CLOCKED
from tests.support.local import Local
from tests.support.timer import TimerOnly

HOUR = 60 * 60
DAY = 24 * HOUR


@pytest.fixture
def live(start):
    return start(today=date(2027, 3, 1), quiet=False)


@pytest.fixture
def ada(live):
    """It is noon on the second day of her streak."""
    ada = live.player("Ada")
    ada.play()
    live.skip(DAY)
    ada.play()
    return ada


def streak(live):
    with closing(sqlite3.connect(live.data / "farkle.db")) as db:
        return db.execute("SELECT streak FROM streaks ORDER BY day DESC").fetchone()[0]


def switch_off(live, seconds):
    live.stop()
    live.step(seconds)
    live.start()


def test_two_days_switched_off(live, ada, farkle):
    switch_off(live, 3 * DAY)
    assert "Your streak is 2 days" in ada.get("/play")
    ada.play()
    assert streak(live) == 3
    assert "is sound" in farkle("check", "--data-dir", live.data).stdout
    said = r"down from 2027-03-02 12:\d\d to 2027-03-05 12:\d\d UTC. Days excused: (.*) to (.*)\."
    first, last = re.search(said, live.log).groups()
    # The days on which it stopped and started each lost half, give or take a second.
    assert "2027-03-02" <= first <= "2027-03-03" and "2027-03-04" <= last <= "2027-03-05"


def with_its_clock(live, *arguments):
    command = [sys.executable, CLOCKED, live.folder / "clock", *arguments, "--data-dir", live.data]
    return subprocess.run(command, capture_output=True, text=True)


def the_nightly_backup_is_restored(live):
    for command in (["backup"], ["restore", "--yes"]):
        assert with_its_clock(live, *command, live.folder / "backup.tar.gz").returncode == 0


def a_start_cannot_make_its_socket(live):
    assert "Cannot listen" in with_its_clock(live, "serve", "--scgi", live.folder / "no/s").stderr


def a_mounted_server_crashes(live):
    with freeze_time("2027-03-05 11:00", ignore=TIMELESS):
        create_app(live.data).close()


def a_start_has_its_clock_far_behind(live):
    live.step(-270 * DAY)
    live.start()
    assert live.get("/").status == 20
    switch_off(live, 270 * DAY)
    live.stop()


def the_mark_is_lost(live):
    (live.data / "pulse").unlink()
    a_start_cannot_make_its_socket(live)


def the_mark_is_from_a_clock_that_ran_ahead(live):
    os.utime(live.data / "pulse", (2**32, 2**32))


def the_folder_is_copied_and_so_dated_now(live):
    now = datetime(2027, 3, 5, 12, tzinfo=UTC).timestamp()
    os.utime(live.data / "pulse", (now, now))


@pytest.mark.parametrize(
    "meanwhile",
    [
        the_nightly_backup_is_restored,
        a_start_cannot_make_its_socket,
        a_mounted_server_crashes,
        a_start_has_its_clock_far_behind,
        the_mark_is_lost,
        the_mark_is_from_a_clock_that_ran_ahead,
        the_folder_is_copied_and_so_dated_now,
    ],
)
def test_nothing_that_happens_meanwhile_hides_an_outage(live, ada, meanwhile):
    live.stop()
    live.step(3 * DAY)
    meanwhile(live)
    live.start()
    ada.play()
    assert streak(live) == 3


def test_nor_does_a_rewind_that_leaves_the_mark_in_the_future(live, ada):
    switch_off(live, 3 * DAY)
    live.get("/")
    live.stop()
    live.step(-3 * DAY)
    assert "Today is 2027-03-02 again" in with_its_clock(live, "rewind").stdout
    live.step(3 * DAY)
    live.start()
    ada.play()
    assert streak(live) == 3


def seconds_down(live):
    with closing(sqlite3.connect(live.data / "farkle.db")) as db:
        return db.execute("SELECT total(seconds_down) FROM days").fetchone()[0]


def test_two_servers_on_one_folder_count_one_sleep_once(live, start):
    other = start(today=live.today)  # The two read their clocks from one file.
    other.get("/")
    before = seconds_down(live)
    live.step(7 * HOUR)
    assert live.get("/").status == other.get("/").status == 20
    assert round((seconds_down(live) - before) / HOUR) == 7


def test_the_mark_moves_every_ten_seconds_and_nothing_else_is_written(local, clock):
    def dates():
        return {path.name: path.stat().st_mtime_ns for path in local.path.parent.iterdir()}

    changed = []
    for _ in range(30):
        before = dates()
        clock.tick(1)
        local.get("/")
        changed += [name for name, date in dates().items() if date != before[name]]
    assert changed == ["pulse"] * 3


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_disk_that_takes_no_move_is_an_outage_though_pages_are_answered(start):
    live = start(quiet=False, env={"COMPILED_TEMPLATES": ""})
    ada = live.player("Ada")
    move, unlimited = ada.board().moves[0], resource.getrlimit(resource.RLIMIT_FSIZE)
    full = (live.data / "farkle.db-wal").stat().st_size, unlimited[1]
    resource.prlimit(live.process.pid, resource.RLIMIT_FSIZE, full)
    assert ada.get(move).status == 41
    for _ in range(10):
        live.step(30)
        assert live.get("/").status == 20
    resource.prlimit(live.process.pid, resource.RLIMIT_FSIZE, unlimited)
    live.step(1)
    assert ada.get(move).status == 20 and seconds_down(live) > 300


def test_a_mark_that_cannot_be_moved_is_logged_and_counts_no_time_twice(live):
    live.get("/")
    (live.data / "pulse").unlink()
    (live.data / "pulse").symlink_to("nowhere/pulse")
    for seconds in (2 * HOUR, 30, 30):
        live.step(seconds)
        assert live.get("/").status == 20
    assert round(seconds_down(live) / HOUR) == 2
    assert live.errors.count("Cannot keep track of outages") == 1


def test_two_days_asleep(live, ada):
    live.step(3 * DAY)
    ada.play()
    assert streak(live) == 3


def test_a_day_on_which_nobody_came_is_no_outage(live, ada):
    live.skip(2 * DAY)
    switch_off(live, 0)
    ada.play()
    assert streak(live) == 1


@pytest.mark.parametrize(("hours", "after"), [([11], 1), ([13], 3), ([7, 6], 3)])
def test_it_takes_most_of_the_day_in_all(live, ada, hours, after):
    live.skip(13 * HOUR)
    for each in hours:
        switch_off(live, each * HOUR)
    live.skip(DAY)
    ada.play()
    assert streak(live) == after


def test_a_day_that_was_up_for_ten_minutes_keeps_its_match_and_points(live, ada):
    switch_off(live, DAY + HOUR)
    ada.play()
    live.skip(600)
    switch_off(live, DAY)
    assert ",5,1," in live.get("/leaderboard/2027-03-03.csv")
    assert "the house (" in live.get("/games/2027-03-03/1.txt")


def test_with_no_reactor_nothing_is_excused(open_local, clock):
    local = open_local()
    local.player("Ada").play()
    local.app.close()
    clock.tick(timedelta(days=3))
    assert not open_local().store.days.exceptions()[1].excused_days


def test_a_clock_that_steps_back_leaves_no_quiet_spell_to_be_taken_for_an_outage(
    open_local, clock, monkeypatch
):
    reactor = TimerOnly()
    reactor.seconds = lambda: clock().timestamp()  # as in a stock Jetforce server
    monkeypatch.setattr("capsule.app.timekeeper.reactor", reactor)
    local = open_local()
    clock.tick(-HOUR)
    for _ in range(2):
        assert local.get("/").status == 20
        for _ in range(20):
            clock.tick(30)
            reactor.advance(0)
    assert not local.store.db.value("SELECT total(seconds_down) FROM days")


def test_a_clock_that_leaps_centuries_excuses_only_a_year(local):
    excuses.note_outage(local.store, datetime.now(UTC), datetime(2999, 1, 1, tzinfo=UTC))
    assert len(local.store.days.exceptions()[1].excused_days) == 366


def test_a_clock_that_went_back_and_was_corrected_excuses_nothing(live, ada):
    live.skip(2 * DAY + 5 * HOUR)
    for step in (0, -30 * DAY, 30 * DAY):
        live.step(step)
        live.get("/")
    live.skip(DAY)
    ada.play()
    assert streak(live) == 1


def test_nor_does_time_in_which_the_database_was_served_elsewhere(live, ada):
    live.stop()
    with closing(sqlite3.connect(live.data / "farkle.db")) as db, db:
        db.execute("UPDATE capsule SET final_through = '2027-03-04'")
    switch_off(live, 3 * DAY)
    ada.play()
    assert streak(live) == 1


def test_nor_does_time_in_which_a_program_with_no_timer_served(live, ada):
    live.stop()
    with freeze_time("2027-03-05 12:00", ignore=TIMELESS):
        Local(live.data / "farkle.db").app.close()
    switch_off(live, 3 * DAY)
    ada.play()
    assert streak(live) == 1 and seconds_down(live) < HOUR
