"""A code that is typed in the wrong place is never published."""

import re

import pytest


@pytest.mark.parametrize("spelling", [str, str.lower, lambda code: f"is {code.replace('-', ' ')}!"])
@pytest.mark.parametrize("kind", ["link", "recovery"])
def test_every_prompt_for_public_text_turns_a_code_away(local, kind, spelling):
    ada, bob, phone = local.player("Ada"), local.player("Bob"), local.newcomer()
    page, label = {"link": ("", "Link another"), "recovery": ("/recovery", "Make a new")}[kind]
    code = re.search(r"code is (\S+)", ada.follow(f"/play/account{page}", label).text)[1]
    bob.follow("/play/leagues", "Start", "Us")
    prompts = [
        (phone, "/play", "Choose a name"),
        (phone, "/play?league-1-ab", "plain mode"),
        (bob, "/play/account", "Change your name"),
        (bob, "/play/account", "your own link"),
        (bob, bob.play().url, "Say something"),
        (bob, "/play/leagues", "Start"),
        (bob, "/play/leagues/1/members", "Rename"),
    ]
    before = local.store.changes()
    for visitor, path, label in prompts:
        page = visitor.follow(path, label, spelling(code))
        assert f"holds a {kind} code" in page and code not in page
        assert visitor.get(page.link("Continue")).link("Enter a code")
    assert local.store.changes() == before
    assert "Hello, Ada" in phone.follow("/play", "Enter a code", code)


def test_a_name_that_only_looks_like_a_code_is_fine(local):
    assert "You rolled" in local.newcomer().follow("/play", "Choose a name", "ABCD-1234")
