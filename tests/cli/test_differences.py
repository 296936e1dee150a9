"""A restore states how the backup and the capsule differ, whichever of them is the later."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support.browser import bold
from tests.support.files import contents
from tests.support.restorable import Capsule, remove, rows, second_device

SIDES = {"here": "in the backup", "in the backup": "here"}


def stated(said):
    return re.findall("(?m)^  (.*)", said)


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


def test_a_bug_in_comparing_is_not_taken_for_an_unreadable_database(capsule, monkeypatch):
    capsule.player("Ada")
    backup = capsule.back_up()
    monkeypatch.setattr("capsule.store.upkeep.differences._of_a_player", None)
    with pytest.raises(TypeError):
        capsule.restore(backup)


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
