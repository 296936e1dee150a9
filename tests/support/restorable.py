"""A capsule that is backed up and restored while its players stay connected."""

import re
from datetime import timedelta

from tests.support.browser import Browser
from tests.support.local import Local

CODE = r"\w{4}(-\w{4})+"
MEMBERS = "/play/leagues/1/members"
DAY = timedelta(days=1)


class Capsule:
    """Its players stay connected through each restore."""

    origin, base = Local.origin, ""

    def __init__(self, folder, farkle):
        self.folder, self._farkle = folder, farkle
        self.local = Local(folder / "farkle.db")

    def send(self, *request):
        return self.local.send(*request)

    def newcomer(self):
        return Browser(self, self.local.newcomer().identity)

    def player(self, name):
        return self.newcomer().sign_up(name)

    def run(self, *arguments):
        result = self._farkle(*arguments, "--data-dir", self.folder)
        assert result.exit_code == 0, result.output
        return result.stdout

    def back_up(self, name="backup"):
        self.run("backup", file := self.folder.with_name(f"{name}.tar.gz"))
        return file

    def restore(self, file, into=None):
        self.local.app.close()
        self.folder = into or self.folder
        said = self.run("restore", file, "--yes")
        assert "is sound" in self.run("check")
        self.local = Local(self.folder / "farkle.db")
        return said


def second_device(capsule, player):
    code = re.search(CODE, player.follow("/play/account", "Link another").text)[0]
    device = capsule.newcomer()
    assert "Hello" in device.follow("/play", "Enter a code", code)
    return device


def remove(player, device):
    page = player.get(f"/play/account/remove/{device.identity.fingerprint}")
    assert "is removed" in player.get(page.links[0][0], "yes")


def rows(capsule):
    """All that is stored, except the calendar, the last numbers and what follows from the rest."""
    db = capsule.local.store.db
    apart = {"capsule", "days", "last_numbers", "attendance", "trophies", "house_scores"}
    return {name: set(db.execute(f"SELECT * FROM {name}")) for name in {*db.table_names()} - apart}


def play_days(clock, player, days):
    for _ in range(days):
        clock.tick(DAY)
        player.play()
