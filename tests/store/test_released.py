"""A database written by each release, at 2026-12-25 11:58, with its codes and invitations."""

import errno
import hashlib
import json
import re
import sqlite3
import tarfile
from contextlib import closing
from datetime import date
from types import SimpleNamespace

import pytest

from capsule.store.files.folder import DataFolder
from tests.support.browser import Browser
from tests.support.files import RELEASED, load
from tests.support.local import Certificate

# Two formats went out as 1.0.0.
EARLY = "1.0.0-early"
RELEASES = [EARLY, "1.0.0", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0"]
# A cache's stamp, two things that are now kept elsewhere, and what serving the capsule moves on.
NOT_KEPT = {"podium_stamp", "last_link", "upgraded", "final_through", "deadline", "changes"}


class Upgraded:
    def __init__(self, release, local):
        self.local = local
        self.then = json.loads((RELEASED / f"{release}.json").read_text())

    def visitor(self, name):
        return Browser(self.local, Certificate(self.then["certificates"][name]))


@pytest.fixture
def upgrade(tmp_path, open_local):
    def upgraded(release):
        load(release, tmp_path / "farkle.db").close()
        return Upgraded(release, open_local())

    return upgraded


@pytest.mark.parametrize(
    ("release", "how_many"), list(zip(RELEASES, [15, 22, 21, 21, 22, 22, 22], strict=True))
)
def test_every_row_is_kept_and_checks_out(upgrade, farkle, release, how_many):
    local = upgrade(release).local
    with closing(load(release, ":memory:")) as old:
        if release < "1.1":
            old.execute("DELETE FROM score_counts WHERE games = 0")
        tables = old.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        assert len(tables) == how_many
        for (table,) in tables:
            columns = [row[1] for row in old.execute(f"PRAGMA table_info({table})")]
            # A league's revision only served the restores of 1.3.0.
            kept = set(columns) - NOT_KEPT - ({"revision"} if table == "leagues" else set())
            query = f"SELECT {', '.join(kept)} FROM {table}"
            query = re.sub(r"\bstate\b", "json_remove(state, '$.pacesetter')", query)
            then, now = set(old.execute(query)), set(local.store.db.execute(query))
            assert (
                then <= now if table in ("_sqlite_migrations", "last_numbers") else then == now
            ), table
    assert "is sound" in farkle("check", "--data-dir", local.path.parent).stdout


@pytest.mark.parametrize("release", RELEASES)
def test_files_and_feed_ids_are_as_they_were(upgrade, release):
    old = upgrade(release)
    bob, then = old.visitor("Bob"), old.then
    assert {url: bob.get(url).text for url in then["files"]} == then["files"]
    for url, digest in then.get("sha256", {}).items():
        assert hashlib.sha256(bob.get(url).text.encode()).hexdigest() == digest, url
    assert re.findall("<id>(.*)</id>", bob.get("/atom.xml").text) == then["atom_ids"]


@pytest.mark.parametrize("release", RELEASES)
def test_the_game_carries_on_and_the_recovery_code_works(upgrade, release):
    old = upgrade(release)
    ada = old.visitor("Ada")
    assert ada.board().dice == old.then["dice"]
    assert "You scored" in ada.play()
    code = old.then["recovery_code"]
    assert "Hello, Bob" in old.local.newcomer().follow("/play", "Enter a code", code)


@pytest.mark.parametrize("release", RELEASES)
def test_invitations_and_names_still_hold(upgrade, release):
    old = upgrade(release)
    host, newcomer = "“You”" if release == EARLY else "Bob", old.local.newcomer()
    assert f"A seat is open with {host}" in old.local.get(old.then["invitation"])
    assert "too much like" in newcomer.follow("/play", "Choose a name", "B0b").meta
    if release != EARLY:
        page = newcomer.sign_up("Flo").follow(old.then["league_invitation"], "Join")
        assert page.text.startswith("# The Club\n")


@pytest.mark.parametrize("release", ["1.0.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0"])
def test_so_does_a_ban(upgrade, release):
    assert "suspended" in upgrade(release).visitor("Di").get("/play")


@pytest.mark.parametrize("release", ["1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0"])
def test_the_matches_against_the_house_are_as_they_were(upgrade, release):
    old = upgrade(release)
    assert all(fared in old.local.get(url) for url, fared in old.then["matches"].items())


def test_past_months_get_their_verdicts(upgrade):
    """Ada won 11 of November's 29 days, and Bob none of his 13. October had only three."""
    old = upgrade("1.1.0")
    verdicts = {
        name: [label for url, label in old.visitor(name).get("/play/feed").links if "?v" in url]
        for name in ("Ada", "Bob", "Cy")
    }
    assert verdicts == {
        "Ada": ["2026-11-30 You took November from the house"],
        "Bob": ["2026-11-30 The house kept November: you had 0 of 5 wins"],
        "Cy": [],
    }
    assert "taken from the house: November 2026" in old.local.get("/players/1")


@pytest.mark.parametrize("release", ["1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0"])
def test_past_awards_and_the_figures_behind_them_stay(upgrade, release):
    db = upgrade(release).local.store.db
    with closing(load(release, ":memory:")) as old:
        for view in ("counted_games", "averages", "games", "podiums", "champions", "players"):
            columns = ", ".join(row[1] for row in old.execute(f"PRAGMA table_info({view})"))
            query = f"SELECT {columns} FROM {view}"
            assert set(db.execute(query)) == set(old.execute(query)), view
        then = set(old.execute("SELECT player_id, day, sharpness FROM counted_games"))
    assert set(db.execute("SELECT player_id, day, mistakes FROM counted_games")) == then


@pytest.mark.parametrize("release", RELEASES)
def test_a_past_games_review_and_shared_text_give_its_stored_figure(upgrade, release):
    local = upgrade(release).local
    query = "SELECT day, player_id, mistakes FROM counted_games WHERE finished"
    games = local.store.db.execute(query).fetchall()
    assert games
    for day, player_id, mistakes in games:
        said = f"Mistakes {mistakes:,}\n".replace("-", "−")
        assert all(said in local.get(f"/games/{day}/{player_id}{kind}") for kind in ("", ".txt"))


@pytest.mark.parametrize("release", ["1.4.0", "1.5.0"])
def test_a_review_that_marked_its_mistakes_still_does(upgrade, release):
    local = upgrade(release).local
    query = """SELECT DISTINCT day, player_id FROM counted_games JOIN rolls USING (day, player_id)
        WHERE mistake > 0"""
    reviews = [local.get(f"/games/{day}/{id}") for day, id in local.store.db.execute(query)]
    assert reviews and all(" was better " in each for each in reviews)


@pytest.mark.parametrize("release", [EARLY, "1.0.0"])
def test_the_house_starts_on_the_day_after_an_upgrade(upgrade, open_local, clock, release):
    old = upgrade(release)
    assert "house" not in old.visitor("Ada").play().text + old.local.get("/").text
    clock.move_to("2026-12-27 12:00")
    local = open_local()
    days = {day: local.get(f"/games/2026-12-{day}/house").status for day in (24, 25, 26, 27)}
    assert days == {24: 51, 25: 51, 26: 20, 27: 20}
    assert "house" not in local.get("/leaderboard/2026-12-25").text + local.get("/players/1").text


def test_a_table_in_its_last_turns_learns_who_set_them_off(tmp_path, open_local):
    with closing(load(EARLY, tmp_path / "farkle.db")) as old, old:
        old.execute("UPDATE xarkle_tables SET state = json_set(state, '$.phase', 'last_turns')")
        old.execute("UPDATE xarkle_events SET kind = 'last_turns', seat = 1 WHERE number = 3")
    assert open_local().store.rooms.numbered(1).table.pacesetter == 1


@pytest.mark.parametrize("release", RELEASES)
def test_every_other_table_has_a_pacesetter_too(upgrade, release):
    query = "SELECT json_type(state, '$.pacesetter') FROM xarkle_tables WHERE state IS NOT NULL"
    assert set(upgrade(release).local.store.db.column(query)) == {"integer"}


def test_a_capsule_that_got_its_house_in_an_earlier_upgrade_keeps_that_day(tmp_path, open_local):
    with closing(load("1.2.0", tmp_path / "farkle.db")) as old, old:
        old.execute("UPDATE capsule SET upgraded = '2026-12-24'")
    assert days_with_a_house(open_local()) == [25]


def test_numbers_carry_on_from_the_highest_and_not_from_how_many_there_are(tmp_path, open_local):
    with closing(load("1.0.0", tmp_path / "farkle.db")) as old, old:
        old.execute("UPDATE leagues SET id = id + 10")
        (highest,) = old.execute("SELECT max(id) FROM leagues").fetchone()
        old.execute("UPDATE members SET league_id = league_id + 10")
    assert open_local().store.leagues.start(1, "New", date(2026, 12, 25)) == highest + 1


def days_with_a_house(local):
    return [day for day in range(24, 32) if local.get(f"/games/2026-12-{day}/house").status == 20]


def test_restoring_a_backup_from_before_the_upgrade_keeps_the_houses_days(
    upgrade, open_local, clock, farkle, tmp_path
):
    local = upgrade("1.0.0").local
    clock.move_to("2026-12-28 12:00")
    local.get("/")
    local.app.close()
    load("1.0.0", tmp_path / "old.db").close()
    assert farkle("restore", "--yes", tmp_path / "old.db", "--data-dir", tmp_path).exit_code == 0
    assert days_with_a_house(open_local()) == [26, 27, 28]


@pytest.mark.parametrize("rehearsal_ends", ["2026-12-25", "2026-12-30"])
def test_rehearsing_a_move_rewrites_no_history(
    upgrade, open_local, clock, farkle, tmp_path, rehearsal_ends
):
    local = upgrade("1.0.0").local
    clock.move_to(f"{rehearsal_ends} 12:00")
    local.get("/")
    local.app.close()
    with closing(load("1.0.0", tmp_path / "last.db")) as served_on, served_on:
        served_on.execute("UPDATE capsule SET final_through = '2026-12-29'")
    clock.move_to("2026-12-30 13:00")
    assert farkle("restore", "--yes", tmp_path / "last.db", "--data-dir", tmp_path).exit_code == 0
    local = open_local()
    clock.move_to("2026-12-31 12:00")
    assert days_with_a_house(local) == [31]
    assert "is sound" in farkle("check", "--data-dir", tmp_path).stdout


@pytest.mark.parametrize("release", RELEASES)
def test_every_stored_table_can_be_played_to_its_end(upgrade, release):
    old = upgrade(release)
    rooms, players = old.local.store.rooms, old.local.store.players
    playing = [room.id for room in rooms.running() if room.table]
    assert playing
    for number in playing:
        while (room := rooms.numbered(number)).status == "playing":
            name = players.name_of(next(filter(room.needs, room.people)))
            page = old.visitor(name).get(old.visitor(name).get(f"/play/xarkle/{number}").moves[0])
        assert re.match("# .* wins?", page.text)


@pytest.mark.parametrize(
    "command", ["status", "check", "player list", "void today", "rewind", "serve --port 0"]
)
def test_nothing_migrates_a_database_that_an_older_release_is_serving(tmp_path, farkle, command):
    with closing(load("1.0.0", tmp_path / "farkle.db")) as old:
        before = list(old.iterdump())
        with DataFolder(tmp_path).in_use():  # as every release's server does
            result = farkle(*command.split(), "--data-dir", tmp_path)
        assert result.exit_code == 1 and "Restart the server first" in result.output
        assert list(old.iterdump()) == before
    assert "is sound" in farkle("check", "--data-dir", tmp_path).stdout


@pytest.mark.parametrize("opener", ["server", "command"])
@pytest.mark.parametrize("release", RELEASES)
def test_an_upgrade_first_saves_the_database_as_it_was(
    upgrade, farkle, tmp_path, capfd, release, opener
):
    if opener == "server":
        upgrade(release)
    else:
        load(release, tmp_path / "farkle.db").close()
    result = farkle("player", "list", "--data-dir", tmp_path)
    (saved,) = tmp_path.glob("farkle-before-upgrade-*.tar.gz")
    log = capfd.readouterr().out if opener == "server" else result.stderr
    assert result.exit_code == 0 and f"as it was is in {saved}." in log
    assert saved.stat().st_mode & 0o077 == 0
    with tarfile.open(saved) as archive:
        (tmp_path / "copy.db").write_bytes(archive.extractfile("farkle.db").read())
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert list(copy.iterdump()) == list(load(release, ":memory:").iterdump())


def test_with_no_room_for_that_copy_nothing_is_upgraded(tmp_path, farkle, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with closing(load("1.3.0", tmp_path / "farkle.db")) as old:
        before = list(old.iterdump())
        monkeypatch.setattr(tarfile.TarFile, "addfile", full)
        assert "No space left" in farkle("check", "--data-dir", tmp_path).stderr
        assert list(old.iterdump()) == before


@pytest.mark.parametrize("command", ["check-settings", "player list", "serve --port 0"])
def test_nor_without_three_times_its_size(tmp_path, farkle, monkeypatch, command):
    with closing(load("1.4.0", tmp_path / "farkle.db")) as old:
        before, free = list(old.iterdump()), 2 * (tmp_path / "farkle.db").stat().st_size
        monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=free))
        result = farkle(*command.split(), env={"FARKLE_DATA_DIR": str(tmp_path)})
        assert result.exit_code == 1 and "The upgrade needs" in result.stderr
        assert list(old.iterdump()) == before
