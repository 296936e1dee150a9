"""Walks the whole capsule."""

import re
from datetime import date

import pytest

from capsule.cli.simulation import simulate
from capsule.store.people.devices import Device
from tests.support.walk import ROUTES, walk


@pytest.mark.parametrize(("base", "plain"), [("", False), ("/games/farkle", True)])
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

    league = local.store.leagues.numbered(
        local.store.leagues.start(ada.id, "Us", date(2026, 11, 1))
    )
    local.store.leagues.join(league, bob.id, date(2026, 11, 1))
    bob.follow("/play/xarkle/1/resign", "Yes", "yes")
    cy.follow("/play/xarkle/new/2", "Listed, 1 day")
    bob.follow("/play/xarkle/4", "Join")
    stranger = local.newcomer()
    queue = [(stranger, url) for url, _ in stranger.get(f"{base}/play").links[:2]]
    invited = stranger.get(f"{base}/play?league-1-{league.key}")
    queue += [(stranger, url) for url, _ in invited.links[:2]]
    queue += [
        (ada, f"{base}{path}/1/invitation") for path in ("/xarkle", "/play/xarkle", "/play/leagues")
    ]
    queue += [(stranger, f"{base}/play{invitation.removeprefix(base)}")]
    regular = local.player("Regular")
    regular.play()
    local.score(regular, "2026-12-24", 1)
    queue += [(regular, f"{base}/play{path}") for path in ("", "/feed", "/account/recovery")]
    queue += [(ada, f"{base}/odds/3{path}") for path in ("", "/500")]
    queue += [(cy, f"{base}/play/xarkle/1"), (cy, f"{base}/play/leagues/1/invitation/{league.key}")]
    queue += [(ada, url) for url in (f"{base}/", f"{base}/robots.txt", invitation)]

    def visit(browser, url):
        local.store.db.execute("UPDATE accounts SET plain = ?", [plain])
        page = browser.get(url)
        if plain and browser is not stranger and "/plain/" not in url:
            assert not re.search("[\u2500-\u27bf\U0001f000-\U0001ffff]", page.text), page.text
            assert "```" not in page and "\n \n" not in page, page.text
        return page

    assert walk(queue, base, each_route=12, visit=visit) == set(ROUTES)
