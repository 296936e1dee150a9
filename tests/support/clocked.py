"""`farkle`, with its clock put forward by the seconds in a file: freezegun would stop Twisted."""

import mmap
import os
import sys
from datetime import UTC, datetime, timedelta

from capsule.cli.main import farkle

if __name__ == "__main__":
    # Mapped, so that reading the clock adds no system call to what the benchmark measures.
    offset = mmap.mmap(os.open(sys.argv.pop(1), os.O_RDONLY), 0, access=mmap.ACCESS_READ)
    farkle(obj=lambda: datetime.now(UTC) + timedelta(seconds=int(offset[:])))
