"""`farkle`, with its clocks put forward by the seconds in a file: freezegun would stop Twisted."""

import mmap
import os
import sys
import time
from datetime import UTC, datetime, timedelta

if __name__ == "__main__":
    # Mapped, so that reading the clock adds no system call to what the benchmark measures.
    offsets = mmap.mmap(os.open(sys.argv.pop(1), os.O_RDONLY), 0, access=mmap.ACCESS_READ)
    if os.environ.get("PYTEST_CURRENT_TEST"):
        wall = time.time
        time.time = lambda: wall() + int(offsets[20:40])
        time.monotonic = lambda: float(offsets[40:])

    from capsule.cli.main import farkle

    if cache := os.environ.get("COMPILED_TEMPLATES"):
        from jinja2 import FileSystemBytecodeCache

        from capsule.pages.kit import templates

        templates.environment().bytecode_cache = FileSystemBytecodeCache(cache)

    try:
        farkle(obj=lambda: datetime.now(UTC) + timedelta(seconds=int(offsets[:20])))
    except SystemExit as end:
        os._exit(end.code)  # all is closed by now, and Python's own tidying up is slow
