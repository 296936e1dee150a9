import re

import pytest

from tests.support.browser import bold

TODAY = "2026-12-25"


def test_the_play_page(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    local.score(bob, TODAY, 9)
    local.script(ada, TODAY, ["111234", "122334", "22334", "144456"], ["bank", "1"])
    lines = re.sub("/m/[0-9a-f]{20}/", "/m/TOKEN/", ada.board().text).splitlines()
    assert lines[:4] == [
        "# Round 3 of 10",
        "Your score: 1,000",
        "💥 Farkle! 100 lost. Onward.",
        "```Nothing scores in 2 2 3 3 4",
    ]
    assert lines[10:12] == ["### Fresh dice for round 3", "```You rolled 1 4 4 4 5 6"]
    assert lines[18:30] == [
        "=> /play/m/TOKEN/bank 💰 Bank 550",
        "=> /play/m/TOKEN/1 🎲 Keep 1, roll 5: 100 at 8% risk",
        "=> /play/m/TOKEN/15 🎲 Keep 1 5, roll 4: 150 at 16% risk",
        "=> /play/m/TOKEN/444 🎲 Keep 4 4 4, roll 3: 400 at 28% risk",
        "=> /play/m/TOKEN/1444 🎲 Keep 1 4 4 4, roll 2: 500 at 44% risk",
        "=> /play/m/TOKEN/14445 🎲 Keep 1 4 4 4 5, roll 1: 550 at 67% risk",
        "=> /play/m/TOKEN/keep Choose dice yourself",
        "",
        "🏠 The house has 8,600. You need 7,100 more than you can bank now (10% with best play).",
        "🎯 You are 1st, ahead of Bob (900).",
        "Tip: A roll with nothing that scores is a farkle. It loses the round's points, but never"
        " what you have banked.",
        "Scorecard: 1,000 · farkle",
    ]


@pytest.mark.parametrize("path", ["/play/today", "/practice/00000000000a"])
def test_bank_is_on_the_same_line_of_every_page_but_a_farkle_and_nothing_wraps(local, path):
    places, farkles = set(), 0
    for number in range(6):
        player = local.player(f"Player {number}")
        page = player.get(path)
        while "You rolled" in page:
            above = page.text.partition("\n=> ")[0].splitlines()
            assert page.text.count("You rolled") == 1 and len(above[0]) <= len("# ") + 24
            assert all(len(label) <= len("🎲 ") + 43 for _, label in page.links)
            if "Nothing scores in" in page:
                farkles += 1
            else:
                places.add(len(above))
                assert max(map(len, above[1:-7])) <= 43
            page = player.open(page.links[number % 2][0])
    assert len(places) == 1 and farkles


def test_a_first_game_explains_each_thing_once_and_a_second_nothing(local):
    def tip(player, rolls, moves):
        for table in ("rolls", "daily_games"):
            local.store.db.execute(f"DELETE FROM {table} WHERE day = ?", [TODAY])
        local.script(player, TODAY, rolls, moves)
        return "".join(re.findall(r"Tip: (\w+ \w+)", player.board().text))

    ada = local.player("Ada")
    assert "Tip: Each 1 scores 100" in ada.board() and "Scorecard" not in ada.board()
    rolls = ["122334", "12334", "2233", "122334", "123456", "123456"]
    moves = ["1", "1", "bank", "bank"]
    tips = [tip(ada, rolls, moves[:made]) for made in range(1, 5)]
    assert tips == ["Banking adds", "A roll", "Scoring with", "The house"]
    local.script(ada, "2026-12-23", rolls, moves[:1])
    assert tip(ada, rolls, moves[:1]) == "Banking adds"
    local.score(ada, "2026-12-24", 0)
    assert tip(ada, rolls, moves[:1]) == ""


@pytest.mark.parametrize(
    ("dice", "offered"), [("122334", False), ("112334", False), ("123345", True)]
)
def test_dice_can_be_chosen_only_where_no_link_has_every_keep(local, dice, offered):
    ada = local.player("Ada")
    local.script(ada, TODAY, ["122334", dice], ["bank"])
    assert ("Choose dice yourself" in ada.board()) == offered


def test_a_fill_is_celebrated(local):
    ada = local.player("Ada")
    local.script(ada, TODAY, ["123456", "122334"], ["123456"])
    assert "A fill! 1,500 at stake" in ada.board()


def test_looking_changes_nothing(local):
    ada = local.player("Ada")
    before = local.store.db.conn.total_changes
    for url, _ in ada.get("/play").links:
        ada.open(url)
    assert ada.board() == ada.board()
    assert local.store.db.conn.total_changes == before
    assert "Ada" not in local.get("/leaderboard")


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("1 4", "The 4 does not score"),
        ("6", "This roll has no 6."),
        ("555", "only two 5s"),
        ("1x", "“x” is not a face"),
        ("1\x1b", "U+001B"),
        ("\n", "Type the faces"),
    ],
)
def test_a_typed_keep_that_is_wrong_costs_nothing(local, typed, reason):
    ada = local.player("Ada")
    local.script(ada, TODAY, ["122334", "123455"], ["bank"])
    board = ada.board()
    link = board.link("Choose dice yourself")
    assert ada.get(link).meta == "Which of 1 2 3 4 5 5 do you keep?"
    again = ada.get(link, typed)
    assert again.status == 10
    assert reason in again.meta
    assert ada.board() == board
    kept = ada.get(link, "5, 5\n")
    assert kept.moves != board.moves
    assert ada.get(link, "⚄⚄").text == kept.text
    spent = ada.get(link, "1")
    assert "Nothing changed" in spent and spent.moves == kept.moves


def test_an_illegal_move_in_the_path_is_explained_on_the_board(local):
    ada = local.player("Ada")
    board = ada.board()
    page = ada.get(board.moves[0].replace("bank", "7"))
    assert "“7” is not a face" in page
    assert page.moves == board.moves


def test_the_result_and_the_lobby_afterwards(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    local.score(ada, "2026-12-24", 1)
    local.score(bob, TODAY, 1)
    result = ada.play(bold)
    ((score,),) = local.store.db.execute(
        "SELECT sum(stake + points) FROM rolls WHERE outcome='bank' AND day=? AND player_id=1",
        [TODAY],
    )
    assert result.text.startswith(f"# You scored {score:,}\n") and "1st of 2 so far" in result
    assert "A new personal best!" in result
    assert re.search("Round 10 banked|Farkle!", result.text)
    assert result.path("Review") == f"/games/{TODAY}/1"
    assert f"scored {score:,}, 1st of 2 so far, and lost to the house (8,600)." in ada.get("/play")
    assert "personal best" not in bob.get(f"/play/leaderboard/{TODAY}")


def test_the_result_and_the_lobby_have_few_links_at_their_fullest(open_local):
    local = open_local(contact="gemini://example.org/")
    ada, *others = map(local.player, ["Ada", "Bob", "Cy", "Di"])
    for other in others:
        local.score(other, "2026-12-24", 3), local.score(other, TODAY, 3)
        other.follow("/play/xarkle/new/2", "Listed, 1 day")
    local.score(ada, "2026-12-24", 1)
    assert "Yesterday you scored 100" in ada.get("/play")
    result = ada.play()
    assert len(result.links) == 7 and result.text.rindex("```") < result.text.index("=> ")
    lobby = ada.get("/play")
    assert len(lobby.links) == 10 and "Yesterday" not in lobby
    ada.follow("/play/xarkle", "Play the computer")
    labels = [label for _, label in ada.get("/play").links]
    assert [label for label in labels if "Xarkle" in label] == labels[:1]


@pytest.mark.parametrize(
    "path",
    [
        *("/play/today", "/play/m/t/bank", f"/play/leaderboard/{TODAY}", "/play/account"),
        *("/play/account/delete/t", "/play/xarkle", "/play/xarkle/1", "/play/xarkle/1/live"),
    ],
)
def test_only_the_lobby_asks_for_a_certificate(local, path):
    assert local.get("/play").status == 60
    for page in (local.get(path), local.newcomer().get(path)):
        assert (page.status, page.meta) == (30, "/play")


def test_choosing_a_name(local):
    local.player("José")
    newcomer = local.newcomer()
    link = newcomer.get("/play").link("Choose a name")
    assert newcomer.get(link).status == 10
    assert "is taken" in newcomer.get(link, "JOSE\u0301").meta
    assert "Cyrillic" in newcomer.get(link, "Аda").meta
    assert "Nothing changed" in local.newcomer().get(link, "Eve")
    first_roll = newcomer.get(link, " Ada\n")
    assert first_roll.text == newcomer.board().text == newcomer.get(link, " Ada\n").text
    assert "Nothing changed" in newcomer.get(link, "Eve")
    assert local.store.db.column("SELECT name FROM players") == ["José", "Ada"]


@pytest.mark.parametrize(
    ("now", "left"),
    [("08:01", "16 hours"), ("08:29", "16 hours"), ("22:30", "2 hours"), ("22:31", "89 minutes")],
)
def test_time_left_is_told_in_one_unit(local, clock, now, left):
    clock.move_to(f"2026-12-26 {now}")
    assert f"## Today · {left} left\n" in local.get("/")


def test_a_trailing_slash_never_matters(local):
    ada = local.player("Ada")
    for path in ("/play", "/leaderboard", f"/leaderboard/{TODAY}.csv", ada.board().moves[0]):
        assert ada.get(f"{path}/").text == ada.get(path).text != ""


def test_a_name_that_looks_like_a_taken_one_is_refused(local):
    bill = local.player("Bill")
    assert "too much like “Bill”" in local.newcomer().follow("/play", "Choose a name", "BiII").meta
    assert "Account · Bi11" in bill.follow("/play/account", "Change your name", "Bi11")


def test_plain_mode_quotes_what_was_typed(local):
    ada = local.player("Ada")
    ada.follow("/play/account", "Turn plain mode on")
    page = ada.get(ada.board().moves[0].replace("bank", "%F0%9F%8E%B2"))
    assert "“🎲” is not a face" in page and "💰" not in page


def test_each_state_of_a_page_has_its_own_link(local, clock):
    ada, bob = local.player("Ada"), local.player("Bob")
    seen = []
    for change in [
        lambda: None,
        lambda: ada.get(ada.board().moves[1]),
        lambda: ada.get(ada.board().moves[0]),
        bob.play,
        lambda: clock.move_to("2026-12-26 00:00"),
    ]:
        change()
        lobby = ada.get("/play")
        seen += [ada.get("/rules").link("Play"), lobby.link("game"), lobby.link("Home")]
    assert len(set(seen)) == len(seen)
    assert "?" not in "".join(url for url, _ in local.get("/").links)
