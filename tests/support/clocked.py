"""`farkle`, with its clock put forward by the seconds in a file: freezegun would stop Twisted."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from capsule.cli.main import farkle

if __name__ == "__main__":
    offset = Path(sys.argv.pop(1))
    farkle(obj=lambda: datetime.now(UTC) + timedelta(seconds=float(offset.read_text())))
