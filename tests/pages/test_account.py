import json
import re
from datetime import UTC, datetime, timedelta

import pytest

NOW = datetime(2026, 12, 25, 12, tzinfo=UTC)


def code_on(page):
    return re.search(r"Your code is (\S+)", page.text)[1]


def link_code(player):
    return code_on(player.follow("/play/account", "Link another device"))


def recovery_code(player):
    return code_on(player.follow("/play/account/recovery", "Make a new", "yes"))


def enter(browser, code):
    return browser.follow("/play", "Enter a code", code)


def test_a_linked_device_carries_on_the_same_game(local):
    ada, phone = local.player("Ada"), local.newcomer()
    board = ada.get(ada.board().moves[0])
    code = link_code(ada)
    assert "Hello, Ada" in enter(phone, f" {code.lower().replace('-', ' ').replace('0', 'o')}\n")
    assert phone.board().bare == board.bare
    phone.play()
    assert not ada.board().moves
    assert "mistyped, used or replaced" in enter(local.newcomer(), code).meta


def test_a_link_code_lasts_ten_minutes(local, clock):
    ada = local.player("Ada")
    code = link_code(ada)
    clock.tick(600)
    assert "expired" in enter(local.newcomer(), code).meta
    code = link_code(ada)
    clock.tick(599)
    assert "Hello, Ada" in enter(local.newcomer(), code)


def test_guessing_is_limited_by_address(local, clock):
    code = recovery_code(local.player("Ada"))
    for guess in range(10):
        assert enter(local.newcomer(), f"{guess:08}").status == 10
    assert "Too many wrong codes" in enter(local.newcomer(), code)
    assert enter(local.newcomer("127.0.0.2"), "wrong").status == 10
    clock.tick(600)
    assert "You are back in" in enter(local.newcomer(), code)


def test_linking_never_merges_two_players(local):
    code, bob = link_code(local.player("Ada")), local.newcomer()
    link = bob.get("/play").link("Enter a code")
    bob.sign_up("Bob")
    assert "already belongs to a player" in bob.get(link, code)
    assert "Hello, Bob" in bob.get("/play")


def test_a_recovery_code_is_hashed_replaceable_and_works_once(local):
    ada = local.player("Ada")
    old, code = recovery_code(ada), recovery_code(ada)
    dump = "\n".join(local.store.db.iterdump())
    assert code not in dump and code.replace("-", "") not in dump
    assert enter(local.newcomer(), old).status == 10
    assert "Hello, Ada" in enter(local.newcomer(), code)
    assert enter(local.newcomer(), code).status == 10


def test_any_certificate_can_be_removed_but_the_last(local):
    ada, phone = local.player("Ada"), local.newcomer()
    enter(phone, link_code(ada))
    thiefs_code = link_code(phone)
    remove = {each: f"/play/account/remove/{each.identity.fingerprint}" for each in (ada, phone)}
    too_late = ada.get(remove[ada]).link("Yes")
    assert ada.follow(remove[phone], "Yes").status == 10
    assert "is removed" in ada.follow(remove[phone], "Yes", "yes")
    assert "Choose a name" in phone.get("/play")
    assert enter(phone, thiefs_code).status == 10
    assert "Nothing changed" in ada.get(too_late)
    assert "your last" in ada.get(remove[ada])


def test_account_links_are_good_for_one_player_one_change_once(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    page = ada.get("/play/account")
    rename, delete = page.link("Change your name"), page.link("Delete")
    assert "Nothing changed" in bob.get(rename, "Eve")
    assert "Nothing changed" in ada.get(rename.replace("name", "delete"), "Ada")
    assert "is taken" in ada.get(rename, "bob").meta
    assert "Account · ADA" in ada.get(rename, "ADA")
    assert "Nothing changed" in ada.get(rename, "Eve")
    assert "Nothing changed" in ada.get(delete, "Ada")


def test_download_then_delete(local):
    ada, bob = local.newcomer(), local.player("Bob")
    sign_up = ada.get("/play").link("Choose a name")
    ada.sign_up("Ada")
    local.score(ada, "2026-12-24", 9)
    local.score(bob, "2026-12-24", 5)
    ada.follow("/play/xarkle", "Play the computer")
    code = recovery_code(ada)
    data = json.loads(ada.follow("/play/account", "Download").text)
    assert (data["name"], data["games"][0]["score"], len(data["xarkle"])) == ("Ada", 900, 1)
    assert data["certificates"][0]["fingerprint"] == ada.identity.fingerprint

    assert "not your name" in ada.follow("/play/account", "Delete", "yes").meta
    assert "is deleted" in ada.follow("/play/account", "Delete", "ada ")
    assert re.search(r"1 \(anonymous\) +900.*\n +2 Bob", local.get("/leaderboard/2026-12-24").text)
    assert local.get(f"/players/{ada.id}").status == 51
    dump = "\n".join(local.store.db.iterdump())
    assert "'Ada'" not in dump and "'ada'" not in dump and ada.identity.fingerprint not in dump
    assert not local.store.rooms.seating(ada.id)
    assert enter(local.newcomer(), code).status == 10
    assert "Nothing changed" in ada.get(sign_up, "Ada")
    assert ada.sign_up("Ada").id == 3


@pytest.mark.parametrize(
    ("dates", "status"),
    [
        ({"ends": NOW - timedelta(seconds=1)}, 62),
        ({"starts": NOW + timedelta(hours=25)}, 62),
        ({"starts": NOW + timedelta(hours=23)}, 20),
    ],
)
def test_an_unknown_certificate_must_be_in_date(local, dates, status):
    browser = local.newcomer(**dates)
    assert browser.get("/play").status == status
    assert browser.get("/leaderboard").status == 20


def test_a_known_certificate_outlives_its_expiry(local, clock):
    ada = local.newcomer(ends=NOW + timedelta(days=1)).sign_up("Ada")
    assert "expired" not in ada.get("/play")
    clock.tick(timedelta(days=2))
    assert "link a new one" in ada.get("/play")
    assert "You scored" in ada.play()


def test_sign_ups_are_limited_by_address_and_refusals_are_free(open_local, clock):
    local = open_local(signup_limit=2)
    local.newcomer().follow("/play", "Choose a name", "!")
    local.player("Ada"), local.player("Bob")
    assert "Too many new players" in local.newcomer().follow("/play", "Choose a name", "Cy")
    assert local.newcomer("127.0.0.2").sign_up("Cy").id == 3
    clock.tick(timedelta(days=1))
    assert local.player("Di").id == 4


def test_the_steps_to_a_certificate_name_this_capsule(open_local):
    local = open_local(base_path="/farkle")
    assert local.get("/farkle/play").meta.endswith(" gemini://localhost/farkle/certificates")
    page = local.get(local.get("/farkle/").link("get a certificate"))
    assert """\n"localhost" = '~/farkle.crt'\n""" in page
    assert "go gemini://me@localhost/farkle/play" in page


def test_offpunk_is_told_of_certs_only_for_the_versions_that_have_and_need_it(local):
    steps = local.get("/certificates").text.partition("## Offpunk 2.4 or later\n")[2]
    (line,) = (line for line in steps.splitlines() if "certs new" in line)
    assert line.startswith("* Versions 2.4 to 2.7 ")
