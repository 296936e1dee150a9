"""Derived figures: comparing what is stored with what is due, and mending the difference."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from capsule.store.database import Database, Parameters

Row = dict[str, Any]


class Figures(NamedTuple):
    """What the rows of `table` that match `where` should hold. Other columns are left alone."""

    subject: str  # for the operator, such as "2026-12-25" or "player 7"
    table: str
    key: tuple[str, ...]
    where: str
    values: Parameters
    due: list[Row]

    def _differences(self, db: Database) -> Iterator[tuple[Row | None, Row | None]]:
        rows = db.query(f"SELECT * FROM {self.table} WHERE {self.where}", self.values)
        stored = {tuple(row[column] for column in self.key): row for row in rows}
        for due in self.due:
            row = stored.pop(tuple(due[column] for column in self.key), None)
            if row is None or not due.items() <= row.items():
                yield row, due
        for row in stored.values():
            yield row, None

    def problem(self, db: Database) -> str | None:
        """The first thing wrong, if anything is."""
        for stored, due in self._differences(db):
            fault = "a row is missing" if due else "a row is one too many"
            if stored and due:
                column = next(column for column in due if stored[column] != due[column])
                fault = f"{column} is stored as {stored[column]}, but should be {due[column]}"
            return f"{self.table} disagrees with the record of {self.subject}: {fault}"
        return None

    def mend(self, db: Database) -> None:
        # In SQL, since a move may come here and the table API costs twenty times as much.
        this_row = " AND ".join(f"{column} = :{column}" for column in self.key)
        for stored, due in self._differences(db):
            if due is None:
                db.execute(f"DELETE FROM {self.table} WHERE {this_row}", stored)
            elif stored is None:
                names, marks = ", ".join(due), ", ".join(f":{column}" for column in due)
                db.execute(f"REPLACE INTO {self.table} ({names}) VALUES ({marks})", due)
            else:
                changes = ", ".join(f"{name} = :{name}" for name in due if name not in self.key)
                db.execute(f"UPDATE {self.table} SET {changes} WHERE {this_row}", due)
