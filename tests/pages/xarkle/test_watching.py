"""What a player is told of the others' turns, and which keeps they are offered."""

import random
import re

import pytest

from capsule.rules.xarkle import news
from capsule.rules.xarkle.cards import Card
from capsule.rules.xarkle.table import Event, Turn
from capsule.store.xarkle import snapshots
from tests.pages.xarkle.test_tables import (
    TABLE,
    deal_hand,
    follow,
    in_turn_order,
    seat_players,
    take_turn,
)

CARDS = "Tractor Beam|Energy Shield|Salvage Drone|Time Warp|Overdrive|Stardust|Gravity Well"


def recap(page):
    return re.findall(r"(?m)^\* (.*)", page.text.partition("\n## ")[0])


def a_move(page, chance):
    moves = [url for url in page.moves if not url.endswith("/keep")]
    return chance.choice(moves[:2] + [url for url in moves if "/play-" in url])


def number(text):
    return int(text.replace(",", "").replace("−", "-"))


@pytest.mark.parametrize("seed", range(2))
def test_the_pages_account_for_the_computers_score_and_hand(local, seed):
    ada, chance = local.player("Ada"), random.Random(seed)
    page = ada.follow("/play/xarkle", "Play the computer")
    assert re.match(r"You threw \d \d to see who starts. Vega threw \d \d", recap(page)[0])
    score, cards, turn = 0, 2, None
    while page.moves:
        top = page.text.partition("\n=> ")[0]
        assert top.startswith(("# Your", "# Closing")) and page.text.count("You rolled") <= 1
        assert not re.search("Last turn you.*out.* drew", top)
        told = " ".join(
            re.findall(r"Vega (?:stole|saved|played Gravity)[^.]*|stole \S+ from Vega", top)
        )
        turns = [line for line in recap(page) if line.startswith("Vega rolled")]
        if turns != turn:
            told, turn = f"{told} {''.join(turns)}", turns
        score += sum(map(number, re.findall(r"(?:cashed out|Vega stole) ([\d,]+\d)", told)))
        score -= sum(map(number, re.findall(r"(?:paid|stole(?= \S+ from Vega)) ([\d,]+)", told)))
        cards += told.count("drew a card") - len(re.findall("played|discarded|saved", told))
        cards -= "Vega has a Tractor Beam" in top
        shown = re.search(r"Vega \(computer\) +(\S+) +(\d) card", page.text)
        assert (number(shown[1]), int(shown[2])) == (score, cards)
        page = ada.get(page.moves[0] if "Accept" in page else a_move(page, chance))
    winner = "You threw" if "You win" in page else "Vega rolled"
    assert any(line.startswith(winner) for line in recap(page))


def test_no_page_tells_a_card_that_is_still_in_a_rivals_hand(local):
    """Nobody plays a card, so any that is named would be one that is held or discarded."""
    ada, bob = seat_players(local, 2)
    streams = [follow(local, local.newcomer(), "/xarkle/1")]
    seen = ""
    while "Rematch" not in (page := ada.get(TABLE)):
        player = bob if local.store.rooms.numbered(1).needs(bob.id) else ada
        player.get(next(url for url in player.get(TABLE).moves if "/play-" not in url))
        seen += "\n".join(
            [*recap(page), local.get("/xarkle/1").text, *(each() for each in streams)]
        )
        assert not re.search(f"Bob[^.\n]*({CARDS})", page.text)
    assert re.search("Bob rolled [^.]*drew a card", seen)
    assert not re.search(CARDS, seen.replace("may aim one last Tractor Beam", ""))


def test_every_card_played_is_told_on_the_table_and_live(local):
    first, second, third = in_turn_order(local, seat_players(local, 3))
    deal_hand(local, first, Card.STARDUST, Card.GRAVITY)
    spectator = follow(local, local.newcomer(), "/xarkle/1")
    spectator()
    first.follow(TABLE, "Roll 6"), first.follow(TABLE, "Stardust")
    first.follow(TABLE, "Gravity Well")
    for text in (spectator(), second.get(TABLE).text, third.get(TABLE).text):
        assert "played Stardust to add 300" in text and "played Gravity Well on" in text


@pytest.mark.parametrize(
    ("plain_dice", "xarkle_die", "cards", "offered", "has_heading"),
    [
        ("11116", "1", 2, ["1", "11", "111", "1111", "11111x"], True),
        ("11116", "1", 3, ["1", "11", "111", "1111", "1x", "11x", "111x", "1111x", "11111x"], True),
        ("22345", "1", 0, ["5", "1x", "15x"], True),
        ("12234", "5", 0, ["1", "15x"], True),
        ("22346", "5", 0, ["5x"], False),
    ],
)
def test_giving_up_the_xarkle_die_is_offered_only_where_it_can_pay(
    local, plain_dice, xarkle_die, cards, offered, has_heading
):
    first, _ = in_turn_order(local, seat_players(local, 2))
    deal_hand(local, first, *[Card.SHIELD] * cards)
    table = local.store.rooms.numbered(1).table
    table = table._replace(turn=Turn(table.turn.seat, 6, plain_dice, xarkle_die))
    local.store.db.execute("UPDATE xarkle_tables SET state = ?", [snapshots.dump(table)])
    page = first.get(TABLE)
    assert [url.rpartition("/")[2] for url, label in page.links if "Keep" in label] == offered
    assert ("Or give up the XD" in page) == has_heading
    assert "Nothing changed" not in first.get(page.moves[0].replace("cash", f"{xarkle_die}x"))


def arrange(local, **changes):
    table = local.store.rooms.numbered(1).table._replace(**changes)
    local.store.db.execute("UPDATE xarkle_tables SET state = ?", [snapshots.dump(table)])


def test_a_links_risk_allows_for_the_cards_that_are_named_above_it(local):
    first, _ = in_turn_order(local, seat_players(local, 2))
    deal_hand(local, first, Card.WARP, Card.SALVAGE)
    arrange(local, turn=Turn(first.id - 1, plain_dice="13", xarkle_die="4"))
    assert first.get(TABLE).link("Keep 1, roll 2: 100 at 44% risk")
    assert first.follow(TABLE, "Time Warp").link("Keep 1, roll 2: 100 at 1% risk")
    page = first.follow(TABLE, "Salvage Drone")
    assert page.link("Keep 1, roll 3: 100 at under 1% risk")
    assert "In effect: Time Warp (survive a flame-out), Salvage" in page.text.partition("=> ")[0]


def test_a_gravity_well_is_said_to_bite_on_the_turn_after(local):
    first, second = in_turn_order(local, seat_players(local, 2))
    deal_hand(local, second, Card.GRAVITY)
    second.follow(TABLE, "'s turn after this")
    page = first.get(TABLE)
    assert page.link("Roll 6 dice") and "start your turn after this one on five dice" in page
    take_turn(first)
    assert "start your next turn on five dice" in first.get(TABLE)
    take_turn(second)
    page = first.get(TABLE)
    assert page.link("Roll 5 dice") and "In effect: Gravity Well" in page
    assert "will start" not in page


def test_the_awaited_players_previous_turn_is_called_that(local):
    first, second = in_turn_order(local, seat_players(local, 2))
    take_turn(first)
    assert not any("turn before" in line for line in recap(second.get(TABLE)))
    take_turn(second)
    assert recap(second.get(TABLE))[-1].startswith("The turn before, ")
    first.follow(TABLE, "Roll 6")
    assert "The turn before" not in second.get(TABLE)


def test_a_theft_shares_a_sentence_only_with_its_own_beam():
    beam, theft = Event("played", 0, 1, 500, card=Card.BEAM), Event("stole", 0, 1, 500)
    well = Event("played", 0, 1, card=Card.GRAVITY)
    assert news.runs([beam, theft, well]) == [[beam, theft], [well]]
    assert news.runs([well, theft, beam]) == [[well], [theft], [beam]]
