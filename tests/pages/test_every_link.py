"""Walks the whole capsule, holding each page to what all pages promise."""

import re
from collections import Counter, deque
from datetime import date

import pytest
from wcwidth import wcswidth

from capsule.cli.simulation import simulate
from capsule.pages import routes
from capsule.store.devices import Device

# Games go on for ever, so follow only so many links to each route.
EACH_ROUTE = 12


def check(page, base, plain):
    assert page.status in (10, 20, 30), page
    if not page.meta.startswith("text/gemini"):
        return
    assert page.text.startswith("# ")
    assert "\n\n\n" not in page.text, page.text
    assert "None" not in page.text.replace("None. Every", "")
    assert all(url.startswith(f"{base}/") and label for url, label in page.links)
    assert page.url.partition("?")[0] == f"{base}/" or "/live" in page.url or page.link("Home")
    parts = page.text.split("```")
    assert len(parts) % 2
    for block in parts[1::2]:
        alt, *lines = block.splitlines()
        assert alt
        assert max(map(wcswidth, lines)) <= 46, block
    if plain:
        assert not re.search("[\u2500-\u27bf\U0001f000-\U0001ffff]", page.text), page.text


@pytest.mark.parametrize(("base", "plain"), [("", False), ("/games/farkle", False), ("", True)])
def test_every_link_of_every_page(open_local, base, plain):
    local = open_local(base_path=base)
    simulate(local.store, date(2026, 12, 25), days=40, players=4, turnout=1)
    ada, bob, cy = local.player("Ada"), local.player("Bob"), local.player("Cy")
    local.store.devices.add(ada.id, Device("ab" * 32, "2026-01-01", "2026-06-01"))
    bob.follow("/play/xarkle/new/2", "Listed, 1 day")
    cy.follow("/play/xarkle/1", "Join")
    ada.follow("/play/xarkle", "Play the computer")
    waiting = bob.follow("/play/xarkle/new/3", "Listed, 1 day")
    for number in range(50):
        filler = local.player(f"Filler {number}")
        local.score(filler, "2026-12-24", 1), local.score(filler, "2026-12-25", 1)
    invitation = re.search(r"gemini://localhost(\S+)", waiting.text)[1]

    table = routes.table(local.capsule.settings)
    stranger = local.newcomer()
    seen, reached = set(), Counter()
    queue = deque((stranger, url) for url, _ in stranger.get(f"{base}/play").links[:2])
    regular = local.player("Regular")
    regular.play()
    local.score(regular, "2026-12-24", 1)
    queue += [(regular, f"{base}/play{path}") for path in ("", "/feed", "/account/recovery")]
    queue += [(ada, f"{base}/odds/3{path}") for path in ("", "/500")]
    queue += [(ada, url) for url in (f"{base}/", f"{base}/robots.txt", invitation)]
    while queue:
        browser, url = queue.popleft()
        path = url.partition("?")[0].removeprefix(base).rstrip("/")
        route = next(route for route in table if re.fullmatch(routes.pattern(route), path))
        url = re.sub(r"\?\d+$", "", url)
        if (browser, url) in seen or reached[route] >= EACH_ROUTE:
            continue
        seen.add((browser, url))
        reached[route] += 1
        local.store.db.execute("UPDATE players SET plain = ?", [plain])
        page = browser.get(url)
        check(page, base, plain and browser is ada and "/plain/" not in url)
        if page.status == 30:
            queue.append((browser, page.meta))
        elif page.meta.startswith("text/gemini"):
            queue += [(browser, link) for link, _ in page.links]
    assert set(reached) == set(routes.table(local.capsule.settings))
