"""Reading the small files that an operator writes."""

from pathlib import Path

from capsule.store.faults import UnusableData

_LONGEST = 100_000


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_LONGEST + 1)
    except UnicodeError:
        text = None
    # UTF-16 may decode as UTF-8, and then only its zero bytes give it away.
    if text is None or "\0" in text:
        raise UnusableData(f"{path} is not UTF-8 text. Save it as that.")
    if len(text) > _LONGEST:
        raise UnusableData(f"{path} has more than {_LONGEST:,} characters. Shorten it.")
    return text
