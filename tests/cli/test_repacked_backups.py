"""Backups that were unpacked and packed again, or are restored somewhere else."""

import gzip
import io
import re
import resource
import shutil
import subprocess
import sys
import tarfile
import zipfile
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest

from capsule.store.files.folder import DataFolder
from capsule.store.store import Store
from capsule.store.upkeep.certificate import KeyPair


@pytest.fixture
def work(farkle, tmp_path):
    """A folder with a backup, and the same unpacked in `files`."""
    store, now = Store(tmp_path / "farkle.db"), datetime.now(UTC)
    store.closing.adopt_zone("Europe/Paris", now)
    store.players.sign_up("Ada", now.date())
    KeyPair.of(DataFolder(tmp_path)).provide("localhost", now)
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/notice.gmi").write_text("Hello")
    work = tmp_path / "work"
    (work / "files").mkdir(parents=True)
    assert farkle("backup", work / "b.tar.gz", "--data-dir", tmp_path).exit_code == 0
    subprocess.run(["tar", "xf", "b.tar.gz", "-C", "files"], cwd=work, check=True)
    yield work
    store.close()


def repacked(work, farkle, command):
    subprocess.run(command, shell=True, cwd=work, check=True, capture_output=True)
    return farkle("restore", work / "new", "--data-dir", work / "restored")


@pytest.mark.parametrize(
    "command",
    [
        "tar czf new -C files .",
        "gzip -dc b.tar.gz > new",
        "tar cJf new files",
        'tar czf new -P "$PWD/files"',
        f"{sys.executable} -m zipfile -c new files",
        "mkdir files/replaced-1 && touch files/replaced-1/farkle.db && tar czf new files",
        "tar czf new --exclude work -C .. .",  # a whole data folder, with moves still in its log
    ],
)
def test_any_ordinary_repacking_restores(work, farkle, command):
    assert repacked(work, farkle, command).exit_code == 0
    assert "Ada" in farkle("player", "list", "--data-dir", work / "restored").stdout
    for name in ("server.key", "server.crt", "pages/notice.gmi"):
        assert (work / "restored" / name).read_bytes() == (work / "files" / name).read_bytes()


def test_a_key_that_has_lost_its_certificate_is_restored_with_a_new_one(work, farkle):
    assert repacked(work, farkle, "tar czf new -C files farkle.db server.key").exit_code == 0
    restored, saved = (KeyPair.of(DataFolder(work / name)) for name in ("restored", "files"))
    assert restored.fingerprint() == saved.fingerprint() and not restored.fault()


@pytest.mark.parametrize(
    ("command", "lack"),
    [
        ("tar czf new -C files server.key server.crt", "has no file named farkle.db"),
        ("tar czf new -C files farkle.db server.crt", "lacks server.key"),
        ("ln -sf ../../farkle.db files && tar czf new files", "has no file named farkle.db"),
        ("ln -sf ../../../pages/notice.gmi files/pages && tar czf new files", "only a link"),
        ("rm -r files/pages && ln -s ../../pages files && tar czf new files", "only a link"),
        ("truncate -s 4G new", "is not a tar or zip archive"),
        ("truncate -s 1T files/farkle.db && tar cSzf new files", "more than 10 GB"),
        ("gzip -c files/farkle.db > new", "is not a tar or zip archive"),
    ],
)
def test_an_archive_that_lacks_something_says_what(work, farkle, command, lack):
    assert lack in repacked(work, farkle, command).stderr
    assert list((work / "restored").iterdir()) == []


@pytest.mark.parametrize("kept", [0, 100])
def test_a_tar_that_is_cut_short_between_its_files_is_not_restored(work, farkle, kept):
    whole = gzip.decompress((work / "b.tar.gz").read_bytes())
    with tarfile.open(fileobj=io.BytesIO(whole)) as archive:
        (work / "new").write_bytes(whole[: archive.getmembers()[-1].offset + kept])
    assert "damaged or cut short" in repacked(work, farkle, "true").stderr


def zipped(work, separator="/", **marks):
    """`marks` describe each member as other programs would, in ways that zipfile cannot write."""
    with zipfile.ZipFile(work / "new", "w") as archive:
        for path in filter(Path.is_file, (work / "files").rglob("*")):
            archive.write(path, separator.join(path.relative_to(work).parts))
        for member in archive.infolist():
            for mark, value in marks.items():
                setattr(member, mark, value)


def test_a_zip_with_backslashes_restores_its_pages_too(work, farkle):
    zipped(work, separator="\\")
    assert repacked(work, farkle, "true").exit_code == 0
    assert (work / "restored/pages/notice.gmi").read_text() == "Hello"


@pytest.mark.parametrize(
    ("marks", "reason"),
    [
        ({"flag_bits": 1}, "has a password"),
        ({"compress_type": 9}, "compression method is not supported"),
        ({"external_attr": 0o120777 << 16}, "only a link"),
        ({"file_size": 10**12}, "more than 10 GB"),
    ],
)
def test_a_zip_that_cannot_be_read_gets_one_line(work, farkle, marks, reason):
    zipped(work, **marks)
    (line,) = repacked(work, farkle, "true").stderr.splitlines()
    assert reason in line


@pytest.mark.parametrize("file", ["b.tar.gz", "files/farkle.db"])
def test_a_full_disk_is_not_blamed_on_the_backup(work, file):
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (50_000, 50_000))
    command = [Path(sys.executable).with_name("farkle"), "restore", file, "--data-dir", "restored"]
    result = subprocess.run(command, cwd=work, preexec_fn=limit, capture_output=True, text=True)
    assert re.match("Error: Nothing was restored. restored/.*: File too large", result.stderr)
    assert list((work / "restored").iterdir()) == []


def test_nothing_is_written_outside_the_data_folder(work, farkle):
    with tarfile.open(work / "new", "w") as archive:
        archive.add(work / "files/farkle.db", "../farkle.db")
        for name in ("../escaped", "../pages/../../escaped", str(work / "escaped")):
            archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    shutil.rmtree(work / "files")
    assert repacked(work, farkle, "true").exit_code == 0
    assert {path.name for path in work.iterdir()} == {"b.tar.gz", "new", "restored"}


@pytest.mark.parametrize(
    ("zone", "changes"), [(None, False), ("europe/paris", False), ("UTC", True)]
)
def test_a_restore_says_when_the_zone_would_change(work, farkle, zone, changes):
    arguments = ("restore", work / "b.tar.gz", "--data-dir", work / "restored")
    result = farkle(*arguments, env={"FARKLE_TIMEZONE": zone})
    assert (result.exit_code, result.stderr) == (0, "")
    assert ("is Europe/Paris, which your settings will change" in result.stdout) == changes


def test_a_python_without_lzma_lacks_only_xz(work):
    program = """import sys
sys.modules.update(_lzma=None, lzma=None)
from capsule.cli.main import farkle
farkle()"""
    subprocess.run(["tar", "cJf", "b.tar.xz", "files"], cwd=work, check=True)
    commands = (
        [sys.executable, "-c", program, "restore", f"b.tar.{kind}"] for kind in ("gz", "xz")
    )
    gz, xz = (subprocess.run(each, cwd=work, capture_output=True, text=True) for each in commands)
    assert (gz.returncode, xz.returncode, xz.stderr.count("\n")) == (0, 1, 1)
