import re
from datetime import timedelta

from capsule.pages.xarkle import live
from capsule.rules.xarkle.cards import Card
from capsule.store.xarkle import snapshots

TABLE = "/play/xarkle/1"


def seat_players(local, count, kind="Listed, 5 minutes"):
    players = [local.player(name) for name in ("Ada", "Bob", "Cy")[:count]]
    players[0].follow(f"/play/xarkle/new/{count}", kind)
    for player in players[1:]:
        player.follow(TABLE, "Join")
    return players


def in_turn_order(local, players):
    first = local.store.rooms.numbered(1).table.turn.seat
    return players[first:] + players[:first]


def deal_hand(local, player, *cards):
    room = local.store.rooms.numbered(1)
    seat = room.seat_of(player.id)
    table = room.table.with_seat(seat, room.table.seats[seat]._replace(hand=cards))
    local.store.db.execute("UPDATE xarkle_tables SET state = ?", [snapshots.dump(table)])


def take_turn(player):
    page = player.get(TABLE)
    while page.moves and "Waiting for" not in page:
        page = player.get(page.moves[0])


def test_one_tap_starts_a_game_against_the_computer_and_it_ends(local):
    ada = local.player("Ada")
    link = ada.get("/play/xarkle").link("Play the computer")
    page = ada.get(link)
    assert "Vega (computer)" in page
    assert ada.get(link).text == page.text
    assert ada.get("/play").path("your move") == TABLE
    assert local.get("/xarkle/1").status == local.player("Eve").get(TABLE).status == 51
    while page.moves:
        page, last = ada.get(page.moves[0]), page.moves[0]
        assert ada.get(last).text == page.text
        assert "\n\n\n" not in page.text
        assert "🎲 Roll" not in page or "Tractor Beam: steal" in page
    assert re.match(r"# (🏆 You win!|Vega wins)\n", page.text)
    assert "F.O." in page and "passed" not in page
    assert re.search("Won (1, lost 0|0, lost 1)", local.get("/players/1").text)
    assert "Ada" not in local.get("/leaderboard")


def test_the_roll_that_ends_a_game_is_shown_before_anything_else(local):
    ada, endings = local.player("Ada"), 0
    for _ in range(12):
        page = ada.follow("/play/xarkle", "Play the computer")
        while page.moves:
            keeps = [url for url, label in page.links if "Keep" in label]
            page, has_kept = ada.get((keeps or page.moves)[0]), bool(keeps)
        if has_kept:
            endings += 1
            assert re.match(r"# Vega wins\n+💥 You .*flamed out on [1-6]", page.text), page.text
    assert endings


def test_an_invitation_is_the_only_way_to_a_private_table(local):
    ada, bob, cy = map(local.player, ["Ada", "Bob", "Cy"])
    page = ada.follow("/play/xarkle/new/3", "By invitation, 1 day")
    invitation = re.search(r"gemini://localhost(\S+)", page.text)[1]
    assert "no longer works" in local.get(f"{invitation}0")
    invitation = local.get(invitation).link("Go to the table")
    assert "Ada" not in bob.get("/play/xarkle")
    assert bob.get(TABLE).status == 51 and "no longer works" in bob.get(f"{invitation}0")
    too_late = cy.get(invitation).link("Join")
    assert "Add a computer" not in bob.follow(invitation, "Join")
    assert "Scoresheet" in ada.follow(TABLE, "Add a computer")
    assert "Nothing changed" in cy.get(too_late)
    assert "no longer works" in cy.get(invitation) and "Scoresheet" in bob.get(invitation)


def test_leaving_hands_the_table_on_and_an_empty_one_closes(local):
    ada, bob = local.player("Ada"), local.player("Bob")
    ada.follow("/play/xarkle/new/4", "Listed, 1 day")
    join = bob.get(TABLE).link("Join")
    bob.get(join)
    ada.follow(TABLE, "Leave")
    assert "2 of 4" in bob.follow(TABLE, "Add a computer")
    assert bob.follow(TABLE, "Leave").status == 10
    bob.follow(TABLE, "Leave", "yes")
    assert "Nothing changed" in bob.get(join)
    assert "closed before it filled" in local.get("/xarkle/1")


def test_tables_are_limited_and_unfilled_ones_expire(local, clock):
    ada = local.player("Ada")
    pages = [ada.follow("/play/xarkle/new/2", "Listed, 5 minutes") for _ in range(6)]
    assert "already sit at 5 tables" in pages[-1]
    assert local.store.rooms.numbered(6) is None
    clock.tick(timedelta(hours=1))
    assert "Your tables" not in ada.get("/play/xarkle")


def test_the_computer_takes_a_late_turn_and_a_deserted_table_ends(local, clock):
    first, second = in_turn_order(local, seat_players(local, 2))
    late_tap = first.get(TABLE).moves[0]
    clock.tick(299)
    assert "# Your turn" in first.get(TABLE)
    clock.tick(1)
    assert "ran out of time" in second.get(TABLE)
    assert "# Your turn" in second.get(TABLE)
    assert "Nothing changed" in first.get(late_tap)
    clock.tick(timedelta(days=400))
    assert "Everyone has left" in local.get("/xarkle/1")


def test_a_player_who_stays_beats_one_who_is_gone(local, clock):
    absent, present = in_turn_order(local, seat_players(local, 2))
    for _ in range(3):
        clock.tick(300)
        take_turn(present)
    assert "Won 1" in local.get(f"/players/{present.id}")
    assert "resigned 1" in local.get(f"/players/{absent.id}")


def test_resigning_asks_first(local):
    ada, bob = seat_players(local, 2)
    confirmation = ada.follow(TABLE, "Resign")
    link = confirmation.link("Yes")
    assert ada.get(link).status == ada.get(link, "no").status == 10
    assert "wins" not in bob.get(TABLE)
    assert "Bob wins" in ada.get(link, " Yes.\n")


def test_a_rivals_move_neither_spoils_a_tap_nor_changes_its_meaning(local):
    first, second, third = in_turn_order(local, seat_players(local, 3))
    deal_hand(local, second, Card.BEAM, Card.GRAVITY)
    deal_hand(local, third, Card.BEAM)
    roll = first.get(TABLE).link("Roll 6")
    second.follow(TABLE, "Gravity Well")
    assert "Nothing changed" in second.get(roll)
    first.get(first.get(roll).link("Cash out"))
    beam = third.get(TABLE).link("Tractor Beam")
    second.follow(TABLE, "Tractor Beam")
    assert "Nothing changed" in third.get(beam)
    assert "Tractor Beam:" in third.get(TABLE)
    assert first.get(TABLE).text.partition("## Your hand")[0].count("Tractor Beam") == 1


def test_a_typed_keep(local):
    first, _ = in_turn_order(local, seat_players(local, 2))
    page = first.follow(TABLE, "Roll 6")
    link, dice = page.typed_keep, re.search(r"Keep (?:XD)?(\d)", page.text)[1]
    assert first.get(link).status == first.get(link, "9").status == 10
    kept = first.get(link, " ".join(dice))
    assert kept.moves != page.moves and "Nothing changed" not in kept
    assert first.get(link, " ".join(dice)).text == kept.text


def follow(local, browser, path):
    request = f"{local.origin}{path}/live\r\n".encode()
    read = local.reader(request, browser.identity, browser.address)
    return lambda: read().decode()


def test_following_live_ends_when_you_are_needed_or_time_is_up(local, clock):
    ada, bob = local.player("Ada"), local.player("Bob")
    ada.follow("/play/xarkle/new/2", "Listed, 1 day")
    bob.follow(TABLE, "Join")
    first, second = in_turn_order(local, [ada, bob])
    player, spectator = follow(local, second, TABLE), follow(local, second, "/xarkle/1")
    assert "=>" not in player() + spectator()
    first.follow(TABLE, "Roll 6")
    assert " rolled " in player()
    take_turn(first)
    assert "Your move" in player()
    assert "=>" not in spectator()
    clock.tick(live.FOLLOW_SECONDS)
    assert "Keep following" in spectator()
    assert not local.capsule.following and not local.capsule.spectating


def test_spectators_are_limited_and_take_no_stream_from_the_seated(local):
    ada, _ = seat_players(local, 2)
    streams = [
        follow(local, local.newcomer(f"127.0.0.{number // 9}"), "/xarkle/1") for number in range(90)
    ]
    refused = ["Too many" in stream() for stream in streams]
    assert refused[:9] == [False] * live.MOST_EACH + [True]
    assert refused.count(False) == live.MOST_STREAMS
    assert "Too many" not in follow(local, ada, TABLE)()


def test_xarkle_can_be_turned_off(open_local):
    ada = open_local(no_xarkle=True).player("Ada")
    assert ada.get("/xarkle").status == ada.get("/play/xarkle").status == 51
    assert "arkle," not in ada.get("/play").text + ada.get("/rules").text.replace("farkle,", "")


def test_slow_tables_do_not_hide_a_new_live_one(local):
    for number in range(4):
        host = local.player(f"Host {number}")
        for _ in range(5):
            host.follow("/play/xarkle/new/2", "Listed, 3 days")
    local.player("Ada").follow("/play/xarkle/new/2", "Listed, 5 minutes")
    assert "Ada: 1 of 2, 5 minutes a turn" in local.player("Bob").get("/play/xarkle")


def test_only_the_host_may_add_a_computer(local):
    ada, bob, eve = map(local.player, ["Ada", "Bob", "Eve"])
    ada.follow("/play/xarkle/new/4", "Listed, 1 day")
    bob.follow(TABLE, "Join")
    for player, label in [(bob, "Leave"), (eve, "Join")]:
        link = player.get(TABLE).link(label).rpartition("/")[0]
        assert "Only the host" in player.get(f"{link}/computer")
    assert "2 of 4" in ada.get(TABLE)


def test_a_card_played_out_of_turn_gives_the_awaited_player_no_more_time(local, clock):
    _, second = in_turn_order(local, seat_players(local, 2))
    deal_hand(local, second, Card.GRAVITY)
    clock.tick(299)
    assert "Gravity Well on" in second.follow(TABLE, "Gravity Well")
    clock.tick(1)
    assert "ran out of time" in second.get(TABLE)


def test_six_seats_lead_with_my_own_news_then_sorted_scores_and_a_line_for_each_rival(local):
    ada = local.player("Ada")
    ada.follow("/play/xarkle/new/6", "Listed, 1 day")
    for _ in range(5):
        page = ada.follow(TABLE, "Add a computer")
    flame_outs = 0
    while page.moves:
        rolling_on = [url for url, label in page.links if label.startswith("🎲 Keep")]
        page = ada.get(rolling_on[0] if rolling_on and flame_outs < 2 else page.moves[0])
        flame_outs += bool(re.match("# Your turn\n💥 Last turn you .*flamed out", page.text))
        table, rest = page.text.partition("```Scores")[2].split("```")
        totals = [
            int(n.replace(",", "").replace("−", "-"))
            for n in re.findall(r"  (−?[\d,]+)(?:  |\n)", table)
        ]
        assert len(totals) == 6 and totals == sorted(totals, reverse=True)
        lines = rest.partition("\n\n")[0].split("\n* ")[1:]
        turns = [line for line in lines if re.search("cashed out|flamed out", line)]
        assert len(turns) == len({line.split()[0] for line in turns}) <= 5 + ("Rematch" in page)
        assert sum(" rolled " in line for line in lines) <= 2 + ("Rematch" in page)
    assert flame_outs >= 2


def test_the_lobby_shows_open_seats_and_a_rematch_seats_the_same_people(local):
    ada, bob, eve = map(local.player, ["Ada", "Bob", "Eve"])
    ada.follow("/play/xarkle/new/3", "Listed, 1 day")
    assert "open seat" not in ada.get("/play")
    bob.follow(bob.follow("/play", "an open seat with Ada").link("Ada: 1 of 3"), "Join")
    ada.follow(TABLE, "Add a computer")
    for player in (ada, bob):
        player.follow(f"{TABLE}/resign", "Yes", "yes")
    assert "Rematch" not in eve.get(TABLE)
    assert "2 of 3" in bob.follow(TABLE, "Rematch")
    assert eve.get("/play/xarkle/2").status == 51 and "rematch" not in eve.get("/play")
    ada.follow(ada.follow("/play", "Bob wants a rematch").link("rematch"), "Join the rematch")
    room = local.store.rooms.numbered(2)
    assert (room.status, room.people, room.terms.pace) == ("playing", [2, 1], 86400)
    assert bob.get(TABLE).path("Go to the rematch") == "/play/xarkle/2"


def test_tables_that_closed_without_a_game_are_pruned_and_their_numbers_not_reused(local, clock):
    ada = local.player("Ada")
    for _ in range(3):
        ada.follow("/play/xarkle/new/2", "By invitation, 5 minutes")
    clock.tick(timedelta(hours=2))
    assert "closed before it filled" in ada.get(TABLE)
    clock.tick(timedelta(days=2))
    assert "table 4" in ada.follow("/play/xarkle/new/2", "Listed, 5 minutes")
    assert local.store.db.column("SELECT id FROM xarkle_tables") == [4]


def test_a_spectator_sees_each_keep_and_the_roll_that_flamed_out(local):
    first, second = in_turn_order(local, seat_players(local, 2))
    spectator = follow(local, local.newcomer(), "/xarkle/1")
    spectator()
    page, kept, told = first.follow(TABLE, "Roll 6"), [], ""
    while "flamed out" not in page:
        label = [label for _, label in page.links if "Keep" in label or "Discard" in label][-1]
        kept += re.findall(r"Keep (.*), roll", label.replace("XD", ""))
        page = first.get(page.link(label))
        told += spectator()
    shown = re.findall(r"(?:kept|On Fire with) ([\d ]+) \(", told)
    assert shown == [" ".join(sorted(dice.split())) for dice in kept] != []
    last_roll = re.search(r"rolled ([\dXD ]+)[^.]* and flamed out", told)
    assert (
        sorted(re.findall(r"\d", last_roll[1]))
        == re.search(r"out on ([\d ]+)", page.text)[1].split()
    )
    assert last_roll[0] in second.get(TABLE)


def test_the_hall_says_who_won_a_finished_game(local):
    ada, bob = seat_players(local, 2)
    ada.follow(f"{TABLE}/resign", "Yes", "yes")
    assert ada.get("/play/xarkle").link("You resigned from a game with Bob")
    assert bob.get("/play/xarkle").link("You won a game with Ada")
