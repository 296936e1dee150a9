import json
import re
import unicodedata
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wcwidth import iter_graphemes

from capsule.app import spelling
from capsule.rules.refusal import BadText
from capsule.rules.text.addresses import clean_link
from capsule.rules.text.lines import clean_line

RESULT = "/play/leaderboard/2026-12-25"


@pytest.fixture
def ada(local):
    player = local.player("Ada")
    local.score(player, "2026-12-25", 3)
    return player


def say(player, typed):
    return player.follow(RESULT, "Say something", typed)


def link(player, typed):
    return player.follow("/play/account", "link on your page", typed)


def test_one_line_a_day_that_can_change_until_the_day_is_final(local, ada, clock):
    say(ada, "First")
    assert "141 characters" in say(ada, "é" * 141).meta
    assert "* Ada: Two words\n" in say(ada, " Two\r\nwords ")
    assert "Two" not in say(ada, "-")
    say(ada, "Last")
    too_late = ada.get(RESULT).link("Say something")
    clock.move_to("2026-12-26 00:30")
    assert "is final" in ada.get(too_late, "Later") and "Say something" not in ada.get(RESULT)
    assert re.findall(r"\* Ada: (.*)", local.get("/leaderboard/2026-12-25").text) == ["Last"]


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("gemini://example.org/~a/?b=1", "gemini://example.org/~a/?b=1"),
        (" GEMINI://Example.ORG:1966/a b\n", "gemini://example.org:1966/a%20b"),
        ("straße.example/é#top", "gemini://xn--strae-oqa.example/%C3%A9#top"),
        ("my--log.bücher.example", "gemini://my--log.xn--bcher-kva.example"),
        ("//example.org./a", "gemini://example.org/a"),
        ("example.org/go?gemini://b.org", "gemini://example.org/go?gemini://b.org"),
        ("gemini://☃.example/", "gemini://xn--n3h.example/"),
        *(
            (url, url)
            for url in (
                *("gemini://my--log.example.org/", "gemini://my_log.example.org/"),
                *("gemini://mini/log", "gemini://e/log", "gemini://[2001:db8::1]:1966/"),
                *("gemini://192.0.2.1/", "gemini://a.org//b/c_(d)!", "gemini://a.org?q"),
                f"gemini://a.org/{'long/' * 60}",
            )
        ),
    ],
)
def test_links(typed, url):
    assert clean_link(typed) == url


@pytest.mark.parametrize(
    "typed",
    ["https://example.org", "mailto:a@example.org", "hello", "/play", "gemini://", "a b.org"],
)
def test_what_is_no_gemini_link(typed):
    with pytest.raises(BadText):
        clean_link(typed)


@pytest.mark.parametrize(
    "blank",
    [
        "\u3164",
        "\u115f\u1160",
        "\uffa0",
        "\u2800 \u2800",
        "\u200b\u2060",
        "\u0301",
        "\ufe0f",
        "\xad",
    ],
)
def test_text_that_shows_as_nothing_is_refused_wherever_it_is_taken(local, ada, farkle, blank):
    ada.follow("/play/leagues", "Start", "Us")
    prompts = [
        say(ada, blank),
        link(ada, blank),
        ada.follow("/play/leagues", "Start", blank),
        ada.follow("/play/leagues/1/members", "Rename", blank),
    ]
    assert all("nothing to see" in prompt.meta for prompt in prompts)
    assert ada.follow("/play/account", "Change your name", blank * 2).status == 10
    assert "nothing to see" in farkle("serve", "--title", blank).stderr
    bob = local.newcomer(name=blank).sign_up("Bob")
    assert f"* {bob.identity.fingerprint[:8]} (this one)" in bob.get("/play/account")


@pytest.mark.parametrize("one", ["👨‍👩‍👧‍👦", "🇫🇷", "👍🏽", "कि", "q\u0307\u0323", "\U0001fae8"])
def test_length_is_counted_as_a_reader_sees_it(ada, one):
    assert ada.follow("/play/leagues", "Start", "x" * 26 + one * 4).status == 20
    assert "That is 31 characters" in ada.follow("/play/leagues", "Start", "x" * 27 + one * 4).meta
    assert say(ada, "x" * 136 + one * 4).status == 20
    assert spelling.line("x" * 196 + one * 4)


def test_bytes_are_capped_too():
    with pytest.raises(BadText, match="text_heavy"):
        clean_line("x" + "\u0301" * 300, 30)


PAGES = ["/leaderboard", "/players/1", "/play/leagues", "/play/leagues/1", "/play"]
PIECES = [
    "\n",
    "\r",
    "=> ",
    "=>",
    "# ",
    "* ",
    "> ",
    "```",
    "\u2028",
    "\x85",
    "\x0b",
    "\0",
    "🎲 ",
    "/",
]
PIECES += ["\u202e", "\u2067", "שלום", "{{ 1 }}", " ", "a"]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=6).map("".join)


def line_types(player):
    pages = [player.get(path).text for path in PAGES]
    for line in "".join(pages).splitlines():
        loose = re.sub("\u200e[^\u200e]+\u200e", "", line)
        assert not any(unicodedata.bidirectional(each) in ("R", "AL") for each in loose)
        assert not re.search("[\u202a-\u202e\u2066-\u2069\x00-\x1f]", line)
    return [re.match("=>|```|#+ |\\* |>|", line)[0] for page in pages for line in page.splitlines()]


@pytest.fixture
def usual(local, ada):
    say(ada, "Hello"), link(ada, "example.org")
    ada.follow("/play/leagues", "Start", "Us")
    ada.follow("/play/account", "Turn plain mode on")
    return line_types(ada)


@settings(max_examples=60)
@given(TEXT, TEXT)
def test_no_remark_link_or_league_name_changes_a_lines_type(local, ada, usual, remark, path):
    if remark.strip() != "-":
        say(ada, remark)
    link(ada, f"gemini://example.org/{path}")
    local.store.db.execute("UPDATE leagues SET name = (SELECT text FROM remarks)")
    assert line_types(ada) == usual


def shown(local):
    pages = local.get("/leaderboard").text + local.get("/players/1").text
    return "Hello" in pages, "example.org" in pages


@pytest.mark.parametrize(
    ("command", "left"),
    [
        (["ban", "Ada"], (False, False)),
        (["hush", "Ada"], (False, False)),
        (["hush", "Ada", "today"], (False, True)),
    ],
)
def test_the_operator_can_take_them_away(local, usual, farkle, command, left):
    assert shown(local) == (True, True)
    assert farkle("player", *command, "--data-dir", local.path.parent).exit_code == 0
    assert shown(local) == left


def test_hushing_one_day_leaves_the_other_days(local, ada, usual, farkle):
    local.store.remarks.say(ada.id, date(2026, 12, 24), "Earlier")
    farkle("player", "hush", "Ada", "today", "--data-dir", local.path.parent)
    assert local.store.remarks.on(date(2026, 12, 24), [ada.id]) == {ada.id: "Earlier"}


@pytest.mark.parametrize(("day", "back"), [([], (True, True)), (["today"], (True, False))])
def test_a_hush_can_be_undone(local, usual, farkle, day, back):
    farkle("player", "hush", "Ada", "--data-dir", local.path.parent)
    said = farkle("player", "unhush", "Ada", *day, "--data-dir", local.path.parent).stdout
    assert "shown again: 1" in said and shown(local) == back


def test_a_hush_hides_nothing_that_is_said_afterwards(local, ada, usual, farkle):
    farkle("player", "hush", "Ada", "--data-dir", local.path.parent)
    ada.follow(RESULT, "Say something", "Hello again")
    ada.follow("/play/account", "link on your page", "gemini://example.org/new")
    assert shown(local) == (True, True)


@pytest.mark.parametrize("command", ["hush", "unhush"])
def test_they_are_in_the_download_and_go_with_the_account(local, ada, usual, farkle, command):
    farkle("player", command, "Ada", "--data-dir", local.path.parent)
    data = json.loads(ada.get("/play/account/data.json").text)
    assert data["remarks"] == [{"day": "2026-12-25", "text": "Hello"}]
    assert (data["link"], data["leagues"]) == ("gemini://example.org", ["Us"])
    ada.follow("/play/account", "Delete", "Ada")
    assert not re.search("Hello|example.org", "".join(local.store.db.iterdump()))


def test_they_can_be_turned_off(ada, usual, open_local):
    old_link = ada.get(RESULT).link("Say something")
    ada.capsule = open_local(no_remarks=True)
    assert shown(ada.capsule) == (False, False)
    assert "Say something" not in ada.get(RESULT) and "your page" not in ada.get("/play/account")
    assert ada.get(old_link, "Hi").status == 51


@pytest.mark.parametrize(
    "words", ["नमस्ते, आज पासे मेरे साथ थे। ", "வணக்கம் நண்பர்களே ", "今天运气很好", "🎲🍀"]
)
def test_as_much_as_the_prompt_promises_can_be_sent_in_any_script(local, words):
    ada = local.player("Ada")
    link = ada.play().link("Say something")
    promised = int(re.search(r"about (\d+)", ada.get(link).meta)[1])
    remark = "".join(list(iter_graphemes(words * 50))[:promised]).strip()
    assert promised >= 40 and f"* Ada: {remark}" in ada.get(link, remark)
