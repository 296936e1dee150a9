"""Drawing with text: dice, sparklines, numbers and aligned columns."""

import unicodedata
from collections.abc import Iterable, Sequence

from capsule.rules.text.names import WIDEST, width

_PIPS = {
    "1": ("     ", "  ●  ", "     "),
    "2": ("●    ", "     ", "    ●"),
    "3": ("●    ", "  ●  ", "    ●"),
    "4": ("●   ●", "     ", "●   ●"),
    "5": ("●   ●", "  ●  ", "●   ●"),
    "6": ("●   ●", "●   ●", "●   ●"),
}
_DIE = {face: ("╭─────╮", *(f"│{row}│" for row in rows), "╰─────╯") for face, rows in _PIPS.items()}
_XARKLE_DIE = {
    face: ("╔═XD══╗", *(f"║{row}║" for row in rows), "╚═════╝") for face, rows in _PIPS.items()
}
_BUSTED_DIE = {
    face: ("╭╌╌╌╌╌╮", *(f"╎{row}╎" for row in rows), "╰╌╌╌╌╌╯") for face, rows in _PIPS.items()
}
_BARS = "▁▂▃▄▅▆▇█"
# The empty class is for characters newer than this Python.
_BACKWARDS = ("R", "AL", "AN", "")


def drawn(faces: str, xarkle_die: str = "", busted: bool = False) -> str:
    dice = [(_BUSTED_DIE if busted else _DIE)[face] for face in faces]
    if xarkle_die:
        dice.append(_XARKLE_DIE[xarkle_die])
    return "\n".join(map("".join, zip(*dice, strict=True)))


def rounds(scorecard: Sequence[int], farkle: str) -> str:
    return " · ".join([f"{points:,}" if points else farkle for points in scorecard])


def sparkline(values: Sequence[int]) -> str:
    top = max(values, default=0) or 1
    return "".join(_BARS[round(value / top * (len(_BARS) - 1))] for value in values)


def number(value: float) -> str:
    return f"{round(value):,}".replace("-", "−")


def signed(value: float) -> str:
    return f"+{number(value)}" if round(value) > 0 else number(value)


def fenced(text: str) -> str:
    """Players' text, kept from reordering its line if any of it may run right to left."""
    if text.isascii() or not any(unicodedata.bidirectional(each) in _BACKWARDS for each in text):
        return text
    return f"\u200e{text}\u200e"


def column(text: str, wide: int = WIDEST) -> str:
    """Pad text to a width. A negative width sets it to the right of its column."""
    padding = " " * (abs(wide) - width(text))
    return text + padding if wide >= 0 else padding + text


def aligned(cells: Sequence[object], widths: Iterable[int]) -> str:
    pairs = zip(cells, widths, strict=True)
    return " ".join(column(str(cell), wide) for cell, wide in pairs if cell is not None).rstrip()


def labelled(cells: Sequence[object], labels: Iterable[str]) -> str:
    """A table's row as a phrase, leaving out the cells that say nothing."""
    pairs = zip(cells, labels, strict=True)
    return ", ".join(label % cell for cell, label in pairs if cell not in (None, "", "-"))


def shown(typed: str) -> str:
    """One typed character, safe to show in a prompt."""
    visible = typed.isprintable() and width(typed) > 0 and typed != "\ufffd"
    return f"“{fenced(typed)}”" if visible else f"U+{ord(typed):04X}"
