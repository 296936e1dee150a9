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

from bench.paths import reading_paths
from bench.subjects import (
    TODAY,
    Farkle,
    Fronted,
    Identities,
    Rival,
    dataset,
    provide,
    release,
    rival_commands,
)
from tests.support.browser import Browser, bold
from tests.support.fronts import behind

ROUNDS = 40
BATCH = 40
FEWEST_MOVES_A_GAME = 18
PAGE_ROUNDS = 10
BURST = 100
COLD_STARTS = 3
LISTED = 10_000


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


def interleave(trials, batch=BATCH, rounds=ROUNDS):
    for trial in trials:
        trial.run(min(5, batch))
        trial.cpu, trial.latencies = [], []
    for _ in range(rounds):
        for trial in trials:
            trial.run(batch)


def visits(browser, path):
    while True:
        page = browser.get(path)
        assert page.status in (10, 30) or (page.status == 20 and page.text), page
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


def cost(bench):
    """A move, beside the last release's and beside other servers' least work."""
    code = release(bench.cache)
    database = dataset(bench.cache, 50, code=code)
    capsule, trials = bench.serve(database), {}
    for name, command in rival_commands(bench.folder, capsule.data).items():
        trials[name] = bench.greeting(command)
    hello, released = trials["Jetforce hello, our key"], bench.serve(database, code)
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
    """Every route that only reads, in hello worlds, and then a burst of the dearest three."""
    young, old, busy = (bench.farkle(*each).veteran() for each in ((50, 1), (50, 10), (500, 1)))
    hello = bench.greeting(
        rival_commands(bench.folder, old.capsule.data)["Jetforce hello, our key"]
    )
    heading("Hello worlds", "Year one", "Year ten", "Year ten, cold", "Year one, 500 a day")
    costs = {}
    for route, path in reading_paths(old).items():
        cold = first_visit(old, path)
        trials = [
            Trial(each.capsule, visits(each, reading_paths(each)[route]))
            for each in (young, old, busy)
        ]
        interleave([hello, *trials], batch=2, rounds=PAGE_ROUNDS)
        first, costs[path], crowded = (trial.against(hello) for trial in trials)
        figures = (first, costs[path], cold / mean(hello.cpu), crowded)
        row(f"`{route}`", *(f"{each:.1f}" for each in figures))
    heading(f"In year ten, {BURST} at once of", "Longest wait, ms", "Its CPU ms", "Peak MB")
    for path in sorted(costs, key=costs.get, reverse=True)[:3]:
        waits, cpu = zip(*waits_in_burst(old, path), strict=True)
        row(f"`{path}`", ms(max(waits)), ms(max(cpu)), f"{old.capsule.megabytes('VmHWM'):.0f}")


def first_visit(player, path):
    """The CPU time that a page takes if it is the first after a start, as a median."""
    server = player.capsule
    trial = Trial(server, visits(player, path))
    for _ in range(COLD_STARTS):
        server.stop()
        server.start()
        server.pin(server.core)
        server.settle()
        player.get("/robots.txt")
        trial.run(1)
    return median(trial.cpu)


def waits_in_burst(player, path, burst=BURST):
    """The wall and CPU time of each move that another player makes meanwhile."""
    server, started = player.capsule, time.perf_counter()
    play = Trial(server, moves(server, 600))
    with ThreadPoolExecutor(burst) as pool:
        requests = [
            pool.submit(server.drain, path, player.identity, "127.0.0.2") for _ in range(burst)
        ]
        while not all(request.done() for request in requests):
            play.run(1)
            # Ever longer pauses let the moves last through a burst of downloads.
            time.sleep(max(0, time.perf_counter() - started - 3) / 50)
    assert {request.result() for request in requests} == {20}
    return zip(play.latencies, play.cpu, strict=True)


def listing(bench):
    """Another player's moves while a folder of the site is being listed."""
    site = Path(tempfile.mkdtemp(dir=bench.folder))
    for folder in ("files", "links"):
        (site / folder).mkdir(mode=0o755)
    for name in (f"photo-{number}.jpg" for number in range(LISTED)):
        (site / "files" / name).touch(mode=0o644)
        (site / "links" / name).symlink_to(f"../files/{name}")
    flags = ("--base-path", "/farkle", "--site", site)
    capsule = bench.serve(dataset(bench.cache, 50, code=release(bench.cache)), flags=flags)
    visitor = capsule.recruit()
    heading(f"A listing of {LISTED:,}", "CPU ms", "Longest wait, ms", "Its CPU ms")
    for folder in ("files", "links"):
        alone = Trial(capsule, visits(visitor, f"/{folder}/"))
        alone.run(3)
        waits, cpu = zip(*waits_in_burst(visitor, f"/{folder}/", burst=1), strict=True)
        row(folder, ms(alone.cpu[0]), ms(max(waits)), ms(max(cpu)))


def longest(bench):
    """A start, and the review of a very long game."""
    starts = []
    capsule = bench.farkle(50)
    player, marathon = capsule.recruit(), capsule.marathon()
    for _ in range(5):
        capsule.stop()
        started = time.perf_counter()
        capsule.start()
        starts.append(time.perf_counter() - started)
    print(f"\nStart-up: {median(starts):.2f} s.")
    print(f"The review of a game of 60 rolls: {ms(first_visit(player, marathon))} ms of CPU.")


def moderation(bench):
    """Moves go on, each one checked, while the operator bans and voids."""
    capsule = bench.farkle(500)
    play, farkle = moves(capsule, 6_000), Path(sys.executable).with_name("farkle")
    heading("While the operator runs", "Moves", "Slowest ms")
    for command in ("player ban 7", "player unban 7", "void 2035-12-01", "unvoid 2035-12-01"):
        arguments, latencies = [farkle, *command.split(), "--data-dir", capsule.data], []
        with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as operator:
            while operator.poll() is None:
                latencies.append(timed(play))
        assert operator.returncode == 0
        row(f"`farkle {command}`", len(latencies), ms(max(latencies)))


def memory(bench):
    capsule = bench.farkle(500)
    player = capsule.veteran()
    pages = [visits(player, path) for path in reading_paths(player).values()]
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
        server.pin(self._server_core)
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

    def farkle(self, players, years=1):
        return self.serve(dataset(self.cache, players, years))

    def serve(self, database, code=None, flags=()):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return self.keep(Farkle(folder, database, self.identities, code, flags))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cost, pages, listing, longest, moderation, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default all")
    parser.add_argument("--cache", type=Path, default=Path("bench/.data"))
    arguments = parser.parse_args()
    arguments.cache.mkdir(exist_ok=True)
    for name in arguments.parts or parts:
        with Bench(arguments.cache.resolve()) as bench:
            parts[name](bench)
