"""A database that vanishes, is swapped or is damaged."""

import os
import shutil

import pytest

from capsule.app import create_app
from capsule.store.faults import UnusableData
from capsule.store.store import Store


def another(path):
    Store(path.with_name("other.db")).close()
    return path.with_name("other.db")


LOSSES = {
    "removed": lambda path: path.unlink(),
    "log removed": lambda path: path.with_name("farkle.db-wal").unlink(),
    "moved over": lambda path: another(path).replace(path),
    "copied over": lambda path: shutil.copyfile(another(path), path),
    "rolled back": lambda path: shutil.copyfile(path.with_name("earlier.db"), path),
    "emptied": lambda path: path.write_bytes(b""),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_no_move_is_answered_once_the_file_is_gone(local, loss, capfd):
    local.store.db.execute("VACUUM INTO ?", [str(local.path.with_name("earlier.db"))])
    ada = local.player("Ada")
    local.store.db.execute("PRAGMA wal_checkpoint")
    move = ada.get(ada.board().moves[0]).moves[0]
    LOSSES[loss](local.path)
    if local.path.exists():
        os.utime(local.path, (1, 1))  # file times are coarser than this test is quick
    page = ada.get(move)
    assert page.status == 41 and "Nothing is lost" not in page.meta
    assert "farkle restore" in capfd.readouterr().err


def test_a_folder_that_held_a_database_refuses_to_start_empty(local, farkle, tmp_path):
    local.app.close()
    local.path.unlink()
    for command in (["backup", tmp_path / "backup.tar.gz"], ["check"]):
        result = farkle(*command, "--data-dir", tmp_path)
        assert "`farkle restore FILE`, or delete" in result.stderr
    assert not local.path.exists()
    (tmp_path / "capsule-lives-here").unlink()
    create_app(tmp_path).close()
    local.path.write_bytes(b"")
    with pytest.raises(UnusableData, match="is empty, though a capsule lived here"):
        create_app(tmp_path)


def test_a_backup_never_overwrites_one_of_another_capsule(local, farkle, tmp_path):
    local.app.close()
    backup = tmp_path / "backup.tar.gz"
    assert farkle("backup", backup, "--data-dir", tmp_path).exit_code == 0
    good = backup.read_bytes()
    another(local.path).replace(local.path)
    assert "another capsule" in farkle("backup", backup, "--data-dir", tmp_path).stderr
    assert backup.read_bytes() == good


def test_a_damaged_database_is_called_that_without_a_traceback(open_local, farkle, capfd):
    local = open_local()
    local.player("Ada").play()
    page = local.store.db.value("SELECT rootpage FROM sqlite_master WHERE name = 'rolls'")
    local.app.close()
    with local.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    reply = open_local().get("/games/2026-12-25/1")
    assert reply.status == 41 and "damaged" in reply.meta
    assert "Traceback" not in capfd.readouterr().err
    result = farkle("check", "--repair", "--data-dir", local.path.parent)
    assert result.exit_code == 1 and "farkle restore" in result.stderr


@pytest.mark.parametrize("loss", ["moved over", "copied over"])
def test_a_database_swapped_in_use_needs_the_operator(local, open_local, farkle, loss):
    local.store.db.execute("VACUUM INTO ?", [str(local.path.with_name("earlier.db"))])
    LOSSES[loss](local.path)
    os.utime(local.path, (1, 1))
    assert local.get("/").status == 41
    assert "replaced while in use" in farkle("status", "--data-dir", local.path.parent).stdout
    with pytest.raises(UnusableData, match="mix of both"):
        open_local()
    assert (
        farkle(
            "restore", local.path.with_name("earlier.db"), "--data-dir", local.path.parent
        ).exit_code
        == 0
    )
    assert open_local().get("/").status == 20


@pytest.mark.parametrize("command", ["check", "status"])
def test_a_value_that_makes_no_sense_is_damage(local, farkle, command):
    local.store.db.execute("UPDATE capsule SET timezone = 'Mars/Olympus'")
    result = farkle(command, "--data-dir", local.path.parent)
    assert result.exit_code == 1 and "farkle restore" in result.output
