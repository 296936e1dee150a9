"""Random histories of play, upkeep and mishaps, each held against a ledger of what is fair."""

import json
import os
import re
import shutil
import tempfile
from collections import Counter
from copy import deepcopy
from datetime import date
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.histories.host import HOUR, OPENING, Host
from tests.histories.ledger import DAY, Account, Ledger
from tests.support.browser import Browser
from tests.support.local import Certificate

LONG_RUN = int(os.environ.get("HISTORIES", "0"))
# These problems do not claim that a start would fail.
HARMLESS = ("No server is running", "There is no backup", "The newest backup is dated")
ANY = st.integers(0, 11)
ACTS = st.sampled_from(["rename", "ban", "unban", "unlock", "delete"])
HOURS = st.sampled_from([2, 7, 13, 24, 48])
DONE = Counter()


class Histories(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.patch, self.root = pytest.MonkeyPatch(), Path(tempfile.mkdtemp())
        self.numbers = count(1)
        self.host = Host(self.new_path(), self.patch)
        self.ledger = Ledger(self.today)
        self.saved = []  # each file that can be restored, with its ledger

    def teardown(self):
        self.host.stop()
        self.patch.undo()
        shutil.rmtree(self.root)

    @property
    def today(self):
        return self.host.now.date()

    def new_path(self):
        return self.root / str(next(self.numbers))

    def keep(self, file):
        self.saved.append((file, deepcopy(self.ledger)))

    def present(self):
        return {who: each for who, each in self.ledger.accounts.items() if not each.deleted}

    @initialize(hours=HOURS)
    def open_with_two_players(self, hours):
        DONE["histories"] += 1
        self.sign_up(), self.sign_up()
        self.play(10, absent=None)
        self.back_up()
        self.serve_quietly(hours)

    @rule()
    def start(self):
        """If the start is refused, do as its message says."""
        if self.host.app:
            return
        problems = json.loads(self.host.run("status", "--json").stdout)["problems"]
        started = self.host.start()
        DONE["starts"] += 1
        if started.exit_code:
            assert not all(each.startswith(HARMLESS) for each in problems), started.output
            advice = re.search(r"run `farkle (forget-key)`|(\S+) is .* Delete it", started.stderr)
            self.host.must(advice[1]) if advice[1] else Path(advice[2]).unlink()
            assert self.host.start().exit_code == 0
            DONE["refused starts"] += 1
        self.ledger.first_open = self.today

    @rule(hours=HOURS)
    def stop(self, hours):
        self.host.stop()
        self.host.move_clock(hours * HOUR)

    @rule(hours=HOURS)
    def serve_quietly(self, hours):
        self.start()
        for _ in range(hours):
            self.host.move_clock(HOUR)
            self.ledger.serve_the_hour_before(self.host.now)

    @precondition(lambda self: len(self.ledger.accounts) < 4)
    @rule()
    def sign_up(self):
        self.start()
        number = next(self.numbers)
        who, name = Certificate(f"{number:064x}"), f"Player{number}"
        self.ledger.accounts[who] = Account(Browser(self.host, who).sign_up(name).id, name)

    @rule(most=st.sampled_from([1, 10]), absent=st.none() | ANY)
    def play(self, most, absent):
        self.start()
        for at, (who, account) in enumerate(self.present().items()):
            if account.banned or (absent is not None and at == absent % 4):
                continue
            browser, game = Browser(self.host, who), (account.id, self.today)
            page = browser.board()
            for _ in range(most):
                if not page.moves:
                    break
                move = int(re.match(r"# Round (\d+)", page.text)[1]), page.dice
                page = browser.open(page.link("Bank"))
                assert page.status == 20
                self.ledger.moves.setdefault(game, set()).add(move)
                DONE["moves"] += 1
            if "# You scored" in page:
                self.ledger.finished.add(game)

    @rule(absent=st.none() | ANY)
    def play_and_serve_a_day(self, absent):
        self.play(10, absent)
        self.serve_quietly(24)

    @rule(act=ACTS, which=ANY)
    def moderate(self, act, which):
        if not self.present():
            return
        account = pick(list(self.present().values()), which)
        name = f"Renamed{next(self.numbers)}"
        more = {"rename": [name], "delete": ["--yes"]}.get(act, [])
        self.host.must("player", act, f"id:{account.id}", *more)
        changes = {
            "ban": {"banned": True},
            "unban": {"banned": False},
            "rename": {"name": name, "locked": True},
            "unlock": {"locked": False},
            "delete": {"deleted": True},
        }
        vars(account).update(changes[act])

    @rule(ago=st.integers(0, 1), is_void=st.booleans())
    def void(self, ago, is_void):
        day = max(self.today - ago * DAY, OPENING.date())
        self.host.must("void" if is_void else "unvoid", day)
        (self.ledger.void_days.add if is_void else self.ledger.void_days.discard)(day)

    @rule()
    def back_up(self):
        result = self.host.run("backup", file := self.new_path())
        assert result.exit_code == 0 or "holds no key" in result.stderr, result.output
        self.keep(file)

    @rule(which=ANY)
    def restore(self, which):
        self.host.stop()
        file, ledger = pick(self.saved[::-1], which)
        said = self.host.must("restore", "--yes", file)
        self.check_what_a_restore_says(said, ledger)
        self.keep(Path(re.search(r"before is in (.*)\.", said)[1], "farkle.db"))
        self.take_up(ledger, said)

    @rule(act=ACTS, which=ANY, backup=ANY)
    def moderate_restore_and_undo_that(self, act, which, backup):
        self.moderate(act, which)
        self.restore(backup)
        self.restore(0)

    def check_what_a_restore_says(self, said, ledger):
        stated = re.findall("(?m)^  (.*)", said)
        assert sorted(stated) == sorted(self.ledger.differences(ledger)), said
        assert not re.search("(?m)^farkle ", said)
        DONE["differences"] += len(stated)

    def take_up(self, ledger, said):
        DONE["restores"] += 1
        self.ledger = deepcopy(ledger)
        self.ledger.restore(self.today)
        voided = re.findall(r"(?m)^(\S+) (?:stays|becomes) void", said)
        self.ledger.void_days.update(map(date.fromisoformat, voided))
        if self.ledger.first_open > self.today:  # It was saved while the clock ran ahead.
            self.rewind()

    @rule(which=st.none() | ANY, is_installed=st.booleans())
    def move_to_a_new_folder(self, which, is_installed):
        """A planned move takes a last backup. After a disaster there is only an earlier one."""
        self.host.stop()
        if which is None:
            self.back_up()
        file, ledger = pick(self.saved[::-1], which or 0)
        self.host.folder = self.new_path()
        if is_installed:
            assert self.host.start().exit_code == 0
            self.host.stop()
        said = self.host.must("restore", file)
        assert not re.search("(?m)^  ", said)
        self.take_up(ledger, said)

    @rule(stopped=st.just(0) | HOURS)
    def copy_the_folder(self, stopped):
        """As `cp -r` does, which dates every file now."""
        self.stop(stopped)
        self.host.folder = shutil.copytree(self.host.folder, self.new_path())
        for file in self.host.folder.rglob("*"):
            os.utime(file, (self.host.now.timestamp() + 0.25,) * 2)
        self.ledger.doubted.add(self.ledger.first_open)
        DONE["copies"] += 1
        self.start()

    @rule(name=st.sampled_from(["server.key", "server.crt"]), is_damaged=st.booleans())
    def lose_the_key(self, name, is_damaged):
        file = self.host.folder / name
        file.write_text("junk") if is_damaged else file.unlink(missing_ok=True)

    @rule(
        ahead=st.sampled_from([1, 3, 365]),
        meanwhile=st.lists(st.sampled_from(["play", "serve", "back up", "stop"]), max_size=3),
    )
    def run_the_clock_ahead_and_rewind(self, ahead, meanwhile):
        self.start()
        self.host.move_clock(ahead * DAY)
        self.ledger.first_open = self.today
        steps = {
            "play": lambda: self.play(10, None),
            "serve": lambda: self.serve_quietly(24),
            "back up": self.back_up,
            "stop": self.host.stop,
        }
        for step in meanwhile:
            steps[step]()
        self.host.move_clock(-ahead * DAY)
        self.rewind()

    def rewind(self):
        if copy := re.search(r"as it was is in (.*)\.", self.host.must("rewind", "--yes")):
            self.keep(Path(copy[1]))
        self.ledger.rewind(self.today)
        self.host.give_the_timer_a_turn()
        DONE["rewinds"] += 1

    @invariant()
    def every_answered_move_is_stored(self):
        DONE["steps"] += 1
        stored = "SELECT player_id, day, round, dice FROM rolls WHERE outcome = 'bank'"
        assert set(self.host.query(stored)) == {
            (id, str(day), *move)
            for (id, day), moves in self.ledger.moves.items()
            for move in moves
        }

    @invariant()
    def a_streak_breaks_only_and_always_over_a_day_that_was_served_and_missed(self):
        for account in self.present().values() if self.host.app else ():
            if not account.banned:
                shown = re.search(r"Streak: (\d+)", self.host.get(f"/players/{account.id}").text)
                shortest, longest = self.ledger.streaks(account, self.today)
                assert shortest <= int(shown[1] if shown else 0) <= longest, (
                    self.host.now,
                    self.ledger,
                )

    @invariant()
    def check_passes(self):
        self.host.must("check")


def pick(things, which):
    return things[which % len(things)]


@pytest.mark.usefixtures("farkle")  # which clears the environment of settings
def test_no_history_loses_a_move_or_a_streak_or_is_told_an_untruth(capfd):
    how = settings(max_examples=LONG_RUN or 16, stateful_step_count=25, derandomize=not LONG_RUN)
    run_state_machine_as_test(Histories, settings=how)
    assert all(DONE[each] for each in ("restores", "differences", "rewinds", "copies")), DONE
    if LONG_RUN:
        with capfd.disabled():
            print(dict(DONE))


RARE_HISTORIES = {
    "a copy that is made late on the day of a long stop": [
        ("open_with_two_players", 13),
        ("copy_the_folder", 13),
        ("serve_quietly", 24),
    ],
    "a late restore of the copy that a rewind saved": [
        ("open_with_two_players", 2),
        ("run_the_clock_ahead_and_rewind", 365, ["stop"]),
        ("play_and_serve_a_day", None),
        ("restore", 0),
        ("serve_quietly", 24),
    ],
}


@pytest.mark.usefixtures("farkle")
@pytest.mark.parametrize("name", RARE_HISTORIES)
def test_nor_does_one_that_is_too_rare_for_a_short_run(name, request):
    history = Histories()
    request.addfinalizer(history.teardown)
    for step, *arguments in RARE_HISTORIES[name]:
        getattr(history, step)(*arguments)
        history.a_streak_breaks_only_and_always_over_a_day_that_was_served_and_missed()
