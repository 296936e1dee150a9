"""A restore over a database that can still be read reopens nothing."""

import re
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from tests.support.browser import Browser, bold, invitation
from tests.support.local import Local

CODE = r"\w{4}(-\w{4})+"
TABLE = "/play/xarkle/1"
MEMBERS = "/play/leagues/1/members"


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
        said = self.run("restore", file)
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


def members(player):
    return re.findall(r"(?m)^\* (\w+)", player.get(MEMBERS).text)


def test_certificates_and_codes_stay_as_they_were(capsule):
    stolen = capsule.player("Ada")
    code = re.search(CODE, capsule.run("player", "recover", "Ada").partition(":")[2])[0]
    backup, new = capsule.back_up(), capsule.newcomer()
    new.follow("/play", "Enter a code", code)
    remove(new, stolen)
    capsule.restore(backup)
    assert is_a_stranger(stolen) and "Hello, Ada" in new.get("/play")
    assert "mistyped, used" in stolen.follow("/play", "Enter a code", code).meta


def test_deletions_and_bans_stay_but_an_empty_folder_gets_the_backup(capsule, tmp_path):
    ada, bob, cy = map(capsule.player, ["Ada", "Bob", "Cy"])
    ada.open(ada.play().link("Say something"), "Farewell")
    capsule.run("player", "ban", "Cy")
    backup = capsule.back_up()
    di, eve = capsule.player("Di"), capsule.player("Eve")
    ada.follow("/play/account", "Delete your", "Ada")
    for command in ("ban Bob", "unban Cy", "ban Di"):
        capsule.run("player", *command.split())
    for _ in range(2):
        capsule.restore(backup)
        assert is_a_stranger(ada) and is_a_stranger(eve) and "Hello, Cy" in cy.get("/play")
        assert "suspended" in bob.get("/play") and "suspended" in di.get("/play")
        assert not re.search(b"Ada|Farewell", capsule.local.path.read_bytes())
    assert "Play today" not in ada.sign_up("Ada").get("/play")

    capsule.restore(backup, into=tmp_path / "empty")
    assert "Hello, Ada" in ada.get("/play") and "Hello, Bob" in bob.get("/play")
    assert "suspended" in cy.get("/play") and is_a_stranger(di)


def test_nor_does_the_right_backup_after_the_wrong_one(capsule):
    wrong = capsule.back_up("wrong")
    ada, bob, cy = map(capsule.player, ["Ada", "Bob", "Cy"])
    stolen = second_device(capsule, cy)
    right = capsule.back_up("right")
    ada.follow("/play/account", "Delete your", "Ada")
    capsule.run("player", "ban", "Bob")
    remove(cy, stolen), cy.play()
    capsule.restore(wrong)
    for command in ("unban", "ban"):
        capsule.run("player", command, bob.id)
    capsule.restore(right)
    assert is_a_stranger(ada) and is_a_stranger(stolen) and "You scored" in cy.board()
    assert "suspended" in bob.get("/play")
    capsule.run("player", "unban", "Bob")
    assert "Hello, Bob" in bob.get("/play")


def test_names_remarks_and_links_stay_as_they_were(capsule, clock):
    wrong = capsule.back_up("wrong")
    ada, bob, cy = map(capsule.player, ["Rude", "Bob", "Cy"])
    ada.follow("/play/account", "your own link", "gemini://spam.example")
    for player, words in ((ada, "Spam"), (bob, "Regret"), (cy, "Hello")):
        player.open(player.play().link("Say something"), words)
    right = capsule.back_up("right")
    capsule.run("player", "hush", "Rude")
    capsule.run("player", "rename", "Rude", "Ada")
    bob.open(bob.board().link("Say something"), "-")
    for backup in (right, wrong, right):
        capsule.restore(backup)
    store = capsule.local.store
    assert store.remarks.on(clock().date(), [ada.id, bob.id, cy.id]) == {cy.id: "Hello"}
    account = store.players.numbered(ada.id)
    assert (account.name, account.name_locked, account.link) == ("Ada", True, None)


def test_a_name_that_changed_hands_is_not_held_twice(capsule):
    ada, bob = capsule.player("Ada"), capsule.player("Bob")
    backup = capsule.back_up()
    capsule.run("player", "rename", "Bob", "Impostor")
    capsule.run("player", "rename", "Ada", "Bob")
    capsule.restore(backup)
    assert "Hello, Ada" in ada.get("/play") and "Hello, Impostor" in bob.get("/play")


def test_a_league_stays_shut_to_an_old_invitation_and_to_those_who_went(capsule):
    ada, bob, cy, di = map(capsule.player, ["Ada", "Bob", "Cy", "Di"])
    leaked = invitation(ada.follow("/play/leagues", "Start a league", "Club"))
    backup_of_one = capsule.back_up("early")
    for player in (bob, cy, di):
        player.follow(leaked, "Join")
    backup = capsule.back_up()
    ada.follow(MEMBERS, "Remove Bob", "yes")
    new = invitation(ada.follow(MEMBERS, "Replace", "yes"))
    cy.follow(MEMBERS, "Leave", "yes")
    capsule.restore(backup_of_one)
    capsule.restore(backup)
    assert members(ada) == ["Ada", "Di"]
    assert "Club" not in bob.get(leaked) and "Club" in bob.get(new)


def test_the_right_backup_loses_no_remark_or_member_that_the_wrong_one_lacked(capsule, clock):
    ada, bob = capsule.player("Ada"), capsule.player("Bob")
    link = invitation(ada.follow("/play/leagues", "Start a league", "Club"))
    wrong, day = capsule.back_up("wrong"), clock().date()
    for player in (bob, capsule.player("Cy")):
        player.follow(link, "Join")
    ada.open(ada.play().link("Say something"), "Hello")
    clock.tick(timedelta(days=2))
    ada.get("/play")
    right = capsule.back_up("right")
    capsule.restore(wrong)
    capsule.run("player", "recover", "Ada")
    ada.follow(MEMBERS, "Replace", "yes")
    capsule.restore(right)
    assert capsule.local.store.remarks.on(day, [ada.id]) == {ada.id: "Hello"}
    assert members(ada) == ["Ada", "Bob", "Cy"] and "Club" not in bob.get(link)


def test_nobody_replays_dice_that_they_have_seen(capsule):
    players = ada, bob, cy, _ = [capsule.player(name) for name in ("Ada", "Bob", "Cy", "Di")]
    cy.get(bold(cy.board()))
    backup = capsule.back_up()
    ada.play(), bob.get(bold(bob.board())), cy.get(bold(cy.board()))
    before = [player.board().bare for player in players]
    assert "could not" not in capsule.restore(backup)
    assert [player.board().bare for player in players] == before


def test_nor_dice_whose_secret_a_fast_clock_published(capsule, clock):
    ada = capsule.player("Ada")
    ada.get(ada.board().moves[0])
    backup = capsule.back_up()
    clock.tick(timedelta(days=2))
    ada.get("/")
    clock.tick(timedelta(days=-2))
    capsule.run("rewind")
    afresh = ada.board().bare
    capsule.restore(backup)
    assert ada.board().bare == afresh and "Round 1 of" in afresh


def test_nor_those_of_a_xarkle_table(capsule):
    ada, bob = capsule.player("Ada"), capsule.player("Bob")
    ada.follow("/play/xarkle", "Play the computer")
    for _ in range(2):
        bob.follow("/play/xarkle/new/2", "Listed, 1 day")
    backup = capsule.back_up()
    for _ in range(5):
        ada.get(ada.get(TABLE).moves[0])
    ada.follow("/play/xarkle/2", "Join")
    capsule.player("Cy").follow("/play/xarkle/3", "Join")
    rooms = [capsule.local.store.rooms.numbered(number) for number in (1, 2)]
    capsule.restore(backup)
    assert [(room.table, room.sitters) for room in rooms] == [
        (room.table, room.sitters) for room in sorted(capsule.local.store.rooms.running())
    ]


def test_a_move_goes_on_mid_game_whatever_its_rehearsal_did(capsule, tmp_path, farkle, clock):
    ada, bob = capsule.player("Ada"), capsule.player("Bob")
    ada.follow("/play/xarkle", "Play the computer")
    capsule.run("player", "ban", "Bob")
    shutil.copytree(capsule.folder, tmp_path / "new")
    rehearsal = Capsule(tmp_path / "new", farkle)
    rehearsal.player("Tester").follow("/play/account", "Delete your", "Tester")
    tester = rehearsal.player("Another")
    tester.follow("/play/leagues", "Start a league", "Trial")
    tester.follow(MEMBERS, "Replace", "yes")

    cy, phone = capsule.player("Cy"), second_device(capsule, ada)
    capsule.run("player", "unban", "Bob")
    link = invitation(cy.follow("/play/leagues", "Start a league", "Club"))
    ada.get(ada.get(TABLE).moves[0])
    board, table = ada.get(bold(ada.board())), capsule.local.store.rooms.numbered(1).table
    backup = capsule.back_up()
    clock.tick(timedelta(hours=1))
    rehearsal.local.store.db.execute("UPDATE xarkle_tables SET deadline = 0")
    assert rehearsal.local.get("/") and not rehearsal.local.store.rooms.running()
    rehearsal.local.app.close()

    capsule.restore(backup, into=rehearsal.folder)
    assert phone.board().bare == board.bare
    assert capsule.local.store.rooms.numbered(1).table == table
    assert "Hello, Bob" in bob.get("/play") and "Hello, Cy" in cy.get("/play")
    assert "Club" in bob.get(link)


@pytest.mark.parametrize("harm", ["UPDATE rolls SET dice = '111111'", "DROP TABLE rolls"])
def test_damage_is_not_carried_over_and_costs_no_ban(capsule, harm):
    ada, bob = capsule.player("Ada"), capsule.player("Bob")
    backup = capsule.back_up()
    ada.play()
    capsule.run("player", "ban", "Bob")
    with closing(sqlite3.connect(capsule.local.path)) as db, db:
        db.execute(harm)
    assert ("could not all be read" in capsule.restore(backup)) == ("DROP" in harm)
    assert "suspended" in bob.get("/play")
