"""One request: who is asking, when, and the ways to answer."""

from datetime import date, datetime
from functools import cached_property
from typing import Any

from jetforce import Request, Response, Status

from capsule.pages.kit import fitting, templates
from capsule.pages.kit.capsule import Capsule
from capsule.pages.kit.certificates import Certificate
from capsule.pages.kit.templates import explain, say
from capsule.rules.days import Month
from capsule.rules.refusal import Refusal
from capsule.store.people.players import Player

GEMTEXT = "text/gemini; charset=utf-8; lang=en"
PLAIN_TEXT = "text/plain; charset=utf-8"


class NotFound(Exception):
    """The URL has a known shape but names nothing."""


class ToLobby(Exception):
    """The page needs a player, and the lobby is where one is made or explained."""


class Visit:
    def __init__(
        self, capsule: Capsule, request: Request, origin: str, network: str, now: datetime
    ) -> None:
        self.capsule = capsule
        self.store = capsule.store
        self.settings = capsule.settings
        self.typed = request.query
        self.certificate = Certificate.of(request.environ)
        self.site = origin + self.settings.base_path
        self.network = network  # what limits count by
        self.now = now
        self.seconds = int(now.timestamp())
        self.calendar = self.store.days.calendar()
        self.moment = self.calendar.at(now)
        self.note = ""  # a line for the top of the page, about the link that led here
        self.reread_player()

    def reread_player(self) -> None:
        """Call after changing the account, so that the page shows the change."""
        self.player = self.certificate and self.store.players.holding(self.certificate.fingerprint)

    def change_account(self, **columns: object) -> None:
        self.store.players.change(self.require_player(even_banned=True).id, **columns)
        self.reread_player()

    def spend_account_links(self) -> None:
        """Call after a change that is not to the account itself, such as joining a league."""
        self.store.players.spend_links(self.require_player().id)
        self.reread_player()

    def require_player(self, even_banned: bool = False) -> Player:
        if self.player is None or (self.player.banned and not even_banned):
            raise ToLobby
        return self.player

    @cached_property
    def first_day(self) -> date:
        return self.store.days.opened(self.moment.today)

    def require_seen(self, when: date | Month, final: bool = False) -> None:
        """Pages end at the capsule's first day and at today, so that crawlers do too."""
        first, last = (when, when) if isinstance(when, date) else (when.first, when.last)
        if first > self.moment.today:
            raise NotFound
        if last < self.first_day and not self.store.days.any_games(first, last):
            raise NotFound
        if final and not self.moment.is_final(last):
            raise NotFound

    def stamp(self) -> str:
        """Digits that change with each write and each day, to keep a link out of caches."""
        return f"{self.store.changes()}{self.moment.today.day:02}"

    def render(self, *names: str, stamps: bool = True, **context: object) -> str:
        plain = bool(self.player and self.player.plain)
        context.update(
            settings=self.settings,
            own_page=self.capsule.own_page,
            plain=plain,
            moment=self.moment,
            calendar=self.calendar,
            site=self.site,
            note=self.note,
        )
        text = "".join(templates.render(name, context) for name in names)
        if stamps and self.certificate:
            text = fitting.stamped(text, self.capsule.stamped_paths, self.stamp())
        return fitting.fitted(text, plain, self.settings.base_path)

    def page(self, template: str, /, **context: object) -> Response:
        return self.bare_page(template, "parts/footer.gmi", **context)

    def feed(self, template: str, /, **context: object) -> Response:
        """A feed reader takes a new stamp, or a dated link in the operator's footer, for news."""
        return self.page(template, stamps=False, is_feed=True, **context)

    def bare_page(self, *names: str, **context: Any) -> Response:
        """A page with no footer, such as the play page."""
        return Response(Status.SUCCESS, GEMTEXT, self.render(*names, **context))

    def notice(self, message: str, onward: str, /, **details: object) -> Response:
        """A short page with one thing to say and a "Continue" link."""
        return self.page("notice.gmi", notice=say(message, **details), onward=onward)

    def prompt(self, message: str, refusal: Refusal | None = None, **details: object) -> Response:
        """A refusal is explained only once something has been typed."""
        question = say(message, **details)
        if refusal and self.typed:
            question = f"{explain(refusal)} {question}"
        return Response(Status.INPUT, question)

    def unconfirmed(self, message: str, /, **details: object) -> Response | None:
        """A prompt, until the answer is yes. Programs that follow every link never type."""
        if self.typed.strip(" \t\r\n.!\"'“”").casefold() in ("yes", "y"):
            return None
        return self.prompt(message, Refusal("not_confirmed"), **details)

    def ask_for_certificate(self) -> Response:
        return Response(
            Status.CLIENT_CERTIFICATE_REQUIRED, say("certificate_required", site=self.site)
        )

    def redirect(self, path: str) -> Response:
        return Response(Status.REDIRECT_TEMPORARY, self.settings.base_path + path)
