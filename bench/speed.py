"""Server CPU, latency, throughput and memory over real TLS. Linux only; docs/performance.md."""

import argparse
import asyncio
import os
import shutil
import tempfile
import time
from contextlib import ExitStack
from itertools import count, cycle, islice
from pathlib import Path
from statistics import mean, median, quantiles

from bench.subjects import (
    TODAY,
    Farkle,
    Fronted,
    Identities,
    Rival,
    dataset,
    provide,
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
    "/", "/leaderboard", f"/leaderboard/{YESTERDAY}", f"/leaderboard/{YESTERDAY}/2", "/tournament",
    "/tournament/2025-06", "/tournament/2025-06.csv", "/records", "/players/7", "/players/7/9",
    f"/games/{YESTERDAY}", f"/games/{YESTERDAY}/7", f"/games/{YESTERDAY}/7.json", "/feed",
    "/atom.xml", "/fair", "/rules", "/strategy", "/practice", "/xarkle", "/play", "/play/xarkle",
    "/play/account", f"/play/leaderboard/{TODAY}", "/averages", "/averages/2025-06/2",
    "/play/averages/2025-06", "/play/tournament", "/play/feed", "/play/drills", "/play/leagues",
    "/play/leagues/1", "/puzzle", "/odds/10/20000", f"/practice/beat-{YESTERDAY}-7/hint",
    f"/leaderboard/{YESTERDAY}.csv", "/averages/2025-06.csv",
]  # fmt: skip


class Trial:
    """One kind of request to one server. `before` runs ahead of each, unmeasured."""

    def __init__(self, server, requests, before=None):
        self.server, self.requests, self.before = server, requests, before
        self.cpu, self.latencies = [], []

    def run(self, batch):
        cpu = 0
        for size in [1] * batch if self.before else [batch]:
            if self.before:
                self.before()
                time.sleep(0.001)
            started = self.server.cpu_seconds()
            for _ in range(size):
                self.latencies.append(timed(self.requests))
            time.sleep(0.001)  # the server closes and logs after the client has its reply
            cpu += self.server.cpu_seconds() - started
        self.cpu.append(cpu / batch)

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


def finished_player(server):
    """A regular, with a month of games behind them and a league of twenty."""
    player = server.recruit()
    server.befriend(player)
    player.play(bold)
    return player


def cost(bench):
    capsule = bench.farkle(365, 100)
    trials = {}
    for name, command in rival_commands(bench.folder, capsule.data).items():
        rival = bench.keep(Rival(bench.folder, command))
        trials[name] = Trial(rival, visits(Browser(rival, bench.identities.new()), "/"))
    hello, player = trials["Jetforce hello, our key"], finished_player(capsule)
    trials["A ranked move"] = Trial(capsule, moves(capsule))
    if shutil.which("molly-brown"):
        molly = bench.behind_molly_brown(365, 100)
        trials["A ranked move behind molly-brown, both processes"] = Trial(molly, moves(molly))
    for path in ("/", "/leaderboard", "/tournament", "/play"):
        trials[f"`{path}`"] = Trial(capsule, visits(player, path))
    interleave(trials.values())
    heading("Request", "CPU ms", "Ratio", "Median ms", "p99 ms", "Peak MB")
    for name, trial in trials.items():
        row(
            *(name, ms(mean(trial.cpu)), f"{trial.against(hello):.2f}"),
            *(ms(median(trial.latencies)), ms(p99(trial.latencies))),
            f"{trial.server.megabytes('VmHWM'):.0f}",
        )
    capsule.nagle = True
    nagle = moves(capsule)
    latencies = [timed(nagle) for _ in range(200)]
    print(f"\nA move with Nagle on: median {ms(median(latencies))}, p99 {ms(p99(latencies))} ms.")


def history(bench):
    servers = [bench.farkle(365, players) for players in (100, 1000)]
    players = [finished_player(server) for server in servers]
    heading("A year of 1,000 against 100", "Warm CPU", "Cold CPU", "Cold latency")
    for path in PAGES:
        warm = [Trial(player.capsule, visits(player, path)) for player in players]
        cold = [Trial(trial.server, trial.requests, trial.server.chill) for trial in warm]
        interleave(warm, 5)
        interleave(cold, 1)
        waits = median(cold[1].latencies) / median(cold[0].latencies)
        ratios = (warm[1].against(warm[0]), cold[1].against(cold[0]), waits)
        row(f"`{path}`", *(f"{ratio:.2f}" for ratio in ratios))


def longest(bench):
    """The first use of each page after a start, and the review of a very long game."""
    starts = []
    capsule = bench.farkle(365, 100)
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


def crowd(bench):
    servers = [bench.farkle(1, players) for players in (100, 10_000)]
    place = f"/play/leaderboard/{TODAY}"
    heading("A day of 10,000 against 100", "CPU ms, 100", "CPU ms, 10,000", "Ratio")
    for name, requests in {
        "A ranked move": moves,
        "A player's own place": lambda server: visits(finished_player(server), place),
    }.items():
        small, large = trials = [Trial(server, requests(server)) for server in servers]
        interleave(trials)
        row(name, ms(mean(small.cpu)), ms(mean(large.cpu)), f"{large.against(small):.2f}")


def at_once(bench):
    capsule = bench.farkle(365, 100)
    players = [capsule.boards(4, f"127.0.1.{number}") for number in range(1, 101)]

    async def crowd_in():
        # One event loop: a hundred client threads would add a long tail of their own.
        return await asyncio.gather(*(capsule.time_moves(boards, 50) for boards in players))

    started = time.perf_counter()
    latencies = [latency for player in asyncio.run(crowd_in()) for latency in player]
    rate, middle = len(latencies) / (time.perf_counter() - started), median(latencies)
    print(
        f"\n100 players at once, {len(latencies):,} moves, no errors: {rate:.0f} a second, "
        f"median {ms(middle)} ms, p99 {ms(p99(latencies))} ms ({p99(latencies) / middle:.2f}×), "
        f"peak {capsule.megabytes('VmHWM'):.0f} MB."
    )


def memory(bench):
    capsule = bench.farkle(365, 1000)
    player = finished_player(capsule)
    pages = [visits(player, path) for path in PAGES]
    heading("Requests, half of them moves", "Resident MB")
    for done in islice(count(10_000, 10_000), 5):
        play = moves(capsule, 5_000)
        for page in islice(cycle(pages), 5_000):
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

    def behind_molly_brown(self, days, players):
        folder = self.folder / "molly"
        provide(folder, dataset(self.cache, days, players))
        front = self.enter_context(behind("molly-brown", folder, today=TODAY))
        return self.keep(Fronted(front, self.identities))

    def farkle(self, days, players):
        database = dataset(self.cache, days, players)
        return self.keep(Farkle(self.folder / database.stem, database, self.identities))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cost, longest, history, crowd, at_once, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default all")
    parser.add_argument("--cache", type=Path, default=Path("bench/.data"))
    arguments = parser.parse_args()
    arguments.cache.mkdir(exist_ok=True)
    for name in arguments.parts or parts:
        with Bench(arguments.cache.resolve()) as bench:
            parts[name](bench)
