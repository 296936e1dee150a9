import gzip
import re
import sqlite3
import tarfile
from contextlib import closing

import pytest
from sqlite_utils import Database

from capsule.store.migrations import migrations
from tests.support.browser import bold
from tests.support.files import contents


@pytest.fixture
def run(farkle, tmp_path):
    return lambda *arguments: farkle(*arguments, env={"FARKLE_DATA_DIR": str(tmp_path / "data")})


def test_backup_under_a_running_server_and_restore(live, run, farkle, tmp_path):
    ada, backup = live.player("Ada"), tmp_path / "backup.tar.gz"
    ada.get(bold(ada.board()))
    key = (live.data / "server.key").read_bytes()
    assert run("backup", backup).exit_code == run("backup", backup).exit_code == 0
    assert backup.stat().st_mode & 0o077 == 0
    ada.play()
    assert "A running server" in run("restore", backup).stderr
    live.process.kill()
    live.stop()

    restored = run("restore", "--yes", backup)
    assert f"It holds 1 game, up to {live.today}." in restored.stdout
    kept = re.search(r"before is in (.*)\.", restored.stdout)[1]
    with closing(sqlite3.connect(f"{kept}/farkle.db")) as db:
        assert db.execute("SELECT finished FROM games").fetchall() == [(1,)]
    live.start()
    assert ada.board().moves

    elsewhere = tmp_path / "new server"
    assert farkle("restore", backup, "--data-dir", elsewhere).exit_code == 0
    assert (elsewhere / "server.key").read_bytes() == key
    assert "Ada" in farkle("player", "list", "--data-dir", elsewhere).stdout
    assert (
        "the database to"
        in farkle("restore", "--yes", f"{kept}/farkle.db", "--data-dir", elsewhere).stdout
    )
    assert (elsewhere / "server.key").read_bytes() == key


def test_a_bad_backup_changes_nothing_and_a_backup_overwrites_nothing_else(live, run, tmp_path):
    live.player("Ada")
    live.stop()
    backup = tmp_path / "backup.tar.gz"
    run("backup", backup)
    good, files = backup.read_bytes(), contents(live.data)
    database = files[live.data / "farkle.db"]
    flipped = good[:-6] + bytes([good[-6] ^ 1]) + good[-5:]
    for bad in (b"", b"hello", good[: len(good) // 2], flipped, database[:20_000]):
        backup.write_bytes(bad)
        result = run("restore", backup)
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
        assert "not a usable backup" in result.stderr
    backup.write_bytes(gzip.compress(b"precious"))
    for other in (backup, live.data / "farkle.db"):
        assert "is not a backup" in run("backup", other).stderr
    assert "missing or not writable" in run("backup", tmp_path / "no/file").stderr
    assert contents(live.data) == files


@pytest.mark.parametrize(
    ("tampering", "finding"),
    [
        ("UPDATE daily_games SET score = score + 50", "score is stored as"),
        ("UPDATE rolls SET dice = '111111' WHERE round = 3", "round 3, roll 1 differs: dice"),
        ("DELETE FROM rolls WHERE round = 10", "round 10, roll 1 is missing"),
        ("INSERT INTO attendance VALUES (1, 9, '2026-12-24', 9, 9)", "attendance disagrees"),
        ("DELETE FROM accounts", "refers to a missing row"),
    ],
)
def test_check_finds_tampering(local, farkle, tampering, finding):
    local.player("Ada").play(bold)
    assert "every game (1) replays" in farkle("check", "--data-dir", local.path.parent).stdout
    with closing(sqlite3.connect(local.path)) as db, db:
        db.execute(tampering)
    result = farkle("check", "--data-dir", local.path.parent)
    assert result.exit_code == 1
    assert finding in result.stdout


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE attendance SET games = 999",
        "UPDATE attendance SET longest_streak = 9",
        "UPDATE trophies SET gold = 9",
        "UPDATE accounts SET banned = 1 WHERE id = 1",
        "UPDATE accounts SET look = 'x', name_key = id",
        "UPDATE daily_games SET score = 50, round = 2, finished = 0, luck = 1, decisions = -1",
        "UPDATE xarkle_seats SET result = 'won'",
        "UPDATE xarkle_tables SET events = 0, status = 'waiting'",
    ],
)
def test_check_finds_every_wrong_figure_and_repair_rebuilds_it(local, farkle, clock, tampering):
    ada, bob = local.player("Ada"), local.player("Bob")
    for _ in range(2):
        clock.tick(24 * 60 * 60)
        ada.play(), bob.play()
    bob.follow("/play/xarkle", "Play the computer")
    paths = ("/records", "/players/1", "/tournament", "/leaderboard")
    before, folder = [local.get(path).text for path in paths], local.path.parent
    local.store.db.execute(tampering)
    assert "--repair" in farkle("check", "--data-dir", folder).stderr
    assert farkle("check", "--repair", "--data-dir", folder).exit_code == 0
    assert "is sound" in farkle("check", "--data-dir", folder).stdout
    assert ([local.get(path).text for path in paths] == before) == ("banned" not in tampering)


def test_a_mistyped_data_folder_is_not_created(run, tmp_path):
    assert "There is no database" in run("check").stderr
    assert not (tmp_path / "data").exists()


def test_moderation_shows_on_the_pages_at_once(live, run):
    ada, bob = live.player("Ada"), live.player("Bob")
    ada.play(), bob.play()
    live.skip(24 * 60 * 60)
    paths = [f"/leaderboard/{live.today}", f"/tournament/{live.today:%Y-%m}", "/records"]
    before = [live.get(path).text for path in paths]
    move = ada.board().moves[0]

    assert run("player", "ban", "ADA").exit_code == 0
    assert not any("Ada" in live.get(path) for path in [*paths, "/", "/feed"])
    assert "1,Bob,5," in live.get(f"{paths[1]}.csv")
    assert live.get("/players/1").status == live.get(f"/games/{live.today}/1").status == 51
    assert "suspended" in ada.open(move)
    assert re.search("Ada .* banned", run("player", "list").stdout)
    assert run("check").exit_code == 0

    assert run("player", "unban", "1").exit_code == 0
    assert [live.get(path).text for path in paths] == before

    assert "is taken" in run("player", "rename", "Ada", "bob").stderr
    assert run("player", "rename", "Ada", "Grace").exit_code == 0
    assert all("Grace" in live.get(path) for path in paths)

    code = re.search(r": (\S+)", run("player", "recover", "Grace").stdout)[1]
    assert "Hello, Grace" in live.newcomer().follow("/play", "Enter a code", code)
    assert "There is no player" in run("player", "ban", "Nobody").stderr


def test_a_name_that_is_another_players_number_is_not_guessed_at(local, farkle):
    players = [local.player(f"P{number}") for number in range(10)]
    players[0].follow("/play/account", "Change your name", "10")
    assert "id:10 or id:1." in farkle("player", "ban", "10", "--data-dir", local.path.parent).stderr
    assert "P9" in farkle("player", "ban", "id:10", "--data-dir", local.path.parent).stdout


def test_an_emptied_database_is_neither_sound_nor_backed_up(run, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/farkle.db").touch()
    assert "is empty" in run("check").stderr
    assert "is empty" in run("backup", tmp_path / "backup.tar.gz").stderr
    assert not (tmp_path / "backup.tar.gz").exists()


def test_a_backup_migrates_neither_the_database_nor_its_copy(run, tmp_path):
    (tmp_path / "data").mkdir()
    with Database(tmp_path / "data/farkle.db") as old:
        migrations.apply(old, stop_before="xarkle")
    assert run("backup", tmp_path / "backup.tar.gz").exit_code == 0
    with tarfile.open(tmp_path / "backup.tar.gz") as archive:
        copy = archive.extractfile("farkle.db").read()
    assert b"xarkle_tables" not in copy + (tmp_path / "data/farkle.db").read_bytes()


def test_a_command_that_succeeds_writes_nothing_to_stderr(live, run, tmp_path):
    """Cron would mail it."""
    live.player("Ada").play()
    live.stop()
    backup = tmp_path / "backup.tar.gz"
    words = ["check", "check --repair", "check-settings", "rewind", "renew", "player list"]
    commands = [*map(str.split, words), ["backup", backup], ["prune", tmp_path]]
    for command in [*commands, ["restore", "--yes", backup, "--timezone", "Asia/Tokyo"]]:
        result = run(*command)
        assert (result.exit_code, result.stderr) == (0, ""), command
