"""The numbers of players, leagues, tables and draws. None is given out twice."""

from capsule.store.database import Database


class Numbers:
    def __init__(self, db: Database) -> None:
        self._db = db

    def take(self, table: str) -> int:
        """The id for a new row. SQLite itself would reuse that of the newest, once deleted."""
        with self._db.writing():
            number = self.last()[table] + 1
            self.skip_to({table: number})
        return number

    def last(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT name, number FROM last_numbers"))

    def skip_to(self, last: dict[str, int]) -> None:
        query = "UPDATE last_numbers SET number = max(number, ?) WHERE name = ?"
        with self._db.writing():
            for table, number in last.items():
                self._db.execute(query, [number, table])
