"""The month against the house, told alike on every page."""

import re
from datetime import date

import pytest

from capsule.rules.days import Month, days_from
from capsule.rules.standings.contest import Contest


@pytest.fixture
def ada(local):
    return local.player("Ada")


@pytest.fixture
def play(local, clock, ada):
    """Plays a day of 2027, scoring 30,000 or 100."""

    def play_day(day, wins):
        clock.move_to(f"2027-{day} 12:00")
        local.get("/rules")
        local.script(
            ada,
            f"2027-{day}",
            *((["111111"] * 10, ["bank"] * 10) if wins else (["122334"], ["bank"])),
        )
        paths = ("/play", f"/play/leaderboard/2027-{day}", f"/games/2027-{day}/1.txt")
        return [ada.get(path) for path in paths]

    return play_day


def test_the_twelfth_win_takes_the_month(local, clock, ada, play):
    for day in range(1, 12):
        pages = play(f"03-{day:02}", wins=True)
        standing = f"{day} of 12 wins toward taking March from the house, with {31 - day} days"
        assert all(standing in page for page in pages)
    assert all("11 of 12 wins" in page for page in play("03-12", wins=False))
    clock.move_to("2027-03-13 09:00")
    assert "11 of 12 wins toward taking March from the house, with 19 days" in ada.get("/play")
    lobby, result, shared = play("03-13", wins=True)
    assert "### 🏆 You took March from the house!" in result
    assert "Ada took March from the house!" in shared and "You took March" in lobby
    assert "taken from the house: March 2027\n" in local.get("/players/1")
    for page in play("03-14", wins=False):
        assert "took March from the house, with 12 wins" in page and "house!" not in page
    assert "You took March from the house!" in ada.get("/play/feed").links[0][1]
    assert "then had 3 of 12 wins" in ada.get("/play/leaderboard/2027-03-03")

    clock.move_to("2027-04-09 12:00")
    assert "You took March from the house" in ada.get("/play")
    url, label = ada.get("/play/feed").links[0]
    assert label == "2027-03-31 You took March from the house" and "You took March" in ada.get(url)
    assert "You took March" in play("04-09", wins=True)[0]
    assert "March" not in play("04-10", wins=True)[0]


def keep_coming(play):
    for day in ("03-06", "03-13"):
        play(day, wins=False)


def test_a_month_goes_out_of_reach_and_the_house_keeps_it(local, clock, ada, play):
    keep_coming(play)
    assert all("1 of 12 wins" in page for page in play("03-20", wins=True))
    *pages, shared = play("03-21", wins=False)
    for page in pages:
        assert "March is out of reach at 1 of 12 wins" in page and "begins on 1 April" in page
    clock.move_to("2027-03-22 09:00")
    for page in (ada.get("/play"), *play("03-22", wins=False)[:2]):
        assert "You have 1 win against the house in March. A new month begins on 1 April." in page
        assert "out of reach" not in page
    play("03-26", wins=False)
    *pages, last_shared = play("03-31", wins=True)
    assert all("2 wins against the house in March. A new month begins tomorrow" in p for p in pages)
    assert "March" not in shared.text + last_shared.text
    assert "kept March" not in ada.get("/play/feed")
    clock.move_to("2027-04-01 00:30")
    assert "The house kept March: you had 2 of 12 wins.\n" in ada.get("/play")
    assert ada.get("/play/feed").link("2027-03-31 The house kept March")
    assert "taken from" not in local.get("/players/1")


@pytest.mark.parametrize("begun", [False, True])
def test_an_unfinished_day_that_ends_the_hope_is_told_next_morning_only(clock, ada, play, begun):
    keep_coming(play)
    play("03-20", wins=True)
    for day, is_told in {"03-21": False, "03-22": True, "03-23": False}.items():
        clock.move_to(f"2027-{day} 09:00")
        assert ("out of reach" in ada.get("/play")) == is_told
        if begun and day == "03-21":
            ada.get(ada.board().moves[0])


@pytest.mark.parametrize("back", ["04-05 09:00", "05-22 00:10", "05-31 09:00"])
def test_a_return_is_a_welcome_on_any_day_and_at_any_hour(clock, ada, play, back):
    play("03-02", wins=True)
    clock.move_to(f"2027-{back}")
    lobby = ada.get("/play")
    assert lobby.text.splitlines()[2] == "Good to have you back."
    assert not any("kept" in page for page in [lobby, *play(back[:5], wins=True)])


def test_someone_back_after_two_months_is_met_with_no_defeat(local, clock, ada, play):
    keep_coming(play)
    play("03-20", wins=True)
    clock.move_to("2027-05-22 09:00")
    lobby = ada.get("/play")
    assert "Good to have you back." in lobby and "begins on 1 June" in lobby
    pages = [lobby, *play("05-22", wins=True), ada.get("/play/tournament/2027-04")]
    assert not any(re.search("kept|out of reach|missed|0 of", page.text) for page in pages)
    assert "You have 1 win against the house in May." in pages[2]
    verdicts = [label for url, label in ada.get("/play/feed").links if "?verdict" in url]
    assert verdicts == ["2027-03-31 The house kept March: you had 1 of 12 wins"]
    assert local.get("/feed").link("2027-03-31 The house kept March: Ada had 1 of 12 wins")


def test_a_month_that_was_all_but_gone_is_neither_dangled_nor_mourned(clock, ada, play):
    play("04-30", wins=True)
    clock.move_to("2027-06-19 09:00")
    pages = [ada.get("/play"), *play("06-19", wins=False), *play("06-20", wins=False)]
    assert "Your next month against the house begins on 1 July." in pages[0]
    assert "begins on 1 July" in pages[2] and "begins on 1 July" in play("06-21", wins=True)[0]
    pages += play("06-30", wins=False)
    clock.move_to("2027-07-01 09:00")
    for page in [*pages, ada.get("/play"), ada.get("/play/feed")]:
        assert not re.search("taking June|out of reach|kept June", page.text)


def test_the_rule_holds_for_them_and_is_told_once_the_month_is_within_sight(ada, play):
    for wins, day in enumerate(range(19, 30), 1):
        assert (f"{wins} of 12 wins" in play(f"06-{day}", wins=True)[0]) == (wins >= 9)
    assert "You took June from the house!" in play("06-30", wins=True)[1]


def test_someone_back_in_good_time_is_told_the_month(clock, ada):
    clock.move_to("2027-06-10 09:00")
    assert "0 of 12 wins toward taking June from the house, with 21 days" in ada.get("/play")


def test_voiding_a_day_that_was_no_win_takes_no_month_away(local, clock, farkle):
    clock.move_to("2027-03-27 12:00")
    bob = local.player("Bob")
    for day in (27, 28):
        local.script(bob, f"2027-03-{day}", ["111111"] * 10, ["bank"] * 10)
    clock.move_to("2027-04-01 12:00")
    for day in (29, 30, 31):
        assert farkle("void", f"2027-03-{day}", "--data-dir", local.path.parent).exit_code == 0
        assert "You took March from the house" in bob.get("/play")
    assert local.get("/feed").link("2027-03-31 Bob took March from the house")
    assert "1,Bob,10," in local.get("/tournament/2027-03.csv")
    farkle("void", "2027-03-28", "--data-dir", local.path.parent)
    assert "you had 1 of 2 wins" in bob.get("/play/feed")


def test_a_game_finished_after_midnight_can_take_the_month_before(local, clock, ada):
    local.script(ada, "2026-12-30", ["111111"] * 10, ["bank"] * 10)
    clock.move_to("2026-12-31 23:59")
    local.script(ada, "2026-12-31", ["111111"] * 10, ["bank"] * 9)
    clock.move_to("2027-01-01 00:10")
    assert "December" not in ada.get("/play")
    result = ada.play()
    assert "You took December from the house!" in result and result.link("On to today's game")


@pytest.mark.parametrize(
    ("joined", "line"),
    [
        ("2027-02-01", "0 of 11 wins"),
        ("2027-04-01", "0 of 12 wins"),
        ("2027-04-26", "0 of 2 wins"),
        ("2027-04-27", "Your next month against the house begins on 1 May."),
    ],
)
def test_it_takes_two_in_five_of_the_days_since_joining(local, clock, joined, line):
    clock.move_to(f"{joined} 12:00")
    assert line in local.player("Bob").get("/play")


def test_an_excused_day_is_one_of_them(local, ada):
    for day in days_from(date(2026, 12, 25), Month(2026, 12).last):
        local.store.closing.note(day, excused=True)
    assert "0 of 2 wins" in ada.get("/play")


def test_a_place_among_others_is_told_first_and_the_links_are_in_order(local, ada):
    for hundreds, name in [(9, "Bob"), (3, "Cy"), (2, "Di"), (1, "Eve")]:
        local.score(local.player(name), "2026-12-25", hundreds)
    local.score(ada, "2026-12-25", 5)
    page = ada.get("/play/leaderboard/2026-12-25")
    assert "\n### 🥈 You are 2nd of 5 so far\n### 🏠 You lost to the house by 8,100\n" in page
    assert "Your next game is in 12 hours." in page
    labels = [label.split()[-1] for _, label in page.links]
    assert labels == ["Review", "result", "something", "code", "leaderboard", "Lobby", "Home"]


def test_a_win_counts_even_if_the_clock_has_gone_back_before_the_day_of_joining(local, clock):
    clock.move_to("2026-12-26 00:10")
    ada = local.player("Ada")
    for now in ("2026-12-25 23:50", "2026-12-26 12:00"):
        clock.move_to(now)
        local.script(ada, now[:10], ["111111"] * 10, ["bank"] * 10)
    assert "You took December" in ada.get("/play")
    assert "taken from the house: December 2026" in local.get("/players/1")


def test_a_players_page_counts_old_months_without_going_through_them(local, play, monkeypatch):
    for month in range(1, 9):
        for day in range(1, 13):
            play(f"{month:02}-{day:02}", wins=True)
    monkeypatch.delattr(Contest, "over")
    months = ", ".join(f"{each} 2027" for each in ("August", "July", "June", "May", "April"))
    assert f"house: {months}, March 2027 and 2 earlier\n" in local.get("/players/1")
