"""Server CPU, latency, throughput and memory over real TLS. Linux only; docs/performance.md."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median, quantiles

from bench.subjects import (
    TODAY,
    Farkle,
    Fronted,
    Identities,
    Rival,
    dataset,
    decade,
    provide,
    release,
    rival_commands,
)
from capsule.rules.days import DAY
from tests.support.browser import Browser, bold
from tests.support.fronts import behind

ROUNDS = 40
BATCH = 40
FEWEST_MOVES_A_GAME = 18
YESTERDAY = TODAY - DAY
PAGES = [
    "/", "/leaderboard", f"/leaderboard/{YESTERDAY}", "/tournament",
    "/tournament/2025-06", "/tournament/2025-06.csv", "/records", "/players/7", "/players/7/9",
    f"/games/{YESTERDAY}", f"/games/{YESTERDAY}/7", f"/games/{YESTERDAY}/7.json", "/feed",
    "/atom.xml", "/fair", "/rules", "/strategy", "/practice", "/xarkle", "/play", "/play/xarkle",
    "/play/account", f"/play/leaderboard/{TODAY}", "/averages", "/averages/2025-06",
    "/play/averages/2025-06", "/play/tournament", "/play/feed", "/play/drills", "/play/leagues",
    "/play/leagues/1", "/puzzle", "/odds/10/20000", f"/practice/beat-{YESTERDAY}-7/hint",
    f"/leaderboard/{YESTERDAY}.csv", "/averages/2025-06.csv", f"/games/{YESTERDAY}/house",
    "/play/practice",
]  # fmt: skip
OLD_PAGES = [
    "/players/7", "/records", "/play", "/tournament", "/play/tournament", "/feed", "/atom.xml",
    "/play/feed",
]  # fmt: skip


class Trial:
    """One kind of request to one server."""

    def __init__(self, server, requests):
        self.server, self.requests = server, requests
        self.cpu, self.latencies = [], []

    def run(self, batch):
        started = self.server.cpu_seconds()
        self.latencies += [timed(self.requests) for _ in range(batch)]
        time.sleep(0.001)  # the server closes and logs after the client has its reply
        self.cpu.append((self.server.cpu_seconds() - started) / batch)

    def against(self, other):
        """Totals, not medians, so that occasional work such as a checkpoint is counted."""
        return sum(self.cpu) / sum(other.cpu)


def timed(requests):
    started = time.perf_counter()
    next(requests)
    return time.perf_counter() - started


def interleave(trials, batch=BATCH):
    for trial in trials:
        trial.run(5)
        trial.cpu, trial.latencies = [], []
    for _ in range(ROUNDS):
        for trial in trials:
            trial.run(batch)


def visits(browser, path):
    while True:
        page = browser.get(path)
        assert page.status == 20 and page.text, page
        yield


def moves(server, requests=ROUNDS * BATCH):
    return server.moves(requests // FEWEST_MOVES_A_GAME + 2)


def ms(seconds):
    return f"{seconds * 1000:.2f}"


def p99(latencies):
    return quantiles(latencies, n=100)[-1]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def regular(server):
    """A player with a month of games behind them, and a league of twenty."""
    player = server.recruit()
    server.befriend(player)
    return player


def finished_player(server):
    player = regular(server)
    player.play(bold)
    return player


def cost(bench):
    """A move, beside the last release's and beside other servers' least work."""
    capsule, trials = bench.farkle(50), {}
    for name, command in rival_commands(bench.folder, capsule.data).items():
        trials[name] = bench.greeting(command)
    hello, released = trials["Jetforce hello, our key"], bench.farkle(50, release(bench.cache))
    move = trials["A move"] = Trial(capsule, moves(capsule))
    before = trials["A move at the last release"] = Trial(released, moves(released))
    if shutil.which("molly-brown"):
        molly = bench.behind_molly_brown(50)
        trials["A move behind molly-brown, both processes"] = Trial(molly, moves(molly))
    interleave(trials.values())
    heading("Request", "CPU ms", "Ratio", "Median ms", "p99 ms", "Peak MB")
    for name, trial in trials.items():
        row(
            *(name, ms(mean(trial.cpu)), f"{trial.against(hello):.2f}"),
            *(ms(median(trial.latencies)), ms(p99(trial.latencies))),
            f"{trial.server.megabytes('VmHWM'):.0f}",
        )
    print(f"\nA move costs {move.against(before):.2f} of the last release's.")
    ours, theirs = (ms(mean(each)) for each in last_moves([capsule, released]))
    print(f"A game's last move costs {ours} ms, and {theirs} ms at the last release.")
    capsule.nagle = True
    nagle = moves(capsule)
    latencies = [timed(nagle) for _ in range(200)]
    print(f"A move with Nagle on: median {ms(median(latencies))}, p99 {ms(p99(latencies))} ms.")


def last_moves(servers):
    """For each server, what it spent on the last move of each game."""
    costs = [[] for _ in servers]
    for _ in range(ROUNDS):
        for server, found in zip(servers, costs, strict=True):
            player = server.recruit()
            page = player.board()
            while page.moves:
                time.sleep(0.001)
                started, page = server.cpu_seconds(), player.get(bold(page))
            time.sleep(0.001)
            found.append(server.cpu_seconds() - started)
    return costs


def pages(bench):
    """Every page and file, in hello worlds."""
    servers = [bench.farkle(players) for players in (50, 500)]
    players = [finished_player(server) for server in servers]
    hello = bench.greeting(rival_commands(bench.folder, servers[0].data)["Jetforce hello, our key"])
    heading("Hello worlds", "50 a day", "500 a day")
    mornings = [regular(server) for server in servers]
    visited = [(f"`{path}`", path, players) for path in PAGES]
    for label, path, visitors in [("`/play`, before playing", "/play", mornings), *visited]:
        trials = [Trial(player.capsule, visits(player, path)) for player in visitors]
        interleave([hello, *trials], batch=2)
        row(label, *(f"{trial.against(hello):.1f}" for trial in trials))


def years(bench):
    """The dearest pages, after ten years of play and after one."""
    servers = [bench.farkle(50), bench.serve(decade(bench.cache))]
    players = [server.veteran() for server in servers]
    hello = bench.greeting(rival_commands(bench.folder, servers[0].data)["Jetforce hello, our key"])
    heading("Hello worlds at 50 a day", "One year", "Ten years")
    for path in OLD_PAGES:
        trials = [Trial(player.capsule, visits(player, path)) for player in players]
        interleave([hello, *trials], batch=2)
        row(f"`{path}`", *(f"{trial.against(hello):.1f}" for trial in trials))


def burst(bench):
    """One player's moves, each one checked, while another address sends 100 requests at once."""
    heading("At ten years, 100 at once of", "Longest wait for a move, ms", "At the last release")
    servers = [bench.serve(decade(bench.cache), code) for code in (None, release(bench.cache))]
    for path in ("/players/7", "/records", "/tournament", f"/odds/10/{'1' * 950}"):
        row(f"`{path[:20]}`", *(ms(max(waits_in_burst(server, path))) for server in servers))


def waits_in_burst(server, path):
    play, waits = moves(server, 600), []
    crowd = Browser(server, server.recruit().identity, "127.0.0.2")
    crowd.get(path)
    with ThreadPoolExecutor(100) as pool:
        requests = [pool.submit(crowd.get, path) for _ in range(100)]
        while not all(request.done() for request in requests):
            waits.append(timed(play))
    assert {request.result().status for request in requests} == {20}
    return waits


def longest(bench):
    """The first use of each page after a start, and the review of a very long game."""
    starts = []
    capsule = bench.farkle(50)
    player = finished_player(capsule)
    marathon = capsule.marathon()
    for _ in range(5):
        capsule.stop()
        started = time.perf_counter()
        capsule.start()
        starts.append(time.perf_counter() - started)
    time.sleep(1)
    puzzles = [f"/puzzle/{TODAY - age * DAY}" for age in range(365)]
    waits = {path: timed(visits(player, path)) for path in [*PAGES, marathon, *puzzles]}
    print(f"\nStart-up: {median(starts):.2f} s.")
    heading("Slowest pages on first use", "ms")
    for path in [*sorted(waits, key=waits.get, reverse=True)[:4], marathon]:
        row(f"`{path}`", ms(waits[path]))


def moderation(bench):
    """Moves go on, each one checked, while the operator bans and voids."""
    capsule = bench.farkle(500)
    play, farkle = moves(capsule, 6_000), Path(sys.executable).with_name("farkle")
    heading("While the operator runs", "Moves", "Slowest ms")
    for command in ("player ban 7", "player unban 7", "void 2025-12-01", "unvoid 2025-12-01"):
        arguments, latencies = [farkle, *command.split(), "--data-dir", capsule.data], []
        with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as operator:
            while operator.poll() is None:
                latencies.append(timed(play))
        assert operator.returncode == 0
        row(f"`farkle {command}`", len(latencies), ms(max(latencies)))


def memory(bench):
    capsule = bench.farkle(500)
    player = finished_player(capsule)
    pages = [visits(player, path) for path in PAGES]
    heading("Requests, half of them moves", "Resident MB")
    for done in range(4_000, 20_001, 4_000):
        play = moves(capsule, 2_000)
        for page in islice(cycle(pages), 2_000):
            next(play)
            next(page)
        row(f"{done:,}", f"{capsule.megabytes('VmRSS'):.1f}")


class Bench(ExitStack):
    def __init__(self, cache):
        super().__init__()
        self.cache = cache
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(dir=cache)))
        self.identities = Identities(self.folder)
        cores = os.sched_getaffinity(0)
        self.callback(os.sched_setaffinity, 0, cores)
        self._client_core, self._server_core = min(cores), max(cores)

    def keep(self, server):
        """Servers get one core and the client another, as if it were on another machine."""
        self.callback(server.stop)
        for thread in server.threads():
            os.sched_setaffinity(int(thread.name), {self._server_core})
        os.sched_setaffinity(0, {self._client_core})
        return server

    def greeting(self, command):
        rival = self.keep(Rival(self.folder, command))
        return Trial(rival, visits(Browser(rival, self.identities.new()), "/"))

    def behind_molly_brown(self, players):
        folder = self.folder / "molly"
        provide(folder, dataset(self.cache, players))
        front = self.enter_context(behind("molly-brown", folder, today=TODAY))
        return self.keep(Fronted(front, self.identities))

    def farkle(self, players, code=None):
        return self.serve(dataset(self.cache, players), code)

    def serve(self, database, code=None):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return self.keep(Farkle(folder, database, self.identities, code))


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (cost, pages, years, burst, longest, moderation, memory)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default all")
    parser.add_argument("--cache", type=Path, default=Path("bench/.data"))
    arguments = parser.parse_args()
    arguments.cache.mkdir(exist_ok=True)
    for name in arguments.parts or parts:
        with Bench(arguments.cache.resolve()) as bench:
            parts[name](bench)
