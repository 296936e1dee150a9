"""One request: who is asking, when, and the ways to answer."""

from collections.abc import Callable
from datetime import date
from functools import cached_property

from capsule.pages import art, gemini
from capsule.pages.capsule import Capsule
from capsule.pages.gemini import NotFound, Request, Response
from capsule.rules.refusal import Refusal
from capsule.store.players import Player


class ToLobby(Exception):
    """The page needs a player, and the lobby is where one is made or explained."""


class Visit:
    def __init__(self, capsule: Capsule, request: Request) -> None:
        self.capsule = capsule
        self.store = capsule.store
        self.request = request
        self.now = request.now
        self.moment = capsule.moment(self.now)
        self.reread_visitor()

    def reread_visitor(self) -> None:
        """Call after changing the account, so that the page shows the change."""
        certificate = self.request.certificate
        self.visitor = self.store.players.holding(certificate.fingerprint) if certificate else None

    @property
    def seconds(self) -> int:
        return int(self.now.timestamp())

    @property
    def account(self) -> Player:
        """The visitor, banned or not: a ban does not take away their data."""
        if self.visitor is None:
            raise ToLobby
        return self.visitor

    @property
    def player(self) -> Player:
        if self.account.banned:
            raise ToLobby
        return self.account

    @cached_property
    def first_day(self) -> date:
        return self.store.boards.first_day(self.moment.today)

    def require_day(self, day: date) -> None:
        """Pages end at the first game and at today, so that crawlers do too."""
        if day != self.moment.today and not self.first_day <= day < self.moment.today:
            raise NotFound

    @property
    def plain(self) -> bool:
        return bool(self.visitor and self.visitor.plain)

    def _fitted(self, text: str) -> str:
        """The base path and plain mode, applied here so that no template can forget them."""
        if base := self.capsule.settings.base_path:
            text = text.replace("\n=> /", f"\n=> {base}/")
        return art.without_emoji(text) if self.plain else text

    def render(self, template: str, /, **context: object) -> str:
        render = self.capsule.templates.render
        return self._fitted(render(template, plain=self.plain, moment=self.moment, **context))

    def page(self, template: str, /, **context: object) -> Response:
        return self._page(self.capsule.templates.render, template, context)

    def busy_page(self, template: str, /, **context: object) -> Response:
        """A page that many ask for. It is rendered anew only if its (hashable) context differs."""
        return self._page(self.capsule.templates.render_remembered, template, context)

    def _page(
        self, render: Callable[..., str], template: str, context: dict[str, object]
    ) -> Response:
        text = render(template, plain=self.plain, moment=self.moment, **context)
        if self.request.path != "/":
            text += self.capsule.templates.footer
        return Response(gemini.SUCCESS, gemini.GEMTEXT, self._fitted(text))

    def say(self, message: str, /, **details: object) -> str:
        return self.capsule.templates.say(message, **details)

    def explain(self, refusal: Refusal) -> str:
        return self.say(refusal.reason, **refusal.details)

    def notice(self, message: str, onward: str, /, **details: object) -> Response:
        """A short page with one thing to say and a "Continue" link."""
        return self.page("notice.gmi", notice=self.say(message, **details), onward=onward)

    def prompt(self, message: str, refusal: Refusal | None = None, **details: object) -> Response:
        question = self.say(message, **details)
        return Response(
            gemini.INPUT, f"{self.explain(refusal)} {question}" if refusal else question
        )

    def redirect(self, path: str) -> Response:
        return Response(gemini.REDIRECT, self.capsule.settings.base_path + path)
