"""A day on which the capsule was mostly down breaks no streak, with no command typed."""

import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import pytest

from capsule.store.daily import excuses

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
    live.skip(seconds)
    live.start()


def test_two_days_switched_off(live, ada, farkle):
    switch_off(live, 3 * DAY)
    assert "Your streak is 2 days" in ada.get("/play")
    ada.play()
    assert streak(live) == 3
    assert "is sound" in farkle("check", "--data-dir", live.data).stdout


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


def test_nor_does_time_in_which_another_program_served(live, ada):
    live.stop()
    with closing(sqlite3.connect(live.data / "farkle.db")) as db, db:
        db.execute("UPDATE capsule SET final_through = '2027-03-04'")
    switch_off(live, 3 * DAY)
    ada.play()
    assert streak(live) == 1
