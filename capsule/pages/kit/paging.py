"""Long lists, a page or a month at a time."""

from typing import NamedTuple, TypeVar

from capsule.pages.kit.visit import NotFound, Visit
from capsule.rules.days import Month

ROWS = 50

_Row = TypeVar("_Row")


class Paging(NamedTuple):
    page: int
    total: int
    rows: int

    @classmethod
    def of(cls, page: int, total: int, rows: int = ROWS) -> "Paging":
        paging = cls(page, total, rows)
        if page > 1 and paging.skip >= total:
            raise NotFound
        return paging

    @property
    def skip(self) -> int:
        return (self.page - 1) * self.rows

    def shown(self, rows: list[_Row]) -> list[_Row]:
        return rows[self.skip : self.skip + self.rows]

    @property
    def more(self) -> bool:
        return self.page * self.rows < self.total


class Months(NamedTuple):
    shown: Month
    earlier: Month | None
    later: Month | None

    @classmethod
    def around(cls, visit: Visit, month: Month | None) -> "Months":
        first, last = Month.of(visit.first_day), visit.moment.month
        month = month or last
        return cls(
            month, month.previous if month > first else None, month.next if month < last else None
        )
