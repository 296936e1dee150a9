"""Taking our files out of a backup, however it has been packed since."""

import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Mapping
from gzip import BadGzipFile
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar

from capsule.store.faults import UnusableData
from capsule.store.upkeep.folder import DataFolder

UNREADABLE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    UnicodeError,  # a zip with a garbled name
    NotImplementedError,  # a zip whose compression Python lacks
)

_CHUNK = 1 << 16
_ENCRYPTED = 0x1
_Member = TypeVar("_Member")


def extract(backup: Path, folder: DataFolder) -> None:
    with backup.open("rb") as file:
        # tarfile would take zeros for endless empty LZMA streams, and read them for minutes.
        blank = not any(file.read(_CHUNK))
    if not blank and tarfile.is_tarfile(backup):
        with tarfile.open(backup) as tar:
            files = {each.name: each if each.isfile() else None for each in tar if not each.isdir()}
            _copy_ours(files, tar.extractfile, folder)
            _require_whole(tar)
    elif zipfile.is_zipfile(backup):
        with zipfile.ZipFile(backup) as zipped:
            if any(member.flag_bits & _ENCRYPTED for member in zipped.infolist()):
                raise UnusableData("it has a password, so pack it again without one")
            members = {
                each.filename: None if stat.S_ISLNK(each.external_attr >> 16) else each
                for each in zipped.infolist()
                if not each.filename.endswith(("/", "\\"))
            }
            _copy_ours(members, zipped.open, folder)
    else:
        raise UnusableData("it is not a tar or zip archive")


def _require_whole(tar: tarfile.TarFile) -> None:
    assert tar.fileobj
    # tarfile stops silently at a damaged header, but the true end is a block of zeros.
    tar.fileobj.seek(tar.offset)
    if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise UnusableData("it is damaged or cut short")
    # A compressed stream compares its checksum only on reaching the end.
    while tar.fileobj.read(_CHUNK):
        pass


def _copy_ours(
    members: Mapping[str, _Member | None],
    read: Callable[[_Member], IO[bytes] | None],
    folder: DataFolder,
) -> None:
    """An archive's names only pick the members. Where each is written is always our choice.

    A member that is a link, and so has no contents, is given as None.
    """
    # Some Windows programs put backslashes between the parts of a name.
    found = {PurePosixPath(name.replace("\\", "/")): member for name, member in members.items()}
    databases = [path for path in found if path.name == folder.database.name]
    if not databases:
        raise UnusableData(f"it has no file named {folder.database.name}")
    # A whole data folder also has replaced databases, further down.
    root = min(databases, key=lambda path: len(path.parts)).parent
    folder.pages.mkdir()
    for path in (*folder.backed_up, folder.log, folder.pages):
        name = path.relative_to(folder.path)
        if root / name not in found:
            continue
        member = found[root / name]
        source = member and read(member)
        if not source:
            raise UnusableData(f"it has no file named {name}, only a link")
        with source, path.open("wb") as file:
            shutil.copyfileobj(source, file)
    if folder.key.exists() != folder.certificate.exists():
        lacking = folder.certificate if folder.key.exists() else folder.key
        raise UnusableData(f"it has half of the server's key pair, and lacks {lacking.name}")
