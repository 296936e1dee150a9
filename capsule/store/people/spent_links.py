"""The last link that each player spent in each area, by which a reload is recognised."""

from capsule.store.database import Database


class Links:
    def __init__(self, db: Database) -> None:
        self._db = db

    def remember(self, player_id: int, area: str, link: str) -> None:
        with self._db.writing():
            self._db.execute("REPLACE INTO last_links VALUES (?, ?, ?)", [player_id, area, link])

    def area_of(self, player_id: int, link: str) -> str | None:
        query = "SELECT area FROM last_links WHERE player_id = ? AND link = ?"
        area: str | None = self._db.value(query, [player_id, link])
        return area
