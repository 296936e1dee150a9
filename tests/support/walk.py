"""Walks a capsule, holding each page to what all pages promise."""

import re
from collections import Counter, deque

from wcwidth import wcswidth

from capsule.pages import routes
from capsule.settings import Settings

ROUTES = routes.table(Settings())


def check(page, base):
    assert page.status in (10, 20, 30), page
    if not page.meta.startswith("text/gemini"):
        return
    assert page.text.startswith("# ")
    assert "\n\n\n" not in page.text, page.text
    assert "None" not in page.text.replace("None. Every", "")
    assert all(url.startswith((f"{base}/", "gemini://")) and label for url, label in page.links)
    assert page.url == f"{base}/" or "/live" in page.url or page.path("Home") == f"{base}/"
    parts = page.text.split("```")
    assert len(parts) % 2
    for block in parts[1::2]:
        alt, *lines = block.splitlines()
        assert alt
        assert max(map(wcswidth, lines)) <= 46, block


def walk(starts, base, each_route, streams=True, visit=lambda browser, url: browser.get(url)):
    """Games go on for ever, so follow only so many links to each route. Gives those reached."""
    seen, reached, queue = set(), Counter(), deque(starts)
    while queue:
        browser, url = queue.popleft()
        url = re.sub(r"\?\d+$", "", url)
        path = url.partition("?")[0].removeprefix(base).rstrip("/")
        route = next(route for route in ROUTES if re.fullmatch(routes.pattern(route), path))
        if (browser, url) in seen or reached[route] >= each_route:
            continue
        if route.endswith("/live") and not streams:
            continue
        seen.add((browser, url))
        reached[route] += 1
        page = visit(browser, url)
        check(page, base)
        if page.status == 30:
            queue.append((browser, page.meta))
        elif page.meta.startswith("text/gemini"):
            queue += [(browser, link) for link, _ in page.links if link.startswith("/")]
    return set(reached)
