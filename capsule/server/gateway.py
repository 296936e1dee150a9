"""From a request line to a response: the rate limit, the base path, and faults."""

from capsule.pages import gemini
from capsule.pages.allowance import Allowance
from capsule.pages.capsule import Capsule
from capsule.pages.gemini import Certificate, Request, Response
from capsule.pages.router import Router
from capsule.pages.routes import routes
from capsule.server import log, url
from capsule.server.site import Site
from capsule.store.database import is_storage_fault


class Gateway:
    def __init__(
        self, capsule: Capsule, hostname: str, port: int, rate_limit: int, site: Site | None = None
    ) -> None:
        self.hostname = hostname
        self._port = port
        self._capsule = capsule
        self._router = Router(capsule, routes(capsule.settings))
        self._requests = Allowance(rate_limit, 60)
        self._site = site

    def answer(
        self, line: bytes, certificate: Certificate | None, network: str
    ) -> tuple[str, Response]:
        """The response, and the name of its route for the log."""
        now = self._capsule.clock()
        if wait := self._requests.use(network, now.timestamp()):
            return "-", Response(gemini.SLOW_DOWN, str(wait))
        route = "-"
        try:
            path, query = url.parse(line, self.hostname, self._port)
            base = self._capsule.settings.base_path
            if path is None:
                return route, self._router.not_found()
            if not f"{path}/".startswith(f"{base}/"):
                return "(site)", self._outside(path)
            request = Request(
                path[len(base) :].rstrip("/") or "/", query, now, certificate, network
            )
            route, handler, parts = self._router.find(request.path)
            return route, self._router.answer(handler, request, parts)
        except url.BadRequest as refusal:
            return route, self._failure(gemini.BAD_REQUEST, refusal.reason)
        except url.WrongHost as refusal:
            return route, self._failure(gemini.WRONG_HOST, refusal.reason)
        except Exception as error:
            if is_storage_fault(error):
                log.write(log.STDERR, f"Database: {error}")
                return route, self._failure(gemini.UNAVAILABLE, "unavailable")
            log.write(log.STDERR, log.describe_bug(error))
            return route, self._failure(gemini.INTERNAL_ERROR, "internal_error")

    def _outside(self, path: str) -> Response:
        if path.rstrip("/") == "/robots.txt":
            ours = self._capsule.templates.render("robots.txt")
            robots = self._site.robots(ours) if self._site else ours
            return Response(gemini.SUCCESS, gemini.PLAIN_TEXT, robots)
        if self._site:
            return self._site.answer(path) or self._router.not_found()
        if path == "/":
            return Response(gemini.REDIRECT, f"{self._capsule.settings.base_path}/")
        return self._router.not_found()

    def _failure(self, status: int, message: str) -> Response:
        return Response(status, self._capsule.templates.say(message))
