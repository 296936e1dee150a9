"""A Gemini browser for tests, which reaches a capsule directly or over TLS alike."""

import re
from dataclasses import dataclass
from urllib.parse import quote


@dataclass
class Page:
    url: str
    status: int
    meta: str
    text: str

    @classmethod
    def read(cls, url, raw):
        header, ended, body = raw.partition(b"\r\n")
        assert ended, raw
        assert len(header) <= 1027
        parts = re.fullmatch(r"([1-6][0-9]) ([^\x00-\x1f\x7f-\x9f]+)", header.decode())
        assert parts, header
        assert parts[1] == "20" or not body
        return cls(url, int(parts[1]), parts[2], body.decode(errors="replace"))

    @property
    def links(self):
        return re.findall(r"(?m)^=>\s*(\S+)\s*(.*)$", self.text)

    def link(self, label):
        found = [url for url, text in self.links if label in text]
        assert found, f"no link {label!r} in {self.status} {self.meta}\n{self.text}"
        return found[0]

    def path(self, label):
        """Where a link leads, without the query that keeps it out of caches."""
        return self.link(label).partition("?")[0]

    @property
    def bare(self):
        return re.sub(r"(?m)^(=> \S+)\?\d+ ", r"\1 ", self.text)

    @property
    def moves(self):
        return [url for url, _ in self.links if "/m/" in url]

    @property
    def typed_keep(self):
        """The link that asks for dice. It works even on a page that has no need to show it."""
        return f"{self.moves[0].rpartition('/')[0]}/keep"

    @property
    def dice(self):
        return re.search(r"You rolled ([1-6 ]+)", self.text)[1].replace(" ", "")

    def __contains__(self, text):
        return text in self.text


class Browser:
    """`capsule` has an `origin`, a `base` path and `send(request, identity, address)`."""

    def __init__(self, capsule, identity=None, address="127.0.0.1"):
        self.capsule = capsule
        self.identity = identity
        self.address = address

    def get(self, path, typed=None):
        url = path if typed is None else f"{path}?{quote(typed, safe='')}"
        request = f"{self.capsule.origin}{url}\r\n".encode()
        return Page.read(url, self.capsule.send(request, self.identity, self.address))

    def open(self, path, typed=None):
        page = self.get(path, typed)
        return (
            self.get(page.meta.removeprefix(self.capsule.origin))
            if page.status in (30, 31)
            else page
        )

    def follow(self, path, label, typed=None):
        return self.open(self.open(self.capsule.base + path).link(label), typed)

    def sign_up(self, name):
        self.follow("/play", "Choose a name", name)
        page = self.get(f"{self.capsule.base}/play")
        self.id = int(page.link("Your record").rpartition("/")[2])
        return self

    def board(self):
        return self.open(f"{self.capsule.base}/play/today")

    def play(self, choose=lambda page: page.moves[0], page=None):
        """Play the game out, banking at once unless told otherwise."""
        page = page or self.board()
        while page.moves:
            page = self.open(choose(page))
        return page


def bold(page):
    """Keep the least and roll on while that is fairly safe."""
    safe = [url for url, label in page.links if re.search(r" (2|8|16)% risk", label)]
    return safe[0] if safe else page.moves[0]


def invitation(page):
    """The path of the league's invitation that a page shows."""
    return re.search(r"gemini://[^/]+(/\S+/invitation/\w+)", page.text)[1]
