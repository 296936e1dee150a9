"""The operator's own static capsule, served around the game."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import quote

from jetforce import Request, Response, StaticDirectoryApplication, Status

from capsule.pages.kit.visit import NotFound
from capsule.settings import Settings
from capsule.store.faults import UnusableData
from capsule.store.upkeep.folder import DataFolder

# Jetforce would run what is in cgi-bin, or show the source of what it cannot run. Refusing dots
# and empty segments also leaves no other way to spell that folder.
_HIDDEN = re.compile(r"^/cgi-bin(/|$)|/\.(?!well-known(/|$))|//", re.IGNORECASE)
# The head of a group in robots.txt: User-agent lines, with any comments and blank lines between.
_AGENTS = re.compile(r"(?im)^[ \t]*user-agent[ \t]*:.*\n((\s*#.*\n)*\s*user-agent[ \t]*:.*\n)*")


class Site(StaticDirectoryApplication):
    def __init__(self, root: Path, private: list[Path]) -> None:
        super().__init__(str(root))
        self._private = private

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
        return cls(settings.site, private)

    def _is_public(self, path: Path) -> bool:
        """Whether everyone may read a file and the subfolders above it, through any links.

        The site's own folder may have any mode, since the operator named it to be published.
        """
        try:
            real = path.resolve(strict=True)
            steps = [path, *path.parents, *real.parents]
            return (
                not _HIDDEN.search(f"/{path.relative_to(self.root)}")
                and not any(real.is_relative_to(each.resolve()) for each in self._private)
                and all(_is_open_to_all(step) for step in steps if self.root in step.parents)
            )
        except (OSError, RuntimeError):  # before Python 3.13, a loop of links is a RuntimeError
            return False

    def answer(self, path: str) -> Response:
        file = self.root / path.lstrip("/")
        shown = file / self.index_file if os.path.lexists(file / self.index_file) else file
        if _HIDDEN.search(path) or not (shown == self.root or self._is_public(shown)):
            raise NotFound
        url = quote(path)
        try:
            found = self.serve_static_file(Request({"GEMINI_URL": f"gemini://site{url}"}))
        except OSError:
            raise NotFound from None
        assert isinstance(found, Response)
        if found.status == Status.REDIRECT_PERMANENT:
            return Response(found.status, f"{url}/")
        if found.status != Status.SUCCESS:
            raise NotFound
        return found

    def list_directory(self, url_path: Path, filesystem_path: Path) -> Iterator[bytes]:
        """Jetforce's listing, of a stand-in for the folder that has only its public files."""
        public = list(filter(self._is_public, filesystem_path.iterdir()))
        stand_in: Any = SimpleNamespace(iterdir=lambda: public)
        return super().list_directory(url_path, stand_in)

    def robots(self, ours: str) -> str:
        """The site's robots.txt with our rules in each group, since a crawler reads only one."""
        file = self.root / "robots.txt"
        if not (self._is_public(file) and file.is_file()):
            return ours
        theirs = file.read_text("utf-8-sig", errors="replace")
        rules = ours.partition("\n")[2]
        merged = _AGENTS.sub(lambda group: group[0] + rules, f"{theirs.rstrip()}\n")
        return f"{merged}\n{ours}"


def _is_open_to_all(path: Path) -> bool:
    needed = stat.S_IROTH | stat.S_IXOTH if path.is_dir() else stat.S_IROTH
    return path.stat().st_mode & needed == needed
