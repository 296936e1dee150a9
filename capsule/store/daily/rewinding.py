"""Undoing what a clock that ran ahead did."""

from datetime import date, datetime
from typing import NamedTuple

from capsule.rules.days import DAY, days_from
from capsule.store.daily.days import Redraw
from capsule.store.store import Store

_LONGEST_EXCUSE = 31 * DAY
_FORGETTING_THE_FUTURE = (
    "UPDATE days SET promised = NULL, excused = 0, seconds_down = 0 WHERE day >= :today",
    "DELETE FROM house_scores WHERE day >= :today",
    "UPDATE capsule SET house_from = min(house_from, date(:today, '+1 day'))",
    "UPDATE accounts SET joined = :today WHERE joined > :today",
    "UPDATE members SET joined = :today WHERE joined > :today",
    "UPDATE accounts SET sits_out = NULL WHERE sits_out > :today",
    "UPDATE released_certificates SET last_played = NULL WHERE last_played > :today",
)


class Rewound(NamedTuple):
    today: date
    through: date
    games_removed: int

    def __str__(self) -> str:
        return (
            f"Today is {self.today} again, and the days through {self.through} have new dice. "
            f"Games removed, to be played afresh: {self.games_removed:,}."
        )


def days_at_stake(store: Store, now: datetime) -> int:
    """How many days with games a rewind would reopen or remove."""
    query = "SELECT count(DISTINCT day) FROM daily_games WHERE day >= ?"
    return int(store.db.value(query, [str(store.days.calendar().local_date(now))]))


def rewind(store: Store, now: datetime) -> Rewound:
    """Take the clock's word for today. Each day that reopens gets a new secret.

    Today's finished games stand. Those unfinished, whose dice may be known, are removed
    with all later ones, and their players start again.
    """
    with store.writing():
        calendar = store.days.calendar()
        today, through = calendar.local_date(now), calendar.today(now) + DAY
        redraw = Redraw(store.numbers.take("redraws"), today, through)
        store.db.table("redraws").insert(redraw._asdict())
        final_through = min(calendar.final_through, today - DAY)
        row = {"final_through": str(final_through), "opened": str(store.days.opened(today))}
        store.db.table("capsule").update(1, row)
        for statement in _FORGETTING_THE_FUTURE:
            store.db.execute(statement, {"today": str(today)})
        _excuse_lost_days(store, today)
        removed = _remove_spoiled_games(store, today)
        store.attendances.forget()
    return Rewound(today, through, removed)


def _remove_spoiled_games(store: Store, today: date) -> int:
    spoiled = "FROM daily_games WHERE day > :today OR (day = :today AND NOT finished)"
    values = {"today": str(today)}
    for table in ("rolls", "remarks"):
        theirs = f"(day, player_id) IN (SELECT day, player_id {spoiled})"
        store.db.execute(f"DELETE FROM {table} WHERE {theirs}", values)
    return store.db.execute(f"DELETE {spoiled}", values).rowcount


def _excuse_lost_days(store: Store, today: date) -> None:
    """While the clock ran ahead, the real days went by with nobody able to play them.

    Today is excused too, since it may be nearly over, and its games may just have been removed.
    """
    store.closing.excuse([today])
    query = "SELECT max(day) FROM daily_games WHERE day <= ?"
    if last := store.db.value(query, [str(today)]):
        first = max(date.fromisoformat(last) + DAY, today - _LONGEST_EXCUSE)
        store.closing.excuse(days_from(first, today - DAY))
