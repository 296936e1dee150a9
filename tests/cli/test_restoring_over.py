"""A restore gives exactly the backup, asks first, and costs the players no streak."""

import os
import pty
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from capsule.app import create_app
from tests.support.browser import Browser, bold, invitation
from tests.support.files import contents
from tests.support.live import clean_environment
from tests.support.local import Local

CODE = r"\w{4}(-\w{4})+"
MEMBERS = "/play/leagues/1/members"
DAY = timedelta(days=1)
SIDES = {"here": "in the backup", "in the backup": "here"}


class Capsule:
    """Its players stay connected through each restore."""

    origin, base = Local.origin, ""

    def __init__(self, folder, farkle):
        self.folder, self._farkle = folder, farkle
        self.local = Local(folder / "farkle.db")

    def send(self, *request):
        return self.local.send(*request)

    def newcomer(self):
        return Browser(self, self.local.newcomer().identity)

    def player(self, name):
        return self.newcomer().sign_up(name)

    def run(self, *arguments):
        result = self._farkle(*arguments, "--data-dir", self.folder)
        assert result.exit_code == 0, result.output
        return result.stdout

    def back_up(self, name="backup"):
        self.run("backup", file := self.folder.with_name(f"{name}.tar.gz"))
        return file

    def restore(self, file, into=None):
        self.local.app.close()
        self.folder = into or self.folder
        said = self.run("restore", file, "--yes")
        assert "is sound" in self.run("check")
        self.local = Local(self.folder / "farkle.db")
        return said


@pytest.fixture
def capsule(tmp_path, farkle, clock):
    capsule = Capsule(tmp_path / "data", farkle)
    yield capsule
    capsule.local.app.close()


def second_device(capsule, player):
    code = re.search(CODE, player.follow("/play/account", "Link another").text)[0]
    device = capsule.newcomer()
    assert "Hello" in device.follow("/play", "Enter a code", code)
    return device


def remove(player, device):
    page = player.get(f"/play/account/remove/{device.identity.fingerprint}")
    assert "is removed" in player.get(page.links[0][0], "yes")


def is_a_stranger(browser):
    return "Choose a name" in browser.get("/play")


def rows(capsule):
    """All that is stored, except the calendar, the last numbers and what follows from the rest."""
    db = capsule.local.store.db
    apart = {"capsule", "days", "last_numbers", "attendance", "trophies", "house_scores"}
    return {name: set(db.execute(f"SELECT * FROM {name}")) for name in {*db.table_names()} - apart}


def stated(said):
    return re.findall("(?m)^  (.*)", said)


def streak(player):
    return int(re.search(r"Streak: (\d+)", player.get(f"/players/{player.id}").text)[1])


def play_days(clock, player, days):
    for _ in range(days):
        clock.tick(DAY)
        player.play()


@pytest.fixture
def eventful(capsule, clock):
    """A backup, what it held, and the players. Much has happened since."""
    players = ada, bob, cy, di = [capsule.player(name) for name in ("Ada", "Bob", "Cy", "Di")]
    stolen = second_device(capsule, cy)
    ada.open(ada.play().link("Say something"), "Hello")
    bob.follow(invitation(ada.follow("/play/leagues", "Start a league", "Club")), "Join")
    backup, before = capsule.back_up(), rows(capsule)
    play_days(clock, ada, 3)
    ada.follow(MEMBERS, "Remove Bob", "yes")
    remove(cy, stolen)
    di.follow("/play/account", "Delete your", "Di")
    capsule.player("Eve").follow("/play/xarkle", "Play the computer")
    for command in ("player ban Bob", "player ban Eve", "player hush Ada", "void yesterday"):
        capsule.run(*command.split())
    capsule.run("void", "2026-12-25", "Ada"), capsule.run("player", "rename", "Cy", "Cy O'Hare")
    (capsule.folder / "pages/notice.gmi").write_text("Later")
    clock.tick(DAY)
    ada.get("/play")
    return backup, before, (*players, stolen)


def test_it_says_how_the_two_differ_and_changes_nothing_unasked(capsule, eventful, farkle):
    capsule.local.app.close()
    before = contents(capsule.folder)
    result = farkle("restore", eventful[0], "--data-dir", capsule.folder, input="y\n")
    stolen = eventful[2][-1].identity.fingerprint
    assert result.stdout.splitlines() == [
        "The backup is dated 2026-12-25 12:00 UTC. It holds 1 game, up to 2026-12-25.",
        "Restoring it replaces all that is here with what is in the backup. "
        "These are among the differences:",
        "  Only here: moves in 3 games",
        "  Only here: 1 account",
        "  Ada (id:1): game of 2026-12-25 void here, not void in the backup",
        "  Ada (id:1): remark of 2026-12-25 hushed here, not hushed in the backup",
        "  Bob (id:2): banned here, not banned in the backup",
        "  Cy O'Hare (id:3): named Cy O'Hare here, named Cy in the backup",
        "  Cy O'Hare (id:3): name locked here, not locked in the backup",
        f"  Cy O'Hare (id:3): has certificate {stolen} in the backup, not here",
        "  Di (id:4): deleted here, not deleted in the backup",
        "  Eve (id:5): banned here, no such account in the backup",
        "  2026-12-27: void here, not void in the backup",
    ]
    assert result.exit_code == 1 and "--yes" in result.stderr
    assert contents(capsule.folder) == before


@pytest.mark.parametrize(("answer", "accounts"), [(b"y\n", 0), (b"\n", 1), (b"\x04", 1)])
def test_on_a_terminal_it_asks(capsule, answer, accounts):
    backup = capsule.back_up()
    capsule.player("Ada")
    capsule.local.app.close()
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    command = [Path(sys.executable).with_name("farkle"), "restore", backup]
    options = {"stdin": terminal, "cwd": capsule.folder.parent, "env": clean_environment()}
    result = subprocess.run(command, capture_output=True, **options)
    os.close(keyboard), os.close(terminal)
    assert b"  Only here: 1 account\nRestore it?" in result.stdout
    assert result.returncode == capsule.run("player", "list").count("Ada") == accounts


def test_it_gives_exactly_the_backup_whatever_was_restored_before(capsule, eventful):
    backup, before, _ = eventful
    after = rows(capsule)
    kept = re.search(r"before is in (.*)\.", capsule.restore(backup))[1]
    assert rows(capsule) == before and not (capsule.folder / "pages/notice.gmi").exists()
    assert Path(kept, "notice.gmi").read_text() == "Later"
    assert capsule.local.get("/leaderboard/2026-12-28/final").status == 20
    capsule.restore(Path(kept, "farkle.db"))
    assert rows(capsule) == after
    capsule.restore(backup)
    assert rows(capsule) == before


def test_undoing_it_states_the_same_differences_the_other_way_round(capsule, eventful):
    def swapped(line):
        return re.sub("here|in the backup", lambda side: SIDES[side[0]], line)

    said = capsule.restore(eventful[0])
    undoing = capsule.restore(Path(re.search(r"before is in (.*)\.", said)[1], "farkle.db"))
    assert "Cy (id:3): named Cy here, named Cy O'Hare in the backup" in undoing
    there, back = (
        {line.replace("Cy O'Hare", "Cy") for line in stated(each) if "named" not in line}
        for each in (said, undoing)
    )
    assert set(map(swapped, there)) == back and len(back) == 10
    assert "farkle " not in said + undoing


def test_a_hushed_link_and_a_name_that_is_not_locked_are_stated_too(capsule):
    ada = capsule.player("Rude")
    capsule.local.store.players.change(ada.id, link="gemini://rude.example/")
    backup = capsule.back_up()
    for command in ("hush Rude", "rename Rude Ada", "unlock Ada"):
        capsule.run("player", *command.split())
    assert stated(capsule.restore(backup)) == [
        "Ada (id:1): named Ada here, named Rude in the backup",
        "Ada (id:1): link hushed here, not hushed in the backup",
    ]


def test_a_player_who_has_changed_certificates_is_still_one_player(capsule):
    old = capsule.player("Ada")
    backup = capsule.back_up()
    remove(new := second_device(capsule, old), old)
    assert set(stated(capsule.restore(backup))) == {
        f"Ada (id:1): has certificate {new.identity.fingerprint} here, not in the backup",
        f"Ada (id:1): has certificate {old.identity.fingerprint} in the backup, not here",
    }


@pytest.mark.parametrize("has_account", [False, True])
def test_another_capsules_backup_is_called_that(capsule, farkle, tmp_path, has_account):
    backup = capsule.back_up()
    if has_account:
        capsule.player("Ada")
    capsule.local.store.db.execute("UPDATE capsule SET master_secret = randomblob(32)")
    capsule.local.app.close()
    result = farkle("restore", backup, "--data-dir", capsule.folder)
    assert ("backup of another capsule" in result.stdout) == result.exit_code == has_account


def harm(statement):
    def apply(path):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(statement)

    return apply


@pytest.mark.parametrize(
    ("mishap", "asks"),
    [
        (Path.unlink, False),
        (lambda path: path.write_bytes(b"junk" * 100), False),
        (harm("DROP TABLE rolls"), True),
        (harm("UPDATE capsule SET final_through = 'soon'"), True),
        (harm("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('farkle', 'x')"), True),
    ],
)
def test_a_lost_database_breaks_no_streak(capsule, clock, farkle, mishap, asks):
    ada = capsule.player("Ada")
    play_days(clock, ada, 2)
    backup = capsule.back_up()
    play_days(clock, ada, 3)
    capsule.local.app.close()
    mishap(capsule.local.path)
    result = farkle("restore", backup, "--data-dir", capsule.folder)
    assert "dated 2026-12-27 12:00" in result.stdout and "bans and deletions" in result.stdout
    assert "missing or unreadable" in result.stdout and result.exit_code == asks
    capsule.restore(backup)
    play_days(clock, ada, 1)
    assert streak(ada) == 3


@pytest.mark.parametrize("is_bare", [False, True])
def test_nor_does_a_lost_server(capsule, clock, tmp_path, is_bare):
    ada = capsule.player("Ada")
    play_days(clock, ada, 2)
    backup = tmp_path / "copy.db" if is_bare else capsule.back_up()
    capsule.local.store.db.execute("VACUUM INTO ?", [str(tmp_path / "copy.db")])
    play_days(clock, ada, 3)
    os.utime(backup, (clock().timestamp(),) * 2)
    capsule.restore(backup, into=tmp_path / "new")
    play_days(clock, ada, 1)
    assert streak(ada) == 3


@pytest.mark.parametrize("into", ["data", "new"])
@pytest.mark.parametrize(("skipped", "after"), [(0, 2), (1, 1)])
def test_only_days_that_were_final_in_the_backup_can_break_a_streak(
    capsule, clock, tmp_path, into, skipped, after
):
    ada = capsule.player("Ada")
    ada.play()
    clock.tick((1 + skipped) * DAY)
    ada.get("/")
    backup = capsule.back_up()
    ada.play()
    capsule.restore(backup, into=tmp_path / into)
    play_days(clock, ada, 1)
    assert streak(ada) == after


@pytest.mark.parametrize(("later", "void"), [(0, True), (12.25, True), (13, False)])
def test_undoing_moves_of_an_open_day_voids_it(capsule, clock, later, void):
    ada, day = capsule.player("Ada"), clock().date()
    ada.get(bold(ada.board()))
    backup = capsule.back_up()
    assert "void" not in capsule.restore(backup)
    ada.get(bold(ada.board()))
    clock.tick(timedelta(hours=later))
    assert (f"{day} becomes void" in capsule.restore(backup)) == void
    assert capsule.local.store.days.is_void(day) == void


def test_that_day_stays_void_until_a_backup_brings_all_its_moves_back(capsule, clock):
    ada, day = capsule.player("Ada"), clock().date()
    oldest, old = capsule.back_up("oldest"), capsule.back_up("old")
    ada.get(bold(ada.board()))
    midway = capsule.back_up("midway")
    ada.play()
    whole = capsule.back_up("whole")
    assert f"{day} becomes void" in capsule.restore(old)
    for backup in (oldest, midway, midway):
        said = capsule.restore(backup)
        assert f"{day} stays void" in said
        assert capsule.local.store.days.is_void(day)
    capsule.restore(whole)
    assert not capsule.local.store.days.is_void(day)


def test_nor_do_one_players_moves_stand_in_for_anothers(capsule, clock):
    ada, bob = capsule.player("Ada"), capsule.player("Bob")
    empty = capsule.back_up("empty")
    ada.play()
    adas = capsule.back_up("adas")
    capsule.restore(empty)
    bob.get(bob.board().moves[0])
    capsule.restore(empty)
    assert "stays void" in capsule.restore(adas)


def test_nor_does_another_keep_from_the_same_roll(capsule):
    players = (capsule.player(f"P{number}") for number in range(20))
    ada = next(each for each in players if len(each.board().moves) > 2)
    _, one, other, *_ = ada.board().moves
    empty = capsule.back_up("empty")
    ada.get(one)
    first = capsule.back_up("first")
    capsule.restore(empty)
    ada.get(other)
    capsule.restore(empty)
    assert "stays void" in capsule.restore(first)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE rolls SET day = '9026-12-2x' WHERE round = 1",
        "INSERT INTO days (day, void) VALUES ('x', 1)",
        "INSERT INTO redraws VALUES (1, 'x', 'y')",
        "UPDATE accounts SET name = CAST(name AS BLOB)",
    ],
)
def test_no_senseless_value_stops_the_restore_that_would_mend_it(capsule, statement):
    ada = capsule.player("Ada")
    backup = capsule.back_up()
    ada.play()
    harm(statement)(capsule.local.path)
    assert "Restored the database" in capsule.restore(backup)


def test_an_open_day_that_the_operator_voided_stays_void(capsule, clock):
    capsule.player("Ada").play()
    backup = capsule.back_up()
    capsule.run("void", "today")
    for _ in range(2):
        assert "stays void" in capsule.restore(backup)
    assert capsule.local.store.days.is_void(clock().date())


@pytest.mark.parametrize("is_installed", [False, True])
def test_a_new_server_says_that_todays_dice_come_again(capsule, clock, tmp_path, is_installed):
    ada = capsule.player("Ada")
    play_days(clock, ada, 2)
    clock.tick(DAY)
    backup = capsule.back_up()
    ada.play()
    if is_installed:
        create_app(tmp_path / "new").close()
    said = capsule.restore(backup, into=tmp_path / "new")
    assert "today after the backup was made, at 2026-12-28 12:00 UTC, their dice come again" in said
    play_days(clock, ada, 1)
    assert streak(ada) == 3


def test_a_bug_in_comparing_is_not_taken_for_an_unreadable_database(capsule, monkeypatch):
    capsule.player("Ada")
    backup = capsule.back_up()
    monkeypatch.setattr("capsule.store.upkeep.differences._of_a_player", None)
    with pytest.raises(TypeError):
        capsule.restore(backup)


def test_a_game_whose_secret_a_fast_clock_published_voids_its_day(capsule, clock):
    ada = capsule.player("Ada")
    ada.get(ada.board().moves[0])
    backup = capsule.back_up()
    clock.tick(2 * DAY)
    ada.get("/")
    clock.tick(-2 * DAY)
    capsule.run("rewind", "--yes")
    house = ada.get("/games/2026-12-26/house.json").text, ada.get("/fair").bare
    assert "2026-12-25 becomes void" in capsule.restore(backup)
    assert (ada.get("/games/2026-12-26/house.json").text, ada.get("/fair").bare) == house


def test_the_copy_that_a_rewind_saved_undoes_it_whole(capsule, clock):
    def houses():
        return [ada.get(f"/games/2026-12-{day}/house.json").text for day in range(25, 30)]

    ada = capsule.player("Ada")
    play_days(clock, ada, 4)
    before = houses(), rows(capsule)
    clock.tick(-3 * DAY)
    copy = re.search(r"as it was is in (.*)\.", capsule.run("rewind", "--yes"))[1]
    clock.tick(3 * DAY)
    capsule.restore(copy)
    assert (houses(), rows(capsule)) == before
    clock.tick(-3 * DAY)
    capsule.run("rewind", "--yes")
    assert [redraw.draw for redraw in capsule.local.store.days.redraws()] == [2]


def test_a_move_goes_on_mid_game_whatever_its_rehearsal_did(capsule, tmp_path, farkle):
    ada, _ = capsule.player("Ada"), capsule.player("Bob")
    ada.get(bold(ada.board()))
    capsule.run("player", "ban", "Bob")
    shutil.copytree(capsule.folder, tmp_path / "new")
    rehearsal = Capsule(tmp_path / "new", farkle)
    rehearsal.player("Tester")
    rehearsal.run("player", "ban", "Tester"), rehearsal.run("player", "unban", "Bob")
    rehearsal.local.app.close()

    capsule.player("Cy")
    board = ada.get(bold(ada.board()))
    backup, before = capsule.back_up(), rows(capsule)
    said = []
    for folder in ("new", "empty"):
        said.append(capsule.restore(backup, into=tmp_path / folder))
        assert ada.board().bare == board.bare and rows(capsule) == before
        assert not capsule.local.store.db["days"].count_where("void")
    assert stated(said[0]) == [
        "Only here: 1 account",
        "Only in the backup: moves in 1 game",
        "Only in the backup: 1 account",
        "Bob (id:2): banned in the backup, not banned here",
        "Tester (id:3): banned here, no such account in the backup",
    ]


def test_the_deletion_of_a_player_who_had_no_certificate_is_stated(capsule):
    capsule.run("player", "remove-certificate", "Ada", capsule.player("Ada").identity.fingerprint)
    backup = capsule.back_up()
    capsule.run("player", "delete", "Ada", "--yes")
    assert stated(capsule.restore(backup)) == [
        "Ada (id:1): deleted here, not deleted in the backup"
    ]
