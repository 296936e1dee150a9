"""The operator's own gemtext, read afresh each time and never taken for a template."""

from pathlib import Path

from capsule.pages.kit.fitting import verbatim


def own_page(folder: Path, name: str) -> str:
    try:
        text = (folder / f"{name}.gmi").read_text("utf-8-sig", errors="replace")
    except OSError:
        return ""
    lines = text.strip("\n").split("\n") if text.strip() else []
    if sum(line.startswith("```") for line in lines) % 2:
        lines.append("```")  # or it would swallow the rest of our page
    return verbatim(lines)
