"""Taking our files out of a backup, however it has been packed since."""

import lzma
import shutil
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
)

_CHUNK = 1 << 16
_Member = TypeVar("_Member")


def extract(backup: Path, folder: DataFolder) -> None:
    if tarfile.is_tarfile(backup):
        with tarfile.open(backup) as tar:
            files = {member.name: member for member in tar if member.isfile()}
            _copy_ours(files, tar.extractfile, folder)
            # A compressed stream compares its checksum only on reaching the end.
            while tar.fileobj and tar.fileobj.read(_CHUNK):
                pass
    elif zipfile.is_zipfile(backup):
        with zipfile.ZipFile(backup) as zipped:
            _copy_ours({name: name for name in zipped.namelist()}, zipped.open, folder)
    else:
        raise UnusableData("it is not a tar or zip archive")


def _copy_ours(
    members: Mapping[str, _Member], read: Callable[[_Member], IO[bytes] | None], folder: DataFolder
) -> None:
    """An archive's names only pick the members. Where each is written is always our choice."""
    found = {PurePosixPath(name): member for name, member in members.items()}
    databases = [path for path in found if path.name == folder.database.name]
    if not databases:
        raise UnusableData(f"it has no file named {folder.database.name}")
    # A whole data folder also has replaced databases, further down.
    root = min(databases, key=lambda path: len(path.parts)).parent
    folder.pages.mkdir()
    for path in (*folder.backed_up, folder.log):
        member = found.get(root / path.relative_to(folder.path))
        if member and (source := read(member)):
            with source, path.open("wb") as file:
                shutil.copyfileobj(source, file)
    if folder.key.exists() != folder.certificate.exists():
        lacking = folder.certificate if folder.key.exists() else folder.key
        raise UnusableData(f"it has half of the server's key pair, and lacks {lacking.name}")
