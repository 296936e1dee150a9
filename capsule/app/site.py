"""The operator's own static capsule, served around the game."""

import re
import stat
from pathlib import Path
from urllib.parse import quote

from jetforce import Request, Response, StaticDirectoryApplication, Status

from capsule.app import log
from capsule.pages.kit.visit import NotFound
from capsule.settings import Settings
from capsule.store.faults import UnusableData
from capsule.store.upkeep.folder import DataFolder

# Jetforce would run what is in cgi-bin, or show the source of what it cannot run. Refusing dots
# and empty segments also leaves no other way to spell that folder.
_PRIVATE = re.compile(r"^/cgi-bin(/|$)|/\.(?!well-known(/|$))|//", re.IGNORECASE)
# The head of a group in robots.txt: User-agent lines, with any comments and blank lines between.
_AGENTS = re.compile(r"(?im)^[ \t]*user-agent[ \t]*:.*\n((\s*#.*\n)*\s*user-agent[ \t]*:.*\n)*")
_NAMED = 20


class Site(StaticDirectoryApplication):
    @classmethod
    def around(cls, settings: Settings, folder: DataFolder) -> "Site | None":
        if settings.site is None:
            return None
        if not settings.base_path:
            raise UnusableData("--site needs --base-path, or the game would cover the site.")
        refuse_to_publish(folder.path, settings.site)
        site = cls(str(settings.site))
        if shy := site.not_world_readable():
            more = f" and {len(shy) - _NAMED:,} more" if len(shy) > _NAMED else ""
            log.warn(
                "Warning: --site publishes these, though they are not world-readable and other "
                f"servers may have hidden them: {', '.join(map(repr, shy[:_NAMED]))}{more}."
            )
        return site

    def not_world_readable(self) -> list[str]:
        paths = {f"/{path.relative_to(self.root)}": path for path in self.root.rglob("*")}
        return sorted(
            name
            for name, path in paths.items()
            if not _PRIVATE.search(name)
            and path.exists()
            and not path.stat().st_mode & stat.S_IROTH
        )

    def answer(self, path: str) -> Response:
        if _PRIVATE.search(path):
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

    def robots(self, ours: str) -> str:
        """The site's robots.txt with our rules in each group, since a crawler reads only one."""
        try:
            theirs = (self.root / "robots.txt").read_text("utf-8-sig", errors="replace")
        except OSError:
            return ours
        rules = ours.partition("\n")[2]
        merged = _AGENTS.sub(lambda group: group[0] + rules, f"{theirs.rstrip()}\n")
        return f"{merged}\n{ours}"


def refuse_to_publish(private: Path, site: Path) -> None:
    if private.resolve().is_relative_to(site.resolve()):
        raise UnusableData(f"--site would publish {private}. Move it elsewhere.")
