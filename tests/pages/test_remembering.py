"""What the capsule has to say to one player, from day to day."""

import csv
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.browser import Browser


def opening(player):
    lobby = re.sub("The house kept .*\n\n", "", player.get("/play").text)
    return but_for_the_house(lobby.split("\n\n")[1])


def but_for_the_house(text):
    return re.sub(r",? and lost to the house \([\d,]+\)| You lost to the house \S+", "", text)


def test_one_player_through_a_months_end(local, clock):
    ada, *rivals = map(local.player, ["Ada", "Bob", "Cy", "Di"])

    def day(number, hundreds):
        clock.move_to(f"2026-12-{number} 12:00")
        for rival, theirs in zip(rivals, (9, 7, 3), strict=True):
            local.score(rival, f"2026-12-{number}", theirs)
        if hundreds:
            local.score(ada, f"2026-12-{number}", hundreds)
        clock.tick(timedelta(days=1))

    assert opening(ada).startswith("The house scored 8,600 today. Your dice are ready")
    day(25, 5)
    assert (
        opening(ada) == "Yesterday you scored 500, 3rd of 4. You earned 1 point. Bob won with 900. "
        "You are 3rd in the tournament."
    )
    assert "\nYesterday Bob won with 900.\n" in local.get("/")
    day(26, 1)
    assert "100, 4th of 4. Bob won with 900. You are 3rd" in opening(ada)
    day(27, None)
    assert opening(ada).startswith("Yesterday Bob won with 900. Good to have you back. You are 4th")
    local.script(ada, "2026-12-28", ["122334", "122334"], ["bank"])
    day(28, None)
    assert opening(ada).startswith("Yesterday you stopped in round 2, scored 100, 4th")
    tournament = ada.get("/play/tournament")
    assert (
        "You are 4th with 1 point: 2 behind the place above and 19 behind the lead." in tournament
    )
    assert "With 3 days left, the title is out of reach" in tournament
    day(29, 1), day(30, 1)
    assert opening(ada).endswith("You are 4th in the tournament.")
    day(31, 10)
    clock.move_to("2027-01-01 00:29")
    assert opening(ada) == "Yesterday is not final until 00:30: you stand 1st of 4."
    assert "Yesterday is not final yet: Ada leads" in local.get("/")
    assert "2026-12-31" not in ada.get("/play/feed")
    clock.tick(60)
    assert "1,000, 1st of 4. You earned 5 points." in opening(ada)
    assert opening(ada).endswith("\n🏆 Bob is champion of December.")
    assert "You are the champion of December!" in rivals[0].get("/play")
    assert "You finished 3rd with 6 points" in ada.get("/play/tournament/2026-12")
    feed = ada.get("/play/feed")
    assert [but_for_the_house(label) for _, label in feed.links[1:3]] == [
        "2026-12-31 You scored 1,000, 1st of 4",
        "2026-12-30 You scored 100, 4th of 4",
    ]
    assert "You scored 1,000" in ada.get(feed.links[1][0])
    assert "3,Ada,6,317," in local.get("/averages/2026-12.csv")


def test_a_title_is_in_its_winners_feed_and_welcome_once_its_month_is_over(local, clock):
    ada, bob, cy = map(local.player, ["Ada", "Bob", "Cy"])
    clock.move_to("2027-04-29 12:00")
    local.score(ada, "2027-04-29", 9), local.score(bob, "2027-04-29", 1)
    for now in ("04-30 12:00", "05-01 00:10"):
        clock.move_to(f"2027-{now}")
        assert not any("champion" in ada.get(path) for path in ("/play", "/play/feed"))
    clock.move_to("2027-05-20 12:00")
    local.score(bob, "2027-05-20", 9), local.score(cy, "2027-05-20", 1)
    clock.move_to("2027-06-19 12:00")
    assert "You are the champion of April 2027!\n🏆 Bob is champion of May." in ada.get("/play")
    assert "You finished 1st" in ada.follow("/play/feed", "2027-04-30 You are champion of April")
    assert "champion" not in cy.get("/play/feed") and "April" not in cy.get("/play")
    local.score(ada, "2027-06-19", 1)
    clock.move_to("2027-06-20 12:00")
    assert "champion" not in ada.get("/play")


def test_someone_without_points_has_a_row_and_a_reason_to_return(local, clock):
    players = [local.player(name) for name in ("Ada", "Bob", "Cy", "Di")]
    for number in range(20, 25):
        for hundreds, player in enumerate(players, 1):
            local.score(player, f"2026-12-{number}", hundreds)
        if number == 23:
            assert "Your average is ranked after 1 more game" in players[0].get("/play")
    assert "Your average of 100 is 4th this month." in players[0].get("/play")
    page = players[0].get("/play/tournament")
    assert re.search(r"- Ada +0 +0 +0 +0 +you", page.text)
    assert "no points yet: 5 behind the place above and 25 behind the lead." in page
    assert "still in reach" in page and "Ada" not in local.get("/tournament")
    clock.move_to("2026-12-27 12:00")
    assert "still in reach" in players[0].get("/play/tournament")
    local.score(players[0], "2026-12-27", 0)
    assert "out of reach" in players[0].get("/play/tournament")


def test_averages_count_final_days_and_abandoned_games(local, clock):
    ada, bob, cy, di = map(local.player, ["Ada", "Bob", "Cy", "Di"])
    for number in range(20, 26):
        day = f"2026-12-{number}"
        local.script(ada, day, ["111234"] * 10, ["bank"] * 10) if number > 20 else None
        local.score(bob, day, 4)
        local.score(di, day, 4)
    local.script(ada, "2026-12-01", ["122334", "122334"], ["bank"])
    local.script(cy, "2026-12-02", ["111234", "122334"], ["bank"])
    rows = list(csv.reader(local.get("/averages/2026-12.csv").text.splitlines()))
    assert rows[0] == ["rank", "name", "games", "average", "decisions", "player_id"]
    assert [row[:4] for row in rows[1:]] == [
        ["1", "Ada", "5", "8020"],
        ["2", "Bob", "5", "400"],
        ["2", "Di", "5", "400"],
        ["", "Cy", "1", "1000"],
    ]
    assert (rows[1][4], rows[4][4]) == ("0", "")
    assert "Cy" in local.get("/averages").text.partition("Still qualifying")[2]
    clock.tick(timedelta(days=1))
    assert "sharpest player is Ada, who made no mistakes" in local.get("/averages")
    assert re.search(r"2 Di +400 +6 +\S+ you", di.get("/play/averages/2026-12").text)


@pytest.mark.parametrize(
    ("rolls", "moves", "verdict", "signs"),
    [
        (["111234"] * 10, ["bank"] * 10, "Sharp play, charmed dice.", "🔥" * 10),
        (["122334"], ["1"], "Sharp play, cruel dice.", "💥" * 10),
        (["122334"] * 4, ["bank"] * 4, "Shaky play, cruel dice.", "🎲" * 4 + "💥" * 6),
    ],
)
def test_the_verdict_the_streak_and_the_share_text(local, rolls, moves, verdict, signs):
    ada = local.player("Ada")
    local.score(ada, "2026-12-24", 1)
    local.script(ada, "2026-12-25", rolls, moves)
    result = ada.get("/play/leaderboard/2026-12-25")
    assert f"\n{verdict} Streak: 2 days.\n" in result
    shared = ada.get(result.link("Share")).text.splitlines()
    assert signs in shared and "Streak: 2 days" in shared


def test_my_feed_lists_a_table_that_awaits_me_and_changes_nothing(local):
    ada = local.player("Ada")
    ada.follow("/play/xarkle", "Play the computer")
    before, feed = local.store.changes(), ada.get("/play/feed")
    assert feed.links[0][1] == "2026-12-25 Xarkle: your move at table 1"
    assert all(ada.get(url).status == 20 for url, _ in feed.links)
    assert local.store.changes() == before


def test_a_short_lived_certificate_is_warned_of_at_once(local):
    ada = local.newcomer(ends=datetime.now(UTC) + timedelta(minutes=30))
    assert "expires in 30 minutes" in ada.get("/play")
    assert "expires in 30 minutes" in ada.sign_up("Ada").get("/play")


@pytest.mark.parametrize("answer", ["Make a new", "No thanks"])
def test_a_recovery_code_is_offered_after_the_first_game_until_answered(local, answer):
    ada = local.player("Ada")
    assert "recovery code" not in ada.get("/play")
    assert "recovery code" in ada.play()
    ada.get(ada.follow("/play", "recovery code").link(answer))
    assert "recovery code" not in ada.get("/play").text + ada.board().text


def test_a_second_account_made_by_mistake_can_still_take_a_code(local):
    ada = local.newcomer(name="Desk").sign_up("Ada")
    phone = local.newcomer(name="/O=Home/CN=Phone").sign_up("Ada again")

    def code(player):
        return re.search(r"code is (\S+)", player.follow("/play/account", "Link another").text)[1]

    assert "will be deleted" in phone.follow("/play/account", "Enter a code").meta
    assert "already in" in phone.follow("/play/account", "Enter a code", code(phone)).meta
    assert "mistyped" in phone.follow("/play/account", "Enter a code", "wrong").meta
    assert "Hello, Ada\n" in phone.follow("/play/account", "Enter a code", code(ada))
    assert local.get("/players/2").status == 51
    assert "* Desk (this one)" in ada.get("/play/account") and "Remove Phone" in ada.get(
        "/play/account"
    )


def test_a_device_without_a_usable_name_shows_its_fingerprint(local):
    ada = local.newcomer(name="a\n=> evil").sign_up("Ada")
    assert f"* {ada.identity.fingerprint[:8]} (this one)" in ada.get("/play/account")
    assert "* Named" in Browser(local, ada.identity._replace(name="Named")).get("/play/account")


@pytest.mark.parametrize("path", ["/feed", "/play/feed", "/atom.xml"])
def test_a_feed_changes_only_when_it_has_news(local, clock, path):
    ada = local.player("Ada")
    local.score(ada, "2026-12-20", 3)
    before = ada.get(path).text
    local.player("Stranger").play()
    assert ada.get(path).text == before
    clock.move_to("2026-12-26 00:10")
    assert ada.get(path).text == before
