"""Deleting the old backups that our timer and installers made."""

import re
import shutil
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from capsule.store.files.drafts import sweep
from capsule.store.upkeep.backups import Label, label

_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_OURS = re.compile(rf"farkle-(?:({_DAY})|before-upgrade-({_DAY}-[0-9]{{6}}))\.tar\.gz")
_FEWEST_DAILIES = 3


def prune(folder: Path, days: int, now: datetime) -> Iterator[tuple[Path, str | None]]:
    """Delete backups that are more than `days` old, unless they may be the only good ones.

    Gives each that is deleted, and each that is left because it cannot be read, with the reason.
    """
    sweep(folder)
    labels: dict[Path, Label] = {}
    for path in sorted(filter(_date, folder.iterdir()), key=_date, reverse=True):
        try:
            if found := path.is_file() and label(path):
                labels[path] = found
            else:
                yield path, "It is not a backup that can be read"
        except OSError as error:
            yield path, error.strerror or str(error)
    newest = next(iter(labels.values()), Label("", 0))
    ours = [path for path in labels if labels[path].capsule == newest.capsule]
    dailies = [path for path in ours if "upgrade" not in path.name]
    always = dailies[: min(days or 1, _FEWEST_DAILIES)] + [p for p in ours if p not in dailies][:1]
    for path in reversed(ours):
        if _date(path) >= f"{now - timedelta(days):%Y-%m-%d}" or path in always:
            continue
        # The clock may be wrong, or backups may have stopped. So `days` of them stay, unless they
        # are what stops the next one, which needs room for two copies of the database.
        if path in dailies[:days] and shutil.disk_usage(folder).free > 2 * newest.size:
            continue
        path.unlink()
        yield path, None


def _date(backup: Path) -> str:
    """The date in a name of ours, and nothing for any other. Copying changes a file's own time."""
    found = _OURS.fullmatch(backup.name)
    return "".join(found.groups("")) if found else ""
