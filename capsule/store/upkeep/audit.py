"""Checks that the database is sound and that every stored figure follows from the rolls."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from typing import Any

from capsule.rules.replay import first_difference
from capsule.rules.text.names import look, name_key
from capsule.store.daily.games import figures
from capsule.store.database import Database
from capsule.store.store import Store
from capsule.store.xarkle.rooms import seat_rows, table_row

# A check gives what is wrong, if anything. Told to repair, it gives only what it could not mend.
Check = Callable[[bool], str | None]


def damage(db: Database) -> list[str]:
    found = [problem for problem in db.column("PRAGMA integrity_check") if problem != "ok"]
    found += [
        f"a row of {row['table']} refers to a missing row of {row['parent']}"
        for row in db.query("PRAGMA foreign_key_check")
    ]
    found += db.column(
        """SELECT 'table ' || id || ' has lost a seat' FROM xarkle_tables WHERE state IS NOT NULL
        AND size != (SELECT count(*) FROM xarkle_seats WHERE table_id = id)"""
    )
    return [" ".join(problem.split()) for problem in found]


def looks_damaged(db: Database) -> bool:
    """This check is quicker than `damage`, and less thorough."""
    return bool(db.value("PRAGMA quick_check(1)") != "ok")


def game_checks(store: Store) -> list[Check]:
    games = store.db.execute("SELECT player_id, day FROM daily_games ORDER BY day, player_id")
    return [partial(_game, store, player_id, day) for player_id, day in games]


def other_checks(store: Store) -> list[Check]:
    store.days.calendar()  # raises if a stored zone or date cannot be read
    return [
        *(partial(_name, store, id) for id in store.db.column("SELECT id FROM accounts")),
        *(partial(_table, store, id) for id in store.db.column("SELECT id FROM xarkle_tables")),
        *(partial(_house, store, day) for day in store.db.column("SELECT day FROM house_scores")),
        partial(_summary, store),
    ]


def repair(store: Store, failed: list[Check]) -> list[str]:
    """Gives what is still wrong. It also clears the summaries, which rest on the games."""
    problems = []
    for check in failed:
        with store.writing():
            problems.append(check(True))
    store.attendances.forget()
    return list(filter(None, problems))


def _game(store: Store, player_id: int, day: str, repair: bool) -> str | None:
    daily = store.games.played(player_id, date.fromisoformat(day))
    if daily is None:
        return f"game {day} of player {player_id}: it has no rolls"
    if difference := first_difference(daily.game.rolls, daily.roller):
        return f"game {day} of player {player_id}: {difference}"
    # Without blames it was judged by an earlier rule. That figure stands, as awards rest on it.
    stored = store.games.blames(player_id, daily.day)
    reviewed = store.games.review(daily, afresh=bool(stored)) if daily.game.over else None
    if reviewed and stored and stored != reviewed.blames:
        if not repair:
            return f"game {day} of player {player_id}: a move's mistake is stored wrongly"
        store.games.store_blames(daily, reviewed)
    due = figures(daily.game, reviewed)
    return _row(store, "daily_games", (player_id, day), due, repair)


def _name(store: Store, player_id: int, repair: bool) -> str | None:
    name = store.db.table("accounts").get(player_id)["name"]
    due = {"name_key": name and name_key(name), "look": name and look(name)}
    return _row(store, "accounts", player_id, due, repair)


def _table(store: Store, table_id: int, repair: bool) -> str | None:
    room = store.rooms.numbered(table_id)
    if room is None:
        return None
    events = store.db.table("xarkle_events").count_where("table_id = ?", [table_id])
    problems = [
        _row(store, "xarkle_tables", table_id, table_row(room) | {"events": events}, repair)
    ]
    for seat, due in enumerate(seat_rows(room)):
        problems.append(_row(store, "xarkle_seats", (table_id, seat), due, repair))
    return next(filter(None, problems), None)


def _house(store: Store, day: str, repair: bool) -> str | None:
    due = {"score": store.house.score(date.fromisoformat(day))}
    return _row(store, "house_scores", day, due, repair)


def _summary(store: Store, repair: bool) -> str | None:
    if not repair and store.attendances.is_stale():
        return "attendance disagrees with the games"
    return "trophies disagrees with the games" if not repair and store.cabinet.is_stale() else None


def _row(store: Store, table: str, key: Any, due: Mapping[str, object], repair: bool) -> str | None:
    stored = store.db.table(table).get(key)
    wrong = {column: value for column, value in due.items() if stored[column] != value}
    if not wrong:
        return None
    if repair:
        store.db.table(table).update(key, wrong)
        return None
    column, value = next(iter(wrong.items()))
    return f"{table}, row {key}: {column} is stored as {stored[column]}, but should be {value}"
