"""The operator's own static capsule, served around the game."""

import os
import posixpath
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes, urlsplit

from jetforce import Response, StaticDirectoryApplication, Status

from capsule.app.url import UNSPEAKABLE
from capsule.pages.kit import templates
from capsule.pages.kit.visit import NotFound
from capsule.settings import Settings
from capsule.store.faults import UnusableData
from capsule.store.files.folder import DataFolder

# Scripts are never run here, and their source is not for reading.
_HIDDEN = re.compile(r"/cgi-bin(/|$)|/\.(?!well-known(/|$))|//", re.IGNORECASE)
# The head of a group in robots.txt: User-agent lines, with any comments and blank lines between.
_AGENTS = re.compile(r"(?im)^[ \t]*user-agent[ \t]*:.*\n((\s*#.*\n)*\s*user-agent[ \t]*:.*\n)*")
# Lagrange follows no link that is not UTF-8, so private-use characters stand in for stray bytes.
_STAND_IN = 0xF700
_STRAY_BYTES = {_STAND_IN + byte: os.fsdecode(bytes([byte])) for byte in range(0x80, 0x100)}
_NEEDS_A_STAND_IN = re.compile("[\udc80-\udcff\uf780-\uf7ff]")
_NAMES_A_TURN = 50


class Site:
    """Its folder is often a link that is repointed to publish, so no path is resolved for good."""

    def __init__(self, root: Path, private: list[Path], base_path: str) -> None:
        self._root = root.absolute()
        self._private = [*private, self._root / "cgi-bin"]
        self._base_path = base_path
        self._files = StaticDirectoryApplication(str(root))

    @classmethod
    def around(cls, settings: Settings, folder: DataFolder) -> "Site | None":
        if settings.site is None:
            return None
        if not settings.base_path:
            raise UnusableData("--site needs --base-path, or the game would cover the site.")
        # The database and the key may be links that lead out of the data folder.
        private = [folder.path, folder.database, folder.key, settings.key or folder.key]
        for path in private:
            if path.resolve().is_relative_to(settings.site.resolve()):
                raise UnusableData(f"--site would publish {path}. Move it elsewhere.")
        return cls(settings.site, private, settings.base_path)

    def _private_now(self) -> set[Path]:
        return {Path(os.path.realpath(each)) for each in self._private}

    def _is_public(self, path: Path, private: set[Path] | None = None) -> bool:
        """Whether a file may be shown, both by its own name and by where its links lead."""
        try:
            real, root = path.resolve(strict=True), self._root.resolve()
            if (private or self._private_now()) & {real, *real.parents}:
                return False
            if real.is_relative_to(root):
                return _is_open_below(self._root, path) and _is_open_below(root, real)
            beyond = real.relative_to(os.path.commonpath([real, root]))
            return (
                _is_open_below(self._root, path)
                and not _HIDDEN.search(f"/{beyond}")
                and all(folder.stat().st_mode & stat.S_IXOTH for folder in real.parents)
            )
        except (OSError, RuntimeError):  # before Python 3.13, a loop of links is a RuntimeError
            return False

    def answer(self, url: str) -> Response:
        # The path stays percent-encoded for now, since a file's name need not be UTF-8.
        parts = urlsplit(url)
        url_path, query = parts.path or "/", parts.query and f"?{parts.query}"
        # Some browsers leave it to us to resolve "..". It never leads above the root.
        resolved = posixpath.normpath(re.sub("(?i)%2e", ".", url_path)).rstrip("/")
        if resolved != url_path.rstrip("/") and f"{resolved}/".startswith(f"{self._base_path}/"):
            return Response(Status.REDIRECT_TEMPORARY, resolved + query)
        path = os.fsdecode(unquote_to_bytes(resolved)).translate(_STRAY_BYTES)
        path = os.fsdecode(os.fsencode(path))  # or a private folder would have a second spelling
        file = self._root / path.lstrip("/")
        index = file / "index.gmi"
        shown = index if os.path.lexists(index) and not os.path.isdir(index) else file  # noqa: PTH112
        if _HIDDEN.search(path) or not (self._is_public(shown) and os.access(shown, os.R_OK)):
            raise NotFound
        if file.is_dir() and not url_path.endswith("/"):
            return Response(Status.REDIRECT_PERMANENT, f"{resolved}/{query}")
        if shown.is_dir():
            names = sorted(each for each in os.listdir(shown) if each[0] != ".")  # noqa: PTH208
            return Response(Status.SUCCESS, "text/gemini", self._listing(shown, f"{path}/", names))
        kind = self._files.guess_mimetype(shown.name)
        return Response(Status.SUCCESS, kind, self._files.load_file(shown))

    def _listing(self, folder: Path, path: str, names: list[str]) -> Iterator[str]:
        private, real = self._private_now(), folder.resolve()

        def is_listed(name: str) -> bool:
            """The folder is public, so only a link needs its whole path judged again."""
            if (real / name).is_symlink():
                return self._is_public(folder / name, private)
            return real / name not in private and _is_open_to_all(real / name)

        parent = _url(path.rstrip("/").rpartition("/")[0]) + "/" if path != "/" else None
        yield templates.render("listing.gmi", {"name": _label(path), "parent": parent, "links": []})
        for at in range(0, len(names), _NAMES_A_TURN):
            listed = filter(is_listed, names[at : at + _NAMES_A_TURN])
            shown = (name + "/" * (real / name).is_dir() for name in listed)
            links = [(_url(path + name), _label(name)) for name in shown]
            yield templates.render("listing.gmi", {"name": None, "parent": None, "links": links})
            yield ""  # which lets other visitors have their turns

    def robots(self, ours: str) -> str:
        """The site's robots.txt with our rules in each group, since a crawler reads only one."""
        file = self._root / "robots.txt"
        if not (self._is_public(file) and file.is_file()):
            return ours
        theirs = file.read_text("utf-8-sig", errors="replace")
        rules = ours.partition("\n")[2]
        merged = _AGENTS.sub(lambda group: group[0] + rules, f"{theirs.rstrip()}\n")
        return f"{merged}\n{ours}"


def _is_open_below(root: Path, path: Path) -> bool:
    """The root itself may have any mode, since the operator named it to be published."""
    return all(map(_is_open_to_all, [path, *path.parents][: len(path.parts) - len(root.parts)]))


def _is_open_to_all(path: Path) -> bool:
    try:
        mode = path.stat().st_mode
    except OSError:
        return False
    needed = stat.S_IROTH | stat.S_IXOTH if stat.S_ISDIR(mode) else stat.S_IROTH
    is_ordinary = stat.S_ISDIR(mode) or stat.S_ISREG(mode)
    return is_ordinary and mode & needed == needed and not _HIDDEN.search(f"/{path.name}")


def _url(path: str) -> str:
    def stand_ins(found: re.Match[str]) -> str:
        return "".join(chr(_STAND_IN + byte) for byte in os.fsencode(found[0]))

    return quote(_NEEDS_A_STAND_IN.sub(stand_ins, path))


def _label(name: str) -> str:
    return UNSPEAKABLE.sub("?", name)  # Lagrange would cut a label short at U+FFFD
