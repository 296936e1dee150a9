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
    """Where a server listens: on a host and port, or on a Unix socket, which has no port."""

    address: str
    port: int | None = None
    proxy_protocol: bool = False
    own_keys: Sequence[str] = ()  # the files that --certfile and --keyfile named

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
    def was_behind(cls, folder: DataFolder) -> bool:
        """Whether the last server stood behind another, and so needed no key."""
        return bool((last := cls.last(folder)) and last.port is None)

    @classmethod
    def announced(cls, folder: DataFolder) -> "Listening | None":
        """Gives None for a game inside another program, which does the listening."""
        return cls.last(folder) if is_held(folder.listening) else None
