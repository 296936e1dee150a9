import sqlite3
from pathlib import Path

RELEASED = Path(__file__).parents[1] / "released"


def load(release, path):
    """Make the database that a release wrote, and give a connection to it."""
    connection = sqlite3.connect(path)
    connection.executescript((RELEASED / f"{release}.sql").read_text())
    return connection


def contents(folder):
    """Everything under a folder, for telling whether anything in it has changed."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
