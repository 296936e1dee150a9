"""The operator's own gemtext, read afresh each time and never taken for a template."""

import re
from collections.abc import Callable
from urllib.parse import urljoin

from capsule.pages.kit.fitting import verbatim
from capsule.store.faults import UnusableData
from capsule.store.files.folder import DataFolder

# A link line whose URL has no scheme and does not start with a slash.
_RELATIVE = re.compile(r"(=>\s*)(?![\s/]|[A-Za-z][A-Za-z0-9+.-]*:)(\S+)")


def own_page(folder: DataFolder, base_path: str, warn: Callable[[str], None], name: str) -> str:
    """It shows at many addresses, so its relative links are all taken from the home page."""
    try:
        text = folder.own_page(name)
    except UnusableData as problem:
        warn(f"A page of yours is left out. {problem}")
        return ""
    lines, preformatted = [], False
    for line in text.strip("\n").split("\n") if text.strip() else []:
        preformatted ^= line.startswith("```")
        if link := not preformatted and _RELATIVE.match(line):
            url = urljoin(f"//host{base_path}/", link[2]).removeprefix("//host")
            line = link[1] + url + line[link.end() :]
        lines.append(line)
    if preformatted:
        lines.append("```")  # or it would swallow the rest of our page
    return verbatim(lines)
