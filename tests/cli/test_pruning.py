import resource
import shutil
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from capsule.rules.days import days_from
from capsule.store.files.folder import DataFolder
from capsule.store.store import Store
from capsule.store.upkeep.certificate import KeyPair

DAILIES = [f"farkle-{day}.tar.gz" for day in days_from(date(2026, 12, 1), date(2026, 12, 25))]


@pytest.fixture
def back_up(farkle, tmp_path):
    def back_up_new_capsule(*names):
        data = tmp_path / f"capsule of {names[0]}"
        data.mkdir()
        Store(data / "farkle.db").close()
        farkle("backup", data / "backup", "--data-dir", data)
        for name in names:
            shutil.copyfile(data / "backup", tmp_path / name)

    return back_up_new_capsule


@pytest.fixture
def pruned(farkle, tmp_path, clock, back_up):
    """Gives the names that are left."""
    back_up(*DAILIES)

    def prune(**environment):
        result = farkle("prune", tmp_path, env=environment)
        assert (result.exit_code, result.stderr) == (0, "")
        return sorted(path.name for path in tmp_path.glob("farkle-*"))

    return prune


def test_the_newest_stay_whatever_the_clock_says(pruned, clock):
    assert pruned(KEEP_BACKUP_DAYS="16") == DAILIES[-17:]
    assert pruned() == DAILIES[-15:]
    clock.move_to("2999-01-01")
    assert pruned() == DAILIES[-14:]


def test_zero_days_means_no_limit(pruned):
    assert pruned(FARKLE_KEEP_BACKUP_DAYS="0") == DAILIES


@pytest.mark.parametrize("is_repacked", [False, True])
def test_the_last_backup_that_holds_the_key_stays(pruned, farkle, tmp_path, is_repacked):
    folder = DataFolder(tmp_path / f"capsule of {DAILIES[0]}")
    KeyPair.of(folder).provide("localhost", datetime.now(UTC))
    for name in DAILIES[:3]:
        farkle("backup", tmp_path / name, "--data-dir", folder.path)
    if is_repacked:
        files = ["farkle.db", "server.key", "server.crt"]
        subprocess.run(["tar", "czf", tmp_path / DAILIES[2], "-C", folder.path, *files], check=True)
    assert pruned() == [DAILIES[2], *DAILIES[-15:]]


def test_only_our_own_names_and_our_own_capsule_go(pruned, back_up, tmp_path):
    names = ["before-move", "2026-06-30-season-one", "1.2.0", "2026-6-30"]
    names += ["before-upgrade-to-1.4.0", "before-upgrade-2026-06-01-090000"]
    spared = [f"farkle-{name}.tar.gz" for name in names] + ["farkle-2026-06-30.tar.gz.gpg"]
    for name in spared:
        shutil.copyfile(tmp_path / DAILIES[0], tmp_path / name)
    back_up(another := "farkle-2026-01-01.tar.gz")
    assert set(pruned()) == {*spared, another, *DAILIES[-15:]}


def test_ruined_backups_are_left_and_do_not_push_out_good_ones(pruned, tmp_path, clock):
    for size, name in enumerate(DAILIES[-14:]):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-size])
    clock.move_to("2027-06-01")
    assert pruned() == DAILIES


def test_what_cannot_be_opened_is_left_and_stops_nothing(pruned, tmp_path):
    odd = [tmp_path / f"farkle-2026-01-0{day}.tar.gz" for day in (1, 2, 3)]
    odd[0].mkdir()
    odd[1].symlink_to("nowhere")
    odd[2].symlink_to("/proc/self/mem")  # which even root cannot read
    assert pruned() == [*(path.name for path in odd), *DAILIES[-15:]]


def test_on_a_full_disk_old_backups_make_room_for_the_next(pruned, clock, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    clock.move_to("2026-12-30")
    assert pruned() == DAILIES[-10:]
    clock.move_to("2027-06-01")
    assert pruned() == DAILIES[-3:]


def test_pruning_writes_nothing(back_up, tmp_path):
    back_up("farkle-2025-01-01.tar.gz", "farkle-2025-01-02.tar.gz")
    no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (0, 0))
    command = [Path(sys.executable).with_name("farkle"), "prune", "--keep-backup-days", "1", "."]
    result = subprocess.run(command, cwd=tmp_path, preexec_fn=no_room, capture_output=True)
    assert (result.stdout, result.stderr) == (b"Deleted farkle-2025-01-01.tar.gz.\n", b"")


@pytest.mark.parametrize("repacked", [False, True])
def test_backups_of_a_salvaged_database_are_still_its_own(pruned, farkle, tmp_path, repacked):
    """A dump that is loaded into a new file leaves the small tables anywhere in it."""
    old, new = tmp_path / f"capsule of {DAILIES[0]}/farkle.db", tmp_path / "salvaged/farkle.db"
    new.parent.mkdir()
    with closing(sqlite3.connect(old)) as db, closing(sqlite3.connect(new)) as salvaged:
        db.execute("INSERT INTO accounts (joined, link) VALUES ('2026-12-01', zeroblob(2000000))")
        salvaged.executescript("\n".join(db.iterdump()))
    farkle("backup", backup := new.with_name("backup"), "--data-dir", new.parent)
    if repacked:
        with tarfile.open(backup, "w:gz") as archive:
            archive.add(new, new.name)
    for name in DAILIES[-20:]:
        shutil.copyfile(backup, tmp_path / name)
    assert pruned() == DAILIES[-15:]
