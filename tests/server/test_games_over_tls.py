import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from capsule.rules.scoring import FARKLE
from capsule.rules.xarkle.cards import Card
from capsule.rules.xarkle.table import SheetLine
from capsule.store.store import Store
from capsule.store.xarkle import snapshots
from tests.support.browser import Page, bold
from tests.support.live import read_all
from tests.support.local import seeded


def test_a_whole_game_and_no_second_one(shared_live):
    ada = shared_live.player("Ada")
    page, links = ada.board(), []
    while page.status == 20:
        links.append(bold(page))
        page = ada.get(links[-1])
    result = f"/play/leaderboard/{shared_live.today}"
    assert (page.status, page.meta) == (30, result)
    finished = ada.get(result)
    assert re.search(r"Ada +[\d,]+.* you", finished.text)
    assert ada.get(links[-1]).meta == ada.get("/play/today").meta == result
    assert not any(ada.get(link).moves for link in links)
    assert ada.get(result).text.partition("\n")[0] == finished.text.partition("\n")[0]


def test_reload_back_a_second_tab_and_another_players_link(shared_live):
    bob, eve = shared_live.player("Bob"), shared_live.player("Eve")
    first, second_tab = bob.board(), bob.board()
    eves = eve.board()

    def refused(page, player=bob):
        return "Nothing changed" in page and page.moves == player.board().moves

    assert refused(eve.get(first.moves[0]), eve)
    assert eve.board().text == eves.text
    after = bob.get(first.moves[0])
    assert bob.get(first.moves[0]) == after
    assert refused(bob.get(second_tab.moves[1]))
    assert refused(bob.get(second_tab.typed_keep))
    later = bob.get(after.moves[0])
    assert refused(bob.get(first.moves[0]))
    assert refused(bob.get("/play/m/%C3%A9/bank"))
    assert bob.board().text == later.text


def test_a_game_resumes_after_a_restart(live):
    ada = live.player("Ada")
    page = ada.get(bold(ada.board()))
    assert live.stop(signal.SIGINT) == 0
    live.start()
    assert ada.board().text == page.text
    assert "You scored" in ada.play(page=page)


def test_fifty_different_moves_at_once_apply_exactly_one(live):
    ada = live.player("Ada")
    board = ada.board()
    link = board.moves[0].removesuffix("bank")
    moves = ["bank", *(keep.dice for keep in FARKLE.keeps[board.dice])]
    urls = [f"{link}keep?{'%20' * number}{moves[number % len(moves)]}" for number in range(50)]

    def send(connection, url):
        connection.sendall(f"{live.origin}{url}\r\n".encode())
        return Page.read(url, read_all(connection))

    with ExitStack() as stack, ThreadPoolExecutor(50) as pool:
        connections = [stack.enter_context(live.connect(ada.identity)) for _ in urls]
        pages = list(pool.map(send, connections, urls))
    with closing(Store(live.data / "farkle.db")) as store:
        rolls = store.games.played(ada.id, live.today).game.rolls
    (applied,) = [str(roll.move) for roll in rolls if roll.move is not None]
    for page in pages:
        same = page.url.partition("?")[2].replace("%20", "") == applied
        assert (page.moves, "Nothing changed" in page) == (ada.board().moves, not same)


def test_three_people_play_xarkle_with_a_theft_a_shield_a_time_out_and_a_restart(tmp_path, start):
    (tmp_path / "data").mkdir()
    seeded(tmp_path / "data/farkle.db")
    live, table = start(), "/play/xarkle/1"
    players = [live.player(name) for name in ("Ada", "Bob", "Cy")]
    players[0].follow("/play/xarkle/new/3", "Listed, 1 day")
    for player in players[1:]:
        player.follow(table, "Join")
    store = Store(live.data / "farkle.db")
    dealt = store.rooms.numbered(1).table
    for number, seat in enumerate(dealt.seats):
        hand = (Card.BEAM, Card.SHIELD if number else Card.WARP)
        head_start = (SheetLine("stole", 6500),)
        dealt = dealt.with_seat(number, seat._replace(hand=hand, sheet=head_start))
    store.db.execute("UPDATE xarkle_tables SET state = ?", [snapshots.dump(dealt)])

    def view(state):
        """Everyone's page with this state in place, less the time of asking."""
        store.db.execute("UPDATE xarkle_tables SET state = ?", [snapshots.dump(state)])
        pages = [*(player.get(table) for player in players), live.get("/xarkle/1")]
        return [re.sub(r"\?\d+|\d+ (hour|minute)s? ?", "", page.text) for page in pages]

    def nothing_hidden_shows():
        real = store.rooms.numbered(1).table
        for viewer, page in enumerate(view(real)):
            seats = tuple(
                seat if number == viewer else seat._replace(hand=(Card.STARDUST,) * len(seat.hand))
                for number, seat in enumerate(real.seats)
            )
            assert view(real._replace(seats=seats, deck=real.deck[::-1]))[viewer] == page
        view(real)

    for lap in range(400):
        if lap == 12:
            live.skip(24 * 60 * 60)
        if lap == 20:
            live.stop(signal.SIGKILL)
            live.start()
        pages = [player.get(table) for player in players]
        assert not re.search(
            r"(?:Ada|Bob|Cy) [^.\n]*drew (?!a card)", "".join(p.text for p in pages)
        )
        if "Rematch" in pages[0]:
            break
        if lap % 15 == 0:
            nothing_hidden_shows()
        beams = [
            (p, url)
            for p, page in zip(players, pages, strict=True)
            for url in page.moves
            if "play-beam" in url
        ]
        moves = [(p, page.moves[0]) for p, page in zip(players, pages, strict=True) if page.moves]
        player, url = (beams or moves)[0]
        assert "Nothing changed" not in player.get(url)
    assert all("Rematch" in page for page in pages)
    happened = {(event.kind, event.card) for event in store.rooms.events(1, 0, None)}
    assert {("stole", ""), ("played", "shield"), ("timed_out", "")} <= happened
    store.close()


def test_a_live_stream_arrives_as_it_happens(live):
    ada, bob = live.player("Ada"), live.player("Bob")
    ada.follow("/play/xarkle/new/2", "Listed, 1 day")
    with live.connect() as spectator:
        spectator.sendall(f"{live.origin}/xarkle/1/live\r\n".encode())
        lines = spectator.makefile(encoding="utf-8")
        first_write = spectator.recv(16384)
        assert first_write.startswith(b"20 ") and b"\n# Table 1, live" in first_write
        live.step(-3600)
        bob.follow("/play/xarkle/1", "Join")
        live.wait(1)
        assert any("Seats taken: 2 of 2 (Ada, Bob)" in line for line in lines)
        assert any("went first" in line for line in lines)
        bob.follow("/play/xarkle/1/resign", "Yes", "yes")
        live.wait(1)
        assert "The game is over" in lines.read()
