"""What a review says before its figures. The house has 8,600."""

from datetime import date

import pytest

from capsule.rules.coach.goals import Marks

TODAY = "2026-12-25"
HAUL, FARKLE = "111234", "223346"
DRILL = f"/practice/drills/{TODAY}/1/1 Drill this game's mistakes"


def told(local, rolls, moves, marks=None):
    ada = local.player("Ada")
    local.script(ada, TODAY, rolls, moves, marks)
    text = local.get(f"/games/{TODAY}/1").text.partition("\n\n## Luck")[0]
    grade = ada.get(f"/play/leaderboard/{TODAY}").text.partition(" play, ")[0].split()[-1]
    return [grade, *(point.partition(" ")[2] for point in text.split("\n\n")[1:])]


GAMES = {
    "banking short": (
        ([HAUL] * 8 + [FARKLE, "234555"], ["bank"] * 9),
        "Shaky",
        "Banking 500 in round 10 left no chance of beating the house. With 2 3 4 5 5 5, keeping "
        "5 5 5 and rolling three dice would have made it 4",
        DRILL,
        "The dice were charmed",
    ),
    "banking short to make sure of a place": (
        ([HAUL] * 8 + [FARKLE, "234555"], ["bank"] * 9, Marks(8500)),
        "Sharp",
        "Banking 500 in round 10 was a fair trade for 1st place, as the scores then stood. "
        "It raised the chance of that "
        "from 72% to 100%, and cut the chance of beating the house from 4",
        "This game was played with no mistakes.",
        "The dice were charmed",
    ),
    "rolling for first place": (
        ([HAUL] * 8 + [FARKLE, HAUL, "234"], ["bank"] * 8 + ["111"], Marks(9050)),
        "Sharp",
        "Keeping 1 1 1 and rolling three dice in round 10 was a fair gamble for 1st place, as "
        "the scores then stood. It raised the chance of that from 0% to 72%, and cut the chance "
        "of beating the house from 100% to 72%. A farkle then lost 1,000.",
        "This game was played with no mistakes.",
        "The dice were charmed",
    ),
    "giving up a sure win for a faint hope": (
        (
            [HAUL] * 8 + [FARKLE, "222333", "134455", "22334"],
            ["bank"] * 8 + ["222333", "1"],
            Marks(19_000, 9000),
        ),
        "Steady",
        "Keeping 1 and rolling five dice in round 10 cut the chance of beating the house to 92%. "
        "With 1 3 4 4 5 5 and 2,500 at stake, banking 2,700 would have made it certain.",
        DRILL,
        "The dice were charmed",
    ),
    "rolling all six instead of winning": (
        ([HAUL] * 8 + [FARKLE, "112233"], ["bank"] * 8 + ["112233"]),
        "Steady",
        "Keeping 1 1 2 2 3 3 and rolling all six in round 10 cut the chance of beating the house "
        "to 98%.",
        DRILL,
        "The dice were",
    ),
    "a small bank that makes a win certain": (
        ([HAUL] * 8 + ["234666", "122334"], ["bank"] * 10),
        "Sharp",
        "It came down to the last round, which needed 50 and banked 100.",
        "This game was played with no mistakes.",
        "The dice were charmed",
    ),
    "a risk that came off": (
        ([HAUL] * 8 + [FARKLE, HAUL, "123"], ["bank"] * 8 + ["111", "bank"]),
        "Steady",
        "It came down to the last round, which needed 650 and banked 1,100.",
        "It worked out, but keeping 1 1 1 and rolling three dice in round 10 cut the chance",
        DRILL,
        "The dice were charmed",
    ),
    "a habit": (
        ([FARKLE] * 4 + ["122334", "223345", "122334", HAUL, "22334"], ["bank"] * 3 + ["1"]),
        "Shaky",
        "The house won by 8,350. Ada's best was round 5, with 100.",
        "Banking too soon cost 927 points over 3 moves. In round 6, with 2 2 3 3 4 5, keeping 5 "
        "and rolling five dice was better than banking 50.",
        DRILL,
        "The dice were cruel,",
    ),
    "a great farkle": (
        ([FARKLE] * 9 + ["222333", FARKLE], ["222333"]),
        "Sharp",
        "A farkle in the last round lost 2,500.",
        "This game was played with no mistakes.",
        "The dice were cruel,",
    ),
    "a strong house": (
        ([HAUL] * 6, ["bank"] * 6),
        "Sharp",
        "The house was just too strong, with 2,584 more than par.",
        "This game was played with no mistakes.",
    ),
    "an easy win": (
        ([HAUL] * 10, ["bank"] * 10),
        "Sharp",
        "The score passed the house in round 9. Ada's best was round 1, with 1,000.",
        "This game was played with no mistakes.",
        "The dice were charmed,",
    ),
}


@pytest.mark.parametrize("name", GAMES)
def test_a_review_opens_with_what_happened(local, name):
    game, *expected = GAMES[name]
    said = told(local, *game)
    assert [point[: len(start)] for point, start in zip(said, expected, strict=True)] == expected


def test_or_with_what_the_game_earned(open_local, clock):
    local = open_local()
    ada = local.player("Ada")
    for day, last in (("25", HAUL), ("26", "222333")):
        clock.move_to(f"2026-12-{day} 12:00")
        local.script(ada, f"2026-12-{day}", ["222333"] * 9 + [last], ["bank"] * 10)
    assert (
        "🎓 This game took December from the house. 25,000 was a new personal best, up from 23,500."
        in local.get("/games/2026-12-26/1")
    )


@pytest.mark.parametrize(
    ("before", "after", "trend"),
    [
        (3, 1, "304 a game over the last ten, down from 913."),
        (1, 3, "913 a game over the last ten, up from 304."),
        (1, 1, "304 a game over the last ten."),
    ],
)
def test_a_player_sees_their_mistakes_change_in_one_place(local, before, after, trend):
    ada = local.player("Ada")
    assert "habit" not in ada.get("/play/practice") and "Mistakes" not in local.get("/players/1")
    local.store.db.execute("UPDATE capsule SET house_from = '2026-12-25'")
    for day in range(1, 23):
        slips = 9 if day < 3 else before if day < 13 else after
        local.script(ada, f"2026-12-{day:02}", ["122334"] * slips, ["bank"] * slips)
    assert "habit lately has been banking too soon.\n" in ada.get("/play/practice")
    assert f"They cost {trend}\n```What mistakes cost" in ada.get("/players/1")
    assert ("█" * 10 + "▃" * 10 in ada.get("/players/1")) == (before > after)
    ada.follow("/play/account", "Turn plain mode on")
    assert trend in ada.get("/players/1") and "```" not in ada.get("/players/1")


def test_a_mistake_is_told_before_a_gamble_that_gave_up_more(local):
    rolls = [HAUL] * 7 + [FARKLE, HAUL, "11122", HAUL, "234"]
    _, opening, *_ = told(local, rolls, ["bank"] * 7 + ["1", "bank", "111"], Marks(9150))
    verdicts = local.store.games.review(local.store.games.played(1, date(2026, 12, 25))).verdicts
    gains = {each.kind: each.house.gain for each in verdicts if each.house}
    assert gains["gamble"] < gains["threw"] < 0
    assert opening.startswith("Keeping 1 and rolling five dice in round 9 cut the chance")


@pytest.mark.parametrize(("last", "is_kind"), [("23", False), ("11", True)])
def test_dice_are_not_called_kind_when_a_chase_threw_their_gift_away(local, last, is_kind):
    """The last round needs 4,650, and has 4,500 at stake when it wins or farkles."""
    ada = local.player("Ada")
    rolls = [HAUL] * 4 + [FARKLE] * 5 + ["222333", "112233", "234446", "123", last]
    moves = ["bank"] * 4 + ["222333", "112233", "444", "1"]
    local.script(ada, TODAY, rolls, moves + ["bank"] * is_kind)
    for name in ("Bob", "Cyd"):
        local.script(local.player(name), TODAY, [HAUL] * 6, ["bank"] * 6)
    result, review = ada.get(f"/play/leaderboard/{TODAY}"), local.get(f"/games/{TODAY}/1")
    assert "* Luck +" in review and "* Mistakes 0" in review
    assert ("Sharp play, charmed dice." if is_kind else "Sharp play.\n") in result
    assert ("The dice were" in review) == ("Kindest" in local.get("/leaderboard")) == is_kind
