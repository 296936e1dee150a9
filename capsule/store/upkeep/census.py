"""Counts for the operator."""

from datetime import date
from typing import NamedTuple

from capsule.rules.days import DAY
from capsule.store.database import Database

WEEKS = 4


class Listing(NamedTuple):
    id: int
    name: str | None
    joined: str
    banned: bool
    name_locked: bool
    games: int
    last_played: str | None


def players(db: Database, newest_first: bool) -> list[Listing]:
    return db.rows(
        Listing,
        f"""SELECT id, name, joined, banned, name_locked,
            (SELECT count(*) FROM daily_games WHERE player_id = accounts.id) AS games,
            (SELECT max(day) FROM daily_games WHERE player_id = accounts.id) AS last_played
        FROM accounts ORDER BY id {"DESC" if newest_first else ""}""",
    )


def activity(db: Database, today: date, days: int) -> dict[str, int]:
    """Players, games and sign-ups over so many days, ending today."""
    (row,) = db.query(
        """SELECT count(DISTINCT player_id) AS players, count(*) AS games,
            (SELECT count(*) FROM accounts WHERE joined BETWEEN :first AND :last) AS signups
        FROM daily_games WHERE day BETWEEN :first AND :last""",
        {"first": str(today - (days - 1) * DAY), "last": str(today)},
    )
    return row


def accounts(db: Database) -> int:
    return int(db.value("SELECT count(name) FROM accounts"))


def games(db: Database) -> tuple[int, str | None]:
    """How many daily games there are, and the day of the last."""
    count, last_day = db.execute("SELECT count(*), max(day) FROM daily_games").fetchone()
    return count, last_day


def tables(db: Database) -> dict[str, int]:
    query = "SELECT status, count(*) FROM xarkle_tables WHERE status != 'ended' GROUP BY status"
    return {"waiting": 0, "playing": 0} | dict(db.execute(query))
