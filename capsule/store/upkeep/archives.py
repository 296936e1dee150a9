"""Taking our files out of a backup, however it has been packed since."""

import shutil
import stat
import tarfile
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar, cast

from capsule.store.faults import UnusableData
from capsule.store.files.folder import DATABASE, DataFolder

# Fifty players a day would take four centuries to fill it.
_LARGEST = 10 * 10**9
_MOST_MEMBERS = 10_000
_CHUNK = 1 << 16
_ENCRYPTED = 0x1
_Member = TypeVar("_Member")


@contextmanager
def _unpacking() -> Iterator[None]:
    """Each kind of compression has errors of its own. Only those of the system pass as they are."""
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise UnusableData(str(error) or "it is damaged") from error


def refuse_huge(size: int) -> None:
    if size > _LARGEST:
        raise UnusableData(f"it holds more than {_LARGEST // 10**9} GB")


def _members(tar: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    """Each is measured before it is passed over, as even that takes decompressing it."""
    size = 0
    for count, member in enumerate(tar, 1):
        refuse_huge(size := size + member.size)
        if count > _MOST_MEMBERS:
            raise UnusableData(f"it holds more than {_MOST_MEMBERS:,} files")
        yield member


def _is_tar(backup: Path) -> bool:
    with backup.open("rb") as file:
        # tarfile would take zeros for endless empty LZMA streams, and read them for minutes.
        return any(file.read(_CHUNK)) and tarfile.is_tarfile(backup)


@_unpacking()
def extract(backup: Path, folder: DataFolder) -> float:
    """Gives the time with which the database in it is dated."""
    if _is_tar(backup):
        with tarfile.open(backup) as tar:
            files = {
                each.name: each if each.isfile() else None
                for each in _members(tar)
                if not each.isdir()
            }
            dated = _copy_ours(files, tar.extractfile, folder).mtime
            _require_whole(tar)
            return dated
    if not zipfile.is_zipfile(backup):
        raise UnusableData("it is not a tar or zip archive")
    with zipfile.ZipFile(backup) as zipped:
        refuse_huge(sum(member.file_size for member in zipped.infolist()))
        if any(member.flag_bits & _ENCRYPTED for member in zipped.infolist()):
            raise UnusableData("it has a password, so pack it again without one")
        entries = {
            each.filename: None if stat.S_ISLNK(each.external_attr >> 16) else each
            for each in zipped.infolist()
            if not each.filename.endswith(("/", "\\"))
        }
        return time.mktime((*_copy_ours(entries, zipped.open, folder).date_time, 0, 0, -1))


@_unpacking()
def listed(backup: Path) -> dict[str, tarfile.TarInfo]:
    """The members of a sound tar by name, and none for any other file. Nothing is written."""
    if not _is_tar(backup):
        return {}
    with tarfile.open(backup) as tar:
        members = {member.name: member for member in _members(tar)}
        _require_whole(tar)
    return members


def _require_whole(tar: tarfile.TarFile) -> None:
    assert tar.fileobj
    # tarfile stops silently at a damaged header, but the true end is a block of zeros.
    tar.fileobj.seek(tar.offset)
    if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise UnusableData("it is damaged or cut short")
    # A compressed stream compares its checksum only on reaching the end.
    while tar.fileobj.read(_CHUNK):
        refuse_huge(tar.fileobj.tell())


def _copy_ours(
    members: Mapping[str, _Member | None],
    read: Callable[[_Member], IO[bytes] | None],
    folder: DataFolder,
) -> _Member:
    """An archive's names only pick the members. Where each is written is always our choice.

    A member that is a link, and so has no contents, is given as None. Gives the database's member.
    """
    # Some Windows programs put backslashes between the parts of a name.
    found = {PurePosixPath(name.replace("\\", "/")): member for name, member in members.items()}
    databases = [path for path in found if path.name == DATABASE]
    if not databases:
        raise UnusableData(f"it has no file named {DATABASE}")
    # A whole data folder also has replaced databases, further down.
    root = min(databases, key=lambda path: len(path.parts)).parent
    folder.pages.mkdir()
    for path in (*folder.backed_up, folder.wal, folder.pages):
        name = path.relative_to(folder.path)
        if root / name not in found:
            continue
        member = found[root / name]
        source = member and read(member)
        if not source:
            raise UnusableData(f"it has no file named {name}, only a link")
        with source, path.open("wb") as file:
            shutil.copyfileobj(source, file)
    if folder.certificate.exists() and not folder.key.exists():
        raise UnusableData(f"it has the server's certificate, but lacks {folder.key.name}")
    return cast(_Member, found[root / DATABASE])
