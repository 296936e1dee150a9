"""`farkle status`."""

import errno
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import click
from cryptography import x509

from capsule.app.timekeeper import calendar_complaint
from capsule.cli import options
from capsule.cli.errors import in_one_line
from capsule.cli.keys import key_in_use
from capsule.cli.serve import check_start, serve
from capsule.clock import Clock
from capsule.pages.kit.templates import say
from capsule.rules.days import DAY, EARLIEST
from capsule.server.listeners import CannotListen, try_listening
from capsule.server.probe import probe
from capsule.store.faults import StorageFault, reading_values
from capsule.store.files.folder import DataFolder
from capsule.store.files.listening import Listening
from capsule.store.upkeep import audit, census
from capsule.store.upkeep.certificate import KeyPair, expiry_warning
from capsule.store.upkeep.opening import existing_store
from capsule.store.upkeep.server_key import ServerKey

_WEEK = 7
_OLDEST_BACKUP = 2 * DAY
_CLOCK_SLIP = timedelta(hours=1)
_LOCK_PATIENCE = 2.0
_LEAST_ROOM = 50_000_000

Report = dict[str, Any]


@click.command()
@options.data_dir
@options.any_certfile
@options.any_keyfile
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@click.pass_obj
def status(
    clock: Clock, folder: DataFolder, certfile: Path | None, keyfile: Path | None, as_json: bool
) -> None:
    """Show how the capsule is doing. Exits 1 if it needs you."""
    named = options.named_keys(certfile, keyfile)
    report: Report = {
        "serving": folder.is_served(),
        "answered": None,
        "certificate_expires": None,
        "problems": [],
    }
    with _noting(report):
        _add_server(report, folder, named, clock())
    with _noting(report):
        _add_database(report, folder, clock())
        _try_a_move(folder)
    with _noting(report):
        _try_a_start(folder, named)
    if folder.path.exists() and shutil.disk_usage(folder.path).free < _LEAST_ROOM:
        report["problems"].append("The disk is nearly full.")
    click.echo(json.dumps(report, indent=1) if as_json else "\n".join(_lines(report)))
    raise SystemExit(1 if report["problems"] else 0)


@contextmanager
def _noting(report: Report) -> Iterator[None]:
    try:
        with in_one_line():
            yield
    except click.ClickException as error:
        if error.message not in report["problems"]:
            report["problems"].append(error.message)


def _try_a_start(folder: DataFolder, named: KeyPair | None) -> None:
    """The next start goes as the last did, unless a settings file says how `serve` is run."""
    flags = ["--data-dir", str(folder.path)]
    has_settings = click.get_current_context().find_root().params["settings"]
    if not has_settings or Listening.was_mounted(folder):
        key = key_in_use(folder, named)
        if key.is_named:
            flags += ["--certfile", str(key.files.certificate), "--keyfile", str(key.files.key)]
        check_start(serve.make_context("serve", flags).params, key.state == "unneeded")
        return
    check_start(given := serve.make_context("serve", flags).params)
    # `check-settings` leaves these two out, because the installer runs it before the service has
    # made the socket's folder, and while an earlier server may still hold the port.
    socket, last = given["scgi"] or given["fastcgi"], Listening.last(folder)
    if socket and not socket.parent.exists():
        raise CannotListen(f"Cannot listen on {socket}: {os.strerror(errno.ENOENT)}.")
    if not socket and last and last.port != given["port"]:
        try_listening(given["host"], given["port"])


def _add_server(report: Report, folder: DataFolder, named: KeyPair | None, now: datetime) -> None:
    if not report["serving"]:
        report["problems"].append("No server is running.")
    elif listening := Listening.announced(folder):
        try:
            served = probe(listening)
        except OSError:
            report |= {"serving": False, "answered": False}
            report["problems"].append("The server is running, but does not answer. Restart it.")
            return
        report["answered"] = True
        if served:
            report["certificate_expires"] = str(served.not_valid_after_utc.date())
            _check_certificate(report, served, key_in_use(folder, named), now)


def _check_certificate(
    report: Report, served: x509.Certificate, key: ServerKey, now: datetime
) -> None:
    keys = key.files
    if key.state == "no_certificate":
        report["problems"].append(f"{keys.certificate} is missing. A restart makes a new one.")
    elif key.state == "sound" and keys.read_certificate() != served:
        report["problems"].append(
            f"Visitors do not get the certificate in {keys.certificate}. "
            "Restart the server to use it."
        )
    elif warning := expiry_warning(served.not_valid_after_utc, now):
        report["problems"].append(warning)


def _add_database(report: Report, folder: DataFolder, now: datetime) -> None:
    with existing_store(folder) as store, store.reading(), reading_values():
        if audit.looks_damaged(store.db):
            raise StorageFault("it is damaged")
        calendar = store.days.calendar()
        today = calendar.today(now)
        opened = store.days.opened(today)
        report["today"] = census.activity(store.db, today, 1)
        report["weeks"] = [
            census.activity(store.db, today - week * _WEEK * DAY, _WEEK)
            for week in range(census.WEEKS)
        ]
        report["accounts"] = census.accounts(store.db)
        report["tables"] = census.tables(store.db)
    report["database_bytes"] = sum(file.stat().st_size for file in folder.path.glob("farkle.db*"))
    _add_backup(report, folder, calendar.start(opened), now)
    if now < EARLIEST or calendar.lag(now):
        report["problems"].append(calendar_complaint(calendar, now))


def _add_backup(report: Report, folder: DataFolder, opened: datetime, now: datetime) -> None:
    made, backup = folder.last_backup()
    report["backup_file"] = backup and str(backup)
    report["backup_file_exists"] = bool(backup and _may_exist(backup))
    report["backup_age_seconds"] = made and max(0, round((now - made).total_seconds()))
    if made and made > now + _CLOCK_SLIP:
        report["backup_age_seconds"] = None
        report["problems"].append(
            f"The newest backup is dated {made:%Y-%m-%d %H:%M} UTC, which is in the future. "
            "If the clock is right now, run `farkle backup FILE`."
        )
    elif now - (made or opened) > _OLDEST_BACKUP:
        report["problems"].append(
            "There is no backup from the last two days. Run `farkle backup FILE`."
        )


def _may_exist(file: Path) -> bool:
    try:
        return file.exists()
    except OSError:  # We may be unable to look, which does not mean that it is gone.
        return True


def _try_a_move(folder: DataFolder) -> None:
    with existing_store(folder) as store:
        store.db.wait_at_most(_LOCK_PATIENCE)
        store.db.try_writing()


def _newest_backup(report: Report) -> str:
    file, age = report["backup_file"], report["backup_age_seconds"]
    if file is None:
        return "none"
    how_old = "of unknown age" if age is None else say("age", span=timedelta(seconds=age))
    return how_old if report["backup_file_exists"] else f"{how_old}, but no longer at {file}"


def _lines(report: Report) -> list[str]:
    serving = "yes" if report["serving"] else "no"
    if report["serving"] and not report["answered"]:
        serving = "the folder is in use, but no server can be asked"
    rows = {"Serving": serving}
    if "today" in report:
        spans = ["Today", "Last 7 days", "The 7 before", "And before", "And before that"]
        for span, counts in zip(spans, [report["today"], *report["weeks"]], strict=True):
            rows[span] = "players {players:,}, games {games:,}, sign-ups {signups:,}".format(
                **counts
            )
        rows |= {
            "Accounts": f"{report['accounts']:,}",
            "Xarkle tables": "{playing:,} playing, {waiting:,} waiting".format(**report["tables"]),
            "Database": f"{report['database_bytes'] / 1e6:,.1f} MB",
            "Newest backup": _newest_backup(report),
            "Certificate": f"expires {expires}"
            if (expires := report["certificate_expires"])
            else "not seen",
        }
    verdict = report["problems"] or ["Nothing needs you."]
    return [*(f"{label + ':':17}{value}" for label, value in rows.items()), "", *verdict]
