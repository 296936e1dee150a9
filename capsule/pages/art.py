"""Drawing with text: dice, sparklines, numbers and aligned columns."""

import re
import unicodedata
from collections.abc import Sequence

from capsule.rules.names import WIDEST, width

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
_BARS = "▁▂▃▄▅▆▇█"
_EMOJI = re.compile("[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff] ?")


def drawn(faces: str, xarkle_die: str = "") -> str:
    dice = [_DIE[face] for face in faces]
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


def column(name: str) -> str:
    if name.isascii():
        return name.ljust(WIDEST)
    # After a right-to-left name, the figures that follow would change sides without this mark.
    backwards = any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in name)
    return name + "\u200e" * backwards + " " * (WIDEST - width(name))


def shown(typed: str) -> str:
    """One typed character, safe to show in a prompt."""
    visible = typed.isprintable() and width(typed) > 0 and typed != "\ufffd"
    return f"“{typed}”" if visible else f"U+{ord(typed):04X}"


def without_emoji(page: str) -> str:
    return _EMOJI.sub("", page)
