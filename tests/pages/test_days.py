"""Midnight, 00:30, month and year ends, and daylight saving."""

import re
from datetime import datetime, timedelta

import pytest

from tests.support.walk import ROUTES

SECOND = timedelta(seconds=1)


@pytest.mark.parametrize(
    ("zone", "day", "midnight", "hours"),
    [
        ("UTC", "2026-12-25", "2026-12-26T00:00Z", 24),
        ("UTC", "2027-02-28", "2027-03-01T00:00Z", 24),
        ("UTC", "2026-12-31", "2027-01-01T00:00Z", 24),
        ("Pacific/Auckland", "2026-12-31", "2026-12-31T11:00Z", 24),
        ("Europe/Berlin", "2027-03-28", "2027-03-28T22:00Z", 23),
        ("Europe/Berlin", "2027-10-31", "2027-10-31T23:00Z", 25),
        # Here the clocks change at midnight: 00:30 is skipped, or comes twice.
        ("America/Havana", "2027-03-13", "2027-03-14T05:00Z", 24),
        ("America/Havana", "2027-11-06", "2027-11-07T04:00Z", 24),
    ],
)
def test_a_day_from_start_to_final(open_local, clock, zone, day, midnight, hours):
    midnight = datetime.fromisoformat(midnight)
    clock.move_to(midnight - timedelta(hours=hours))
    local = open_local(timezone=zone)
    assert f"{hours} hours left" in local.get("/")
    ada, bob, cy = map(local.player, ["Ada", "Bob", "Cy"])

    clock.move_to(midnight - SECOND)
    ada.get(ada.board().moves[0])
    bobs_next = bob.get(bob.board().moves[0]).moves[0]
    only_offered = cy.board()
    assert "1 minute left" in local.get("/")

    clock.move_to(midnight)
    assert "Nobody has rolled yet" in local.get("/leaderboard")
    assert cy.board().moves != only_offered.moves
    assert "yesterday's game" in cy.get(only_offered.moves[0])
    assert "Finish yesterday's game" in ada.get("/play")

    clock.move_to(midnight + timedelta(minutes=30) - SECOND)
    assert ada.play().url == f"/play/leaderboard/{day}"
    assert "Round 1 of 10\nYour score: 0\n" in ada.board()
    assert "Not final" in local.get(f"/leaderboard/{day}")
    assert "Ada" not in local.get(f"/tournament/{day[:7]}.csv")
    assert "Ada" in local.get(f"/tournament/{day[:7]}")

    clock.tick(SECOND)
    board = local.get(f"/leaderboard/{day}.csv").text
    assert "Nothing changed" in bob.get(bobs_next)
    assert local.get(f"/leaderboard/{day}.csv").text == board
    assert "Final, with 3 players" in local.get(f"/leaderboard/{day}")
    assert "1,Ada,5,1,0,0" in local.get(f"/tournament/{day[:7]}.csv")
    assert "score: 0\n" in bob.board()
    for minutes in range(0, 120, 10):
        clock.move_to(midnight + timedelta(minutes=30 + minutes))
        assert "Final" in local.get(f"/leaderboard/{day}")


def test_a_champion_is_crowned_when_the_months_last_day_is_final(local, clock):
    local.score(local.player("Ada"), "2026-12-25", 3)
    local.score(local.player("Bob"), "2026-12-25", 0)
    clock.move_to("2027-01-01 00:29:59")
    assert "Past champions" not in local.get("/tournament")
    clock.tick(SECOND)
    assert "2026-12: Ada, 5 points" in local.get("/tournament")
    assert "The title goes to Ada" in local.get("/tournament/2026-12")
    assert "The month is anybody's" in local.get("/tournament/2027-01")


def test_moving_the_zone_west_does_not_reopen_a_day(open_local, clock):
    local = open_local()
    local.score(local.player("Ada"), "2026-12-25", 3)
    clock.move_to("2026-12-26 01:00")
    for _ in range(2):
        moved = open_local(timezone="America/Los_Angeles")
        assert "Final" in moved.get("/leaderboard/2026-12-25")
        assert "26 December" in moved.get("/leaderboard")


def test_a_clock_that_steps_back_does_not_reopen_a_day(local, clock):
    ada = local.player("Ada")
    move = ada.get(ada.board().moves[0]).moves[0]
    clock.move_to("2026-12-26 00:30")
    assert "Secret:" in local.get("/fair/2026-12-25")
    clock.move_to("2026-12-26 00:29")
    assert "Nothing changed" in ada.get(move)


@pytest.mark.parametrize("day", ["0001-01-01", "2026-11-30", "2027-01-01", "9999-12-31"])
def test_a_far_date_is_not_found_on_any_route(local, day):
    ada = local.player("Ada")
    ada.play()
    ada.follow("/play/leagues", "Start", "Us")
    parts = {"day": day, "month": day[:7], "move": "bank"}
    dated = [route for route in ROUTES if re.search("{day}|{month}", route)]
    paths = [re.sub(r"{(\w+)}", lambda part: parts.get(part[1], "1"), route) for route in dated]
    assert f"/play/leagues/1/{day[:7]}" in paths
    assert [path for path in [*paths, f"/practice/{day}-1"] if ada.get(path).status != 51] == []
