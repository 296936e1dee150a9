"""The operator's own static capsule, served around the game."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import cast
from urllib.parse import quote

from jetforce.app import base as jetforce
from jetforce.app.static import StaticDirectoryApplication

from capsule.pages import gemini
from capsule.pages.gemini import Response, Stream

# Jetforce would run what is in cgi-bin, or show the source of what it cannot run. Refusing dots
# and empty segments also leaves no other way to spell that folder.
_PRIVATE = re.compile(r"^/cgi-bin(/|$)|/\.(?!well-known(/|$))|//", re.IGNORECASE)


class Site(StaticDirectoryApplication):
    def __init__(self, root: Path) -> None:
        super().__init__(str(root))

    def answer(self, path: str) -> Response | None:
        if _PRIVATE.search(path):
            return None
        url = quote(path)
        try:
            found = self.serve_static_file(jetforce.Request({"GEMINI_URL": f"gemini://site{url}"}))
        except OSError:
            return None
        assert isinstance(found, jetforce.Response)
        if found.status == jetforce.Status.REDIRECT_PERMANENT:
            return Response(found.status, f"{url}/")
        if found.status != gemini.SUCCESS:
            return None
        return Response(found.status, found.meta, _pieces(cast(Iterable[bytes], found.body)))

    def robots(self, ours: str) -> str:
        """The site's robots.txt with our rules in each group, since a crawler reads only one."""
        try:
            theirs = (self.root / "robots.txt").read_text("utf-8-sig", errors="replace")
        except OSError:
            return ours
        rules = ours.partition("\n")[2]
        merged = re.sub(r"(?im)(^user-agent:.*\n)+", lambda group: group[0] + rules, theirs)
        return f"{merged.rstrip()}\n\n{ours}"


def _pieces(body: Iterable[bytes]) -> Stream:
    yield from body
