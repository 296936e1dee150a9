"""Kills a server amid concurrent play, again and again, and looks for a lost move."""

import argparse
import random
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from capsule.store.store import Store
from tests.support.browser import bold
from tests.support.live import Live

PLAYERS = 8


def play_until_cut_off(player):
    """The roll-by-roll record of the moves that were answered."""
    answered = []
    try:
        page = player.board()
        while page.moves:
            link = bold(page)
            reply = player.get(link)
            assert reply.moves or reply.status == 30, reply
            answered.append((page.dice, link.rpartition("/")[2]))
            page = reply
    except OSError:
        return answered, True
    return answered, False


def crash(folder, kills):
    """Gives the moves answered, and how many kills cut a player off in mid-game."""
    chance, live = random.Random(0), Live(folder)
    moves = interruptions = 0
    try:
        for kill in range(kills):
            players = [live.player(f"P{kill} {number}") for number in range(PLAYERS)]
            with ThreadPoolExecutor(PLAYERS) as pool:
                games = pool.map(play_until_cut_off, players)
                time.sleep(chance.uniform(0.08, 0.3))
                live.stop(signal.SIGKILL)
                games = list(games)
            live.start()
            with closing(Store(live.data / "farkle.db")) as store:
                for player, (answered, _) in zip(players, games, strict=True):
                    rolls = store.games.offered(player.id, live.today).game.rolls
                    stored = [
                        (roll.dice, str(roll.move)) for roll in rolls if roll.move is not None
                    ]
                    assert stored[: len(answered)] == answered, "an answered move was lost"
                    assert len(stored) <= len(answered) + 1, "a move was made twice"
                    moves += len(answered)
            interruptions += any(cut_off for _, cut_off in games)
    finally:
        live.stop()
    farkle = Path(sys.executable).with_name("farkle")
    subprocess.run([farkle, "check", "--data-dir", live.data], check=True)
    return moves, interruptions


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    kills = parser.parse_args().kills
    with tempfile.TemporaryDirectory() as folder:
        moves, interruptions = crash(Path(folder), kills)
    print(f"{kills} kills, {interruptions} in mid-game; none of {moves:,} answered moves lost.")
