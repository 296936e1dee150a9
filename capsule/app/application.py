"""Jetforce routes a request; this adds what must hold behind every door."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from jetforce import JetforceApplication, Request, Response, Status
from twisted.internet import reactor
from twisted.internet.task import cooperate

from capsule.app import log, url
from capsule.app.site import Site
from capsule.app.timekeeper import Timekeeper
from capsule.clock import Clock, system_clock
from capsule.pages import routes
from capsule.pages.kit import templates
from capsule.pages.kit.allowance import Allowance
from capsule.pages.kit.capsule import Capsule
from capsule.pages.kit.own_pages import own_page
from capsule.pages.kit.visit import PLAIN_TEXT, NotFound, ToLobby, Visit
from capsule.rules.coach import card
from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import STEP, Chase, Need, best_chance
from capsule.rules.days import EARLIEST
from capsule.rules.game import Roll
from capsule.rules.scoring import FARKLE
from capsule.rules.text import addresses
from capsule.rules.xarkle.computer import the_computer
from capsule.settings import Settings
from capsule.store import faults
from capsule.store.files.folder import DataFolder
from capsule.store.store import Store
from capsule.store.upkeep.opening import store_to_serve

# Every player waits while one request waits for a lock.
_LOCK_PATIENCE = 0.2


class Application(JetforceApplication):
    request_class = url.BoundedRequest

    def __init__(self, folder: DataFolder, settings: Settings, clock: Clock = system_clock) -> None:
        super().__init__()
        self._site = Site.around(settings, folder)
        table = routes.table(settings)
        with ExitStack() as stack:
            is_new = not folder.database.exists()
            store = stack.enter_context(store_to_serve(folder, log.say))
            if is_new:
                log.say(f"Starting a new capsule in {folder.database}.")
            own_pages = partial(own_page, folder, settings.base_path, log.warning_once())
            self.capsule = Capsule(store, own_pages, settings, clock, routes.stamped_paths(table))
            _require_writable(store)
            _solve()
            stack.enter_context(folder.serving())
            self._timekeeper = stack.enter_context(Timekeeper(self.capsule, folder))
            self.close = stack.pop_all().close
        store.db.wait_at_most(_LOCK_PATIENCE)
        store.db.make_checkpoints()
        self._requests = Allowance(settings.rate_limit, 60)
        # We check the host and port ourselves, since Jetforce would not say what is wrong.
        add = partial(self.route, strict_hostname=False, strict_port=False)
        base = re.escape(settings.base_path)
        add(f"{base}(?:/.*)?")(partial(self._answer, "-", routes.Route(_not_found)))
        # Jetforce tries routes in the reverse of the order in which they were added.
        for path, each in reversed(table.items()):
            add(base + routes.pattern(path) + addresses.SENTENCE_END)(
                partial(self._answer, path, each)
            )
        reactor.callWhenRunning(cooperate, self._warm_up())

    def _warm_up(self) -> Iterator[object]:
        """Do between requests what a page's first visitor would otherwise wait for."""
        yield from templates.compile_each()
        yield from (re.compile(pattern.path) for pattern, _ in self.routes)
        yield card.average()
        need = Need(1, STEP)
        yield Chase([need]), best_chance(need, Roll(1, 1, 0, "1"))  # these load the coach's tables

    def default_callback(self, request: Request, **_: Any) -> Response:
        return self._answer("(site)", None, request)

    def _outside(self, request: Request) -> Response:
        """Answer a path outside the game. This needs no database, and so works without one."""
        path, settings = request.path.rstrip("/"), self.capsule.settings
        if path == "/robots.txt":
            ours = templates.render("robots.txt", {"settings": settings})
            robots = self._site.robots(ours) if self._site else ours
            return Response(Status.SUCCESS, PLAIN_TEXT, robots)
        if self._site:
            return self._site.answer(request.url)
        if path:
            raise NotFound
        return Response(Status.REDIRECT_TEMPORARY, f"{settings.base_path}/")

    def _answer(
        self, path: str, route: routes.Route | None, request: Request, **parts: str
    ) -> Response:
        address = url.address_of(request.environ["REMOTE_ADDR"])
        try:
            response = self._visit(route, request, parts, url.network_of(address))
        except url.Refused as refusal:
            response = self._failure(refusal.status, refusal.message)
        except NotFound:
            response = self._failure(Status.NOT_FOUND, "not_found")
        except ToLobby:
            response = Response(
                Status.REDIRECT_TEMPORARY, f"{self.capsule.settings.base_path}/play"
            )
        except Exception as error:
            response = self._fault(error)
        shown = address if self.capsule.settings.log_addresses else None
        logged = partial(log.request, shown, response, path)
        if isinstance(response.body, str | None):
            logged(len((response.body or "").encode()))
        else:
            response.body = self._streamed(response.body, logged)
        return response

    def _visit(
        self,
        route: routes.Route | None,
        request: Request,
        parts: dict[str, str],
        network: str,
    ) -> Response:
        now = self.capsule.clock()
        if wait := self._requests.use(network, now.timestamp()):
            return Response(Status.SLOW_DOWN, str(wait))
        origin = url.checked_origin(request, self.capsule.settings)
        if route is None or (self._site and ".." in request.path.split("/")):
            return self._outside(request)
        if url.UNSPEAKABLE.search(request.path):
            raise NotFound
        self.capsule.store.db.watch.check()
        self._timekeeper.keep(now)
        visit = Visit(self.capsule, request, origin, network, now)
        if visit.moment.today < EARLIEST.date():  # a capsule that has never known the date
            return self._failure(Status.SERVER_UNAVAILABLE, "clock_not_set")
        return route.answer(visit, parts)

    def _streamed(self, body: Iterable[Any], logged: Callable[[int], None]) -> Iterator[Any]:
        size = 0
        try:
            for piece in body:
                piece = piece.encode() if isinstance(piece, str) else piece
                size += len(piece) if isinstance(piece, bytes) else 0
                yield piece
        except Exception as error:
            self._fault(error)
            raise ConnectionAbortedError("The reply broke off.") from None
        finally:
            logged(size)

    def _fault(self, error: Exception) -> Response:
        kind = faults.kind_of_fault(error)
        if kind is None:
            log.bug(error)
            return self._failure(Status.CGI_ERROR, "internal_error")
        log.warn(faults.advice(error))
        self._timekeeper.is_down = True
        return self._failure(Status.SERVER_UNAVAILABLE, f"records_{kind}")

    def _failure(self, status: int, message: str) -> Response:
        return Response(status, templates.say(message))


def _require_writable(store: Store) -> None:
    try:
        store.db.try_writing()
    except faults.StorageFault as error:
        # A database that is opened read-only stays so, even once its file has been mended.
        if faults.kind_of_fault(error) != "busy" or faults.is_read_only(error):
            raise
        log.warn(faults.advice(error))  # pages that write nothing can still be served


def _solve() -> None:
    """Do the slow work before a player waits for it, and before anything takes the write lock."""
    coach_for(FARKLE)
    the_computer()


def _not_found(_visit: Visit) -> Response:
    raise NotFound
