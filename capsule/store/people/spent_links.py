"""The last link that each player used in each area, so that a reload can be recognised."""

from capsule.store.database import Database

ACCOUNT = "account"


def at_table(table_id: int) -> str:
    """Each Xarkle table is an area of its own, beside `ACCOUNT`."""
    return f"table {table_id}"


class SpentLinks:
    def __init__(self, db: Database) -> None:
        self._db = db

    def remember(self, player_id: int, area: str, link: str) -> None:
        with self._db.writing():
            self._db.execute(
                "REPLACE INTO last_links (player_id, area, link) VALUES (?, ?, ?)",
                [player_id, area, link],
            )

    def was_last(self, player_id: int, link: str, area: str | None) -> bool:
        """Whether this was the last link spent in `area`, or in any area if that is None."""
        query = """SELECT 1 FROM last_links
            WHERE player_id = ? AND link = ? AND area = coalesce(?, area)"""
        return bool(self._db.value(query, [player_id, link, area]))
