import resource
import shutil
import subprocess
import sys
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from capsule.rules.days import days_from
from capsule.store.store import Store
from capsule.store.upkeep.backups import label

DAILIES = [f"farkle-{day}.tar.gz" for day in days_from(date(2026, 12, 1), date(2026, 12, 25))]
UPGRADES = [f"farkle-before-upgrade-2026-06-01-{time}.tar.gz" for time in ("090000", "170000")]


@pytest.fixture
def back_up(farkle, tmp_path):
    def back_up_new_capsule(*names, leagues=0):
        data = tmp_path / f"capsule of {names[0]}"
        data.mkdir()
        with closing(Store(data / "farkle.db")) as store:
            store.db["leagues"].insert_all({"name": "x" * 4000} for _ in range(leagues))
        farkle("backup", data / "backup", "--data-dir", data)
        for name in names:
            shutil.copyfile(data / "backup", tmp_path / name)
        return store.db.master_secret

    return back_up_new_capsule


@pytest.fixture
def pruned(farkle, tmp_path, clock, back_up):
    """Gives the names that are left."""
    back_up(*DAILIES, *UPGRADES)

    def prune(**environment):
        result = farkle("prune", tmp_path, env=environment)
        assert (result.exit_code, result.stderr) == (0, "")
        return sorted(path.name for path in tmp_path.glob("farkle-*"))

    return prune


def test_the_newest_stay_whatever_the_clock_says(pruned, clock):
    assert pruned(KEEP_BACKUP_DAYS="16") == [*DAILIES[-17:], UPGRADES[1]]
    assert pruned() == [*DAILIES[-15:], UPGRADES[1]]
    clock.move_to("2999-01-01")
    assert pruned() == [*DAILIES[-14:], UPGRADES[1]]


def test_only_our_own_names_and_our_own_capsule_go(pruned, back_up, tmp_path):
    names = ["before-move", "2026-06-30-season-one", "1.2.0", "before-upgrade", "2026-6-30"]
    spared = [f"farkle-{name}.tar.gz" for name in names] + ["farkle-2026-06-30.tar.gz.gpg"]
    for name in spared:
        shutil.copyfile(tmp_path / DAILIES[0], tmp_path / name)
    back_up(another := "farkle-2026-01-01.tar.gz")
    assert set(pruned()) == {*spared, another, *DAILIES[-15:], UPGRADES[1]}


def test_ruined_backups_go_and_do_not_push_out_good_ones(pruned, tmp_path, clock):
    for size, name in enumerate(DAILIES[-14:]):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-size])
    clock.move_to("2027-06-01")
    assert pruned() == [*DAILIES[:-14], UPGRADES[1]]


def test_what_cannot_be_opened_is_left_and_stops_nothing(pruned, tmp_path):
    odd = [tmp_path / f"farkle-2026-01-0{day}.tar.gz" for day in (1, 2, 3)]
    odd[0].mkdir()
    odd[1].symlink_to("nowhere")
    odd[2].symlink_to("/proc/self/mem")  # which even root cannot read
    assert pruned() == [*(path.name for path in odd), *DAILIES[-15:], UPGRADES[1]]


def test_on_a_full_disk_old_backups_make_room_for_the_next(pruned, clock, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    clock.move_to("2026-12-30")
    assert pruned() == [*DAILIES[-10:], UPGRADES[1]]
    clock.move_to("2027-06-01")
    assert pruned() == [*DAILIES[-3:], UPGRADES[1]]


def test_pruning_writes_nothing(back_up, tmp_path):
    back_up("farkle-2025-01-01.tar.gz", "farkle-2025-01-02.tar.gz")
    no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (0, 0))
    command = [Path(sys.executable).with_name("farkle"), "prune", "--keep-backup-days", "1", "."]
    result = subprocess.run(command, cwd=tmp_path, preexec_fn=no_room, capture_output=True)
    assert (result.stdout, result.stderr) == (b"Deleted farkle-2025-01-01.tar.gz.\n", b"")


def test_a_large_backup_is_known_by_its_start(back_up, tmp_path):
    secret = back_up("large", leagues=1000)
    assert label(tmp_path / "large").secret == secret
