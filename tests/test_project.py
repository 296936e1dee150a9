"""The docs against the product, and the product as it is installed."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
from packaging.requirements import Requirement

from bench.paths import reading_paths
from bench.subjects import TODAY
from capsule.cli.main import farkle
from capsule.pages import routes
from capsule.rules.days import EARLIEST
from capsule.settings import Settings

ROOT = Path(__file__).parent.parent
UNITS = ROOT / "deploy/systemd"


def test_every_link_in_the_docs_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(
            r'(?:\]\(|src=")(?!http)([^)#"]*)#?([^)"]*)', page.read_text()
        ):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall("(?m)^#+ (.*)", target.read_text().lower())
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], (
                    anchor
                )


def test_no_pin_or_cap_binds_a_python_that_it_may_have_no_wheels_for():
    pins = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if line[0] != "#"]
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for each in map(Requirement, pins + [line for line in declared if "numpy<" in line]):
        assert not each.marker.evaluate({"python_version": "3.99", "platform_machine": "x86_64"})


def commands(command, name):
    if not isinstance(command, click.Group):
        yield name, command
    for word, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{name} {word}")


@pytest.mark.parametrize(("name", "command"), list(commands(farkle, "farkle")))
def test_every_command_and_option_is_documented(name, command):
    manual = (ROOT / "docs/commands.md").read_text()
    assert f"| `{name}" in manual
    for option in command.params:
        if isinstance(option, click.Option):
            assert f"`{option.opts[0]}`" in manual.partition("## Options")[2]
            variable = "FARKLE" + option.opts[0][1:].upper().replace("-", "_")
            assert option.envvar is None or variable in option.envvar


def test_every_url_and_table_is_documented(local):
    urls = set(re.findall("`(/[^`]*)`", (ROOT / "docs/urls.md").read_text()))
    assert urls == set(routes.table(Settings()))
    schema = (ROOT / "docs/database.md").read_text()
    tables = {*local.store.db.table_names(), *local.store.db.view_names()} - {"_sqlite_migrations"}
    assert {table for table in tables if f"| `{table}` |" not in schema} == set()
    local.score(local.player("Ada"), "2026-12-25", 3)
    for query in re.findall(r"(?s)SELECT.*?;", schema):
        assert local.store.db.execute(query).fetchall()


@pytest.mark.skipif(
    "INSTALLED_FARKLE" not in os.environ, reason="no built wheel: .ci/run makes one"
)
def test_an_installed_wheel_plays_a_whole_game(start, tmp_path):
    live = start(command=[os.environ["INSTALLED_FARKLE"], "serve"], cwd=tmp_path)
    ada = live.player("Ada")
    assert "You scored" in ada.play()
    assert ada.follow("/play/xarkle", "Play the computer").moves


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_the_user_units_are_valid(tmp_path):
    units = [tmp_path / unit.name for unit in UNITS.glob("user/*.service")]
    for unit in units:
        text = (UNITS / "user" / unit.name).read_text()
        unit.write_text(text.replace("%h/farkle/farkle", str(UNITS / "user/farkle")))
    verified = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert (len(units), verified.returncode) == (2, 0) and "farkle" not in verified.stderr


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_the_units_are_valid_and_sandboxed(tmp_path):
    program = shlex.quote(str(Path(sys.executable).with_name("farkle")))
    units = [tmp_path / unit.name for unit in UNITS.glob("farkle*.[st]*")]
    for unit in units:
        unit.write_text((UNITS / unit.name).read_text().replace("/opt/farkle/bin/farkle", program))
    verified = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert (len(units), verified.returncode) == (3, 0)
    assert "farkle" not in verified.stderr
    for service in UNITS.glob("*.service"):
        command = ["systemd-analyze", "security", "--offline=true", "--threshold=20", service]
        assert subprocess.run(command, capture_output=True).returncode == 0


@pytest.mark.parametrize("view", ["games", "players"])
def test_the_manual_names_the_columns_that_a_view_leaves_out(local, view):
    manual, db = (ROOT / "docs/database.md").read_text(), local.store.db
    claim = re.search(rf"^\| `{view}` .* the columns of (.*)", manual, re.MULTILINE)[1]
    table, *left_out = re.findall(r"`(\w+)`", claim)
    assert set(db[table].columns_dict) - set(db[view].columns_dict) == set(left_out)


def test_the_benchmark_has_an_address_for_each_reading_route_and_years_that_count():
    paths = reading_paths(SimpleNamespace(league_key="a" * 16, other_certificate="ab" * 32))
    assert "/play/account/data.json" in paths
    for route, path in paths.items():
        assert re.fullmatch(routes.pattern(route), path.rstrip("/")), route
    assert TODAY.replace(year=TODAY.year - 10) >= EARLIEST.date()
