"""Deleting the old backups that our timer made."""

import shutil
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from capsule.store.files.drafts import sweep
from capsule.store.upkeep.backups import Label, label

_OURS = "farkle-[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].tar.gz"
_FEWEST = 3


def prune(folder: Path, days: int, now: datetime) -> Iterator[tuple[Path, str | None]]:
    """Delete backups that are more than `days` old, unless they may be the only good ones.

    Gives each that is deleted, and each that is left because it cannot be read, with the reason.
    """
    sweep(folder)
    if not days:
        return
    labels: dict[Path, Label] = {}
    for path in sorted(folder.glob(_OURS), reverse=True):
        try:
            if found := path.is_file() and label(path):
                labels[path] = found
            else:
                yield path, "It is not a backup that can be read"
        except OSError as error:
            yield path, error.strerror or str(error)
    newest = next(iter(labels.values()), Label("", 0, False))
    ours = [path for path in labels if labels[path].capsule == newest.capsule]
    always = ours[: min(days, _FEWEST)] + [path for path in ours if labels[path].has_key][:1]
    for path in reversed(ours):
        # Its name gives its age, since copying changes a file's own time.
        if path.name >= f"farkle-{now - timedelta(days):%Y-%m-%d}" or path in always:
            continue
        # The clock may be wrong, or backups may have stopped. So `days` of them stay, unless they
        # are what stops the next one, which needs room for two copies of the database.
        if path in ours[:days] and shutil.disk_usage(folder).free > 2 * newest.size:
            continue
        path.unlink()
        yield path, None
