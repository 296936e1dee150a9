"""The operator's own gemtext, read afresh each time and never taken for a template."""

from collections.abc import Callable

from capsule.pages.kit.fitting import verbatim
from capsule.store.faults import UnusableData
from capsule.store.upkeep.folder import DataFolder


def own_page(folder: DataFolder, warn: Callable[[str], None], name: str) -> str:
    try:
        text = folder.own_page(name)
    except UnusableData as problem:
        warn(f"A page of yours is left out. {problem}")
        return ""
    lines = text.strip("\n").split("\n") if text.strip() else []
    if sum(line.startswith("```") for line in lines) % 2:
        lines.append("```")  # or it would swallow the rest of our page
    return verbatim(lines)
