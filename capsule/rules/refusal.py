"""Named errors. The sentence for each `reason` is in templates/messages.txt."""


class Refusal(Exception):
    def __init__(self, reason: str, **details: object) -> None:
        super().__init__(reason)
        self.reason = reason
        self.details = details


class MalformedMove(Refusal):
    """The text is not a move in any game."""


class IllegalMove(Refusal):
    """A move, but not one this position allows."""


class BadName(Refusal):
    """A name that is unusable or taken."""


class BadCode(Refusal):
    """A link or recovery code that opens nothing."""


class NotAllowed(Refusal):
    """Something that this player may not do, or not now."""


class BadText(Refusal):
    """A remark, a league's name or a link that cannot be shown."""
