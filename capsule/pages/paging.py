"""Long lists, a page at a time."""

from typing import NamedTuple

from capsule.pages.gemini import NotFound

ROWS = 50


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

    @property
    def more(self) -> bool:
        return self.page * self.rows < self.total
