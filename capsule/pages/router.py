"""From a path to the handler that answers it."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import date

from capsule.pages import gemini
from capsule.pages.capsule import Capsule
from capsule.pages.gemini import NotFound, Request, Response
from capsule.pages.visit import ToLobby, Visit
from capsule.rules.days import Month

Handler = Callable[..., Response]

_NUMBER = ("[1-9][0-9]{0,8}", int)
_TEXT = ("[^/]+", str)
_PARTS: Mapping[str, tuple[str, Callable[[str], object]]] = {
    "day": ("[0-9]{4}-[0-9]{2}-[0-9]{2}", date.fromisoformat),
    "month": ("[0-9]{4}-[0-9]{2}", Month.parse),
    "page": _NUMBER,
    "size": _NUMBER,
    "player_id": _NUMBER,
    "table_id": _NUMBER,
}


def _area(path: str) -> str:
    return path[1:].partition("/")[0]


class Router:
    def __init__(self, capsule: Capsule, routes: Mapping[str, Handler]) -> None:
        self._capsule = capsule
        self._areas: dict[str, list[tuple[re.Pattern[str], str, Handler]]] = defaultdict(list)
        for route, handler in routes.items():
            pattern = re.sub(
                r"{(\w+)}",
                lambda part: f"(?P<{part[1]}>{_PARTS.get(part[1], _TEXT)[0]})",
                route.replace(".", r"\."),
            )
            self._areas[_area(route)].append((re.compile(pattern), route, handler))

    def find(self, path: str) -> tuple[str, Handler, dict[str, str]]:
        """The route, which is safe to log where the path is not, its handler and its parts."""
        for pattern, route, handler in self._areas.get(_area(path), ()):
            if match := pattern.fullmatch(path):
                return route, handler, match.groupdict()
        return "-", lambda _visit: self.not_found(), {}

    def answer(self, handler: Handler, request: Request, parts: dict[str, str]) -> Response:
        try:
            values = {name: _PARTS.get(name, _TEXT)[1](text) for name, text in parts.items()}
        except ValueError:
            return self.not_found()
        visit = Visit(self._capsule, request)
        try:
            return handler(visit, **values)
        except NotFound:
            return self.not_found()
        except ToLobby:
            return visit.redirect("/play")

    def not_found(self) -> Response:
        return Response(gemini.NOT_FOUND, self._capsule.templates.say("not_found"))
