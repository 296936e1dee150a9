import pytest

from tests.support.browser import invitation
from tests.support.restorable import DAY, MEMBERS, Capsule, play_days, remove, rows, second_device


@pytest.fixture
def capsule(tmp_path, farkle, clock):
    capsule = Capsule(tmp_path / "data", farkle)
    yield capsule
    capsule.local.app.close()


@pytest.fixture
def eventful(capsule, clock):
    """A backup, what it held, and the players. Much has happened since."""
    players = ada, bob, cy, di = [capsule.player(name) for name in ("Ada", "Bob", "Cy", "Di")]
    stolen = second_device(capsule, cy)
    ada.open(ada.play().link("Say something"), "Hello")
    bob.follow(invitation(ada.follow("/play/leagues", "Start a league", "Club")), "Join")
    backup, before = capsule.back_up(), rows(capsule)
    play_days(clock, ada, 3)
    ada.follow(MEMBERS, "Remove Bob", "yes")
    remove(cy, stolen)
    di.follow("/play/account", "Delete your", "Di")
    capsule.player("Eve").follow("/play/xarkle", "Play the computer")
    for command in ("player ban Bob", "player ban Eve", "player hush Ada", "void yesterday"):
        capsule.run(*command.split())
    capsule.run("void", "2026-12-25", "Ada"), capsule.run("player", "rename", "Cy", "Cy O'Hare")
    (capsule.folder / "pages/notice.gmi").write_text("Later")
    clock.tick(DAY)
    ada.get("/play")
    return backup, before, (*players, stolen)
