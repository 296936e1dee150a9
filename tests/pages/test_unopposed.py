"""A win, a medal and a title need a rival. The points do not."""

import re
from datetime import date

import pytest

from capsule.rules.standings.leaderboard import PODIUM_POINTS

PRAISE = re.compile(
    "wins the day|won with|leads|gold|🥇|🏆|[Cc]hampion|title (is|goes)|days won|1st in the"
)
PAGES = [
    *("/", "/play", "/feed", "/atom.xml", "/records", "/players/1"),
    *("/tournament", "/play/tournament", "/play/tournament/2026-12", "/play/leagues/1/2026-12"),
]


def praised(player):
    return {path for path in PAGES if PRAISE.search(player.get(path).text)}


@pytest.fixture
def december(local, clock):
    ada, bob = local.player("Ada"), local.player("Bob")
    league = local.store.leagues.numbered(
        local.store.leagues.start(ada.id, "Us", date(2026, 12, 1))
    )
    local.store.leagues.join(league, bob.id, date(2026, 12, 1))
    clock.move_to("2026-12-31 12:00")
    for day in (30, 31):
        local.score(ada, f"2026-12-{day}", 3)
    return ada, bob


@pytest.mark.parametrize("now", ["2026-12-31 12:00", "2027-01-01 00:10", "2027-01-01 12:00"])
def test_a_lone_player_is_praised_nowhere_and_keeps_the_points(local, clock, december, now):
    clock.move_to(now)
    assert praised(december[0]) == set()
    assert re.search("1,Ada,(5|10),", local.get("/tournament/2026-12.csv").text)
    assert "2026-12-30 Ada played alone, scored 300 and lost to the house" in local.get("/feed")


def test_a_lone_players_days_are_listed_with_the_result_against_the_house(local, december):
    local.script(december[0], "2026-12-29", ["111111"] * 10, ["bank"] * 10)
    house = {day: local.store.house.score(date(2026, 12, day)) for day in (29, 30)}
    won, lost = f"beat the house ({house[29]:,})", f"lost to the house ({house[30]:,})"
    assert local.get("/tournament").link(f"Day 30: Ada 300, {lost}")
    assert local.get("/tournament").link(f"Day 29: Ada 30,000, {won}")
    assert local.get("/players/1").link(f"300 on 2026-12-30, {lost}")
    assert local.get("/players/1").link(f"30,000 on 2026-12-29, {won}")


@pytest.mark.parametrize(
    "undo", [("void", "2026-12-31"), ("void", "2026-12-31", "Bob"), ("player", "ban", "Bob")]
)
def test_one_game_of_a_rival_is_enough_while_it_counts(local, clock, farkle, december, undo):
    ada, bob = december
    local.score(bob, "2026-12-31", 0)
    clock.move_to("2027-01-01 12:00")
    assert praised(ada) == set(PAGES)
    assert "1 gold" in local.get("/players/1")
    farkle(*undo, "--data-dir", local.path.parent)
    assert praised(ada) == set()


def test_the_operators_view_gives_the_same_points_as_the_rules(local):
    for hundreds in (9, 8, 7, 6):
        local.score(local.player(f"P{hundreds}"), "2026-12-24", hundreds)
    assert local.store.db.column("SELECT points FROM podiums ORDER BY place") == [*PODIUM_POINTS]


def test_an_excused_day_can_still_earn_points(local, clock):
    ada, bob = local.player("Ada"), local.player("Bob")
    clock.move_to("2026-12-31 12:00")
    local.score(bob, "2026-12-30", 1)
    local.store.closing.note(date(2026, 12, 31), excused=True)
    assert "still in reach" in ada.get("/play/tournament")


def test_champions_are_listed_a_year_at_a_time(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    for day in ("2025-11-30", "2025-12-01", "2026-11-30"):
        local.score(ada, day, 2), local.score(bob, day, 1)
    assert re.findall(r"🏆 (\S+):", local.get("/tournament").text) == ["2026-11", "2025-12"]
    assert re.findall(r"🏆 (\S+):", local.get("/tournament/2025-12").text) == ["2025-11"]
    assert local.get("/feed").text.count("is champion") == 2
