"""Invitations to a league or a table, for people who are new and for links gone stale."""

import re
from datetime import timedelta

import pytest


def invite(host, kind):
    if kind == "league":
        page = host.follow("/play/leagues", "Start", "Us")
    else:
        page = host.follow("/play/xarkle/new/2", "By invitation, 1 day")
    return re.search(r"gemini://localhost(\S+)", page.text)[1]


@pytest.mark.parametrize("base", ["", "/farkle"])
@pytest.mark.parametrize("kind", ["league", "table"])
def test_someone_new_signs_up_and_lands_back_on_it(open_local, kind, base):
    local = open_local(base_path=base)
    page = local.get(invite(local.player("Ada"), kind))
    assert "Ada invites you" in page
    onward = page.links[0][0]
    # A browser ties the new identity to the path that asks for it.
    assert onward.partition("?")[0] == f"{base}/play" and local.get(onward).status == 60
    bob = local.newcomer()
    naming = bob.get(onward).link("Choose a name")
    assert bob.get(naming).status == 10 and "is taken" in bob.get(naming, "Ada").meta
    page = bob.get(naming, "Bob")
    assert "Ada invites you" in page and bob.get(naming, "Bob").text == page.text
    assert re.search("^# Us|Scoresheet", bob.get(page.link("Join")).text)


@pytest.mark.parametrize("kind", ["league", "table"])
def test_so_does_a_player_on_a_new_device(local, kind):
    onward = local.get(invite(local.player("Ada"), kind)).links[0][0]
    bob, phone = local.player("Bob"), local.newcomer()
    assert bob.get(onward).link("Join")
    code = re.search(r"code is (\S+)", bob.follow("/play/account", "Link another").text)[1]
    assert "mistyped" in phone.follow(onward, "Enter a code", "wrong").meta
    page = phone.follow(onward, "Enter a code", code)
    assert page.link("Join") and "now linked to your account" in page


@pytest.mark.parametrize("kind", ["league", "table"])
@pytest.mark.parametrize("way", ["Choose a name", "Enter a code"])
def test_each_step_asks_on_the_spot_for_a_certificate_that_was_not_sent(local, kind, way):
    onward, bob = local.get(invite(local.player("Ada"), kind)).links[0][0], local.newcomer()
    step = bob.get(onward).link(way)
    join = bob.follow(onward, "Choose a name", "Bob").link("Join")
    assert local.get(step).status == local.get(join).status == 60
    assert re.search("^# Us|Scoresheet", bob.get(join).text)


def test_a_dead_one_says_so_and_reveals_nothing(local, clock):
    ada, bob = local.player("Ada"), local.player("Bob")
    league, table = invite(ada, "league"), invite(ada, "table")
    mistyped = [
        wrong
        for link in (league, table)
        for wrong in (link[:-1], f"{link}0", link.rpartition("/")[0], link.replace("/1/", "/7/"))
    ]
    pages = {local.get(link).text for link in mistyped}
    ada.follow("/play/leagues/1/members", "Replace", "yes")
    clock.tick(timedelta(days=8))
    pages |= {local.get(link).text for link in (league, table)}
    pages |= {bob.get(link).bare for link in (league, table, f"/play{table}", "/play?table-1-ab")}
    pages.add(bob.get("/play/xarkle/1/invitation").bare)
    (page,) = pages
    assert "invitation no longer works" in page and "for a new one" in page


def test_a_leagues_gives_its_size_and_the_rules_and_then_leads_with_join(local):
    page = local.get(invite(local.player("Ada"), "league"))
    assert "It has 1 member." in page and page.link("Rules") == "/rules"
    back = local.newcomer().follow(page.links[0][0], "Choose a name", "Bob")
    assert back.text.splitlines()[1].endswith("Join “Us”") and "daily dice game" not in back


@pytest.mark.parametrize("end", [".", ",", ")", ").", "!", "%3E", "%E2%80%9D.", "/.", "%E3%80%82"])
def test_an_address_copied_out_of_a_sentence_works(open_local, end):
    local = open_local(base_path="/farkle")
    ada, bob = local.player("Ada"), local.player("Bob")
    ada.play()
    passed_on = [invite(ada, kind) for kind in ("league", "table")]
    passed_on.append(local.get(passed_on[0]).links[0][0])
    game = "/games/2026-12-25/1"
    paths = ["", "/", "/play", "/players/1", game, f"{game}.txt", "/puzzle/2026-12-25/bank"]
    paths += ["/practice/000000000001.bank", "/odds/3/2,000"]
    for url in passed_on + [f"/farkle{path}" for path in paths]:
        assert bob.get(url + end).text == bob.get(url).text != ""
