"""`farkle`, with its clock put forward by the seconds in a file: freezegun would stop Twisted."""

import os
import sys
from datetime import UTC, datetime, timedelta

from capsule.cli.main import farkle

if __name__ == "__main__":
    offset = os.open(sys.argv.pop(1), os.O_RDONLY)
    farkle(obj=lambda: datetime.now(UTC) + timedelta(seconds=int(os.pread(offset, 20, 0))))
