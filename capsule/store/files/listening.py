"""The note in which a server says where it listens, and with which key."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass

from capsule.store.files.drafts import replacing
from capsule.store.files.folder import DataFolder
from capsule.store.files.locks import held, is_held


@dataclass(frozen=True)
class Listening:
    """Where a server listens: on a host and port, or on a Unix socket, which has no port.

    A game that is mounted in another program has no address either.
    """

    address: str
    port: int | None = None
    proxy_protocol: bool = False
    own_keys: Sequence[str] = ()  # the files that --certfile and --keyfile named

    @property
    def is_behind(self) -> bool:
        """Whether another server talks to visitors, so that this one needs no key."""
        return self.port is None

    @contextmanager
    def announce(self, folder: DataFolder) -> Iterator[None]:
        with ExitStack() as stack:
            # A full disk must not stop the server from starting.
            with suppress(OSError), replacing(folder.listening) as draft:
                draft.write_text(json.dumps(asdict(self)))
                stack.enter_context(held(draft))
            yield

    @classmethod
    def last(cls, folder: DataFolder) -> "Listening | None":
        """A note that is missing or damaged gives None."""
        with suppress(OSError, ValueError, TypeError):
            match cls(**json.loads(folder.listening.read_text())):
                case Listening(str(), int() | None, _, [] | [str(), str()]) as note:
                    return note
        return None

    @classmethod
    def note_mounted(cls, folder: DataFolder) -> None:
        """Replace an earlier server's note, unless that server is still running."""
        if not (cls.was_mounted(folder) or is_held(folder.listening)):
            with cls("").announce(folder):
                pass

    @classmethod
    def was_mounted(cls, folder: DataFolder) -> bool:
        return (last := cls.last(folder)) is not None and not last.address

    @classmethod
    def announced(cls, folder: DataFolder) -> "Listening | None":
        """Gives None for a game inside another program, which does the listening."""
        return cls.last(folder) if is_held(folder.listening) else None
