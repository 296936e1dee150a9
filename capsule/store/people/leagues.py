"""Leagues. They hold no scores: their standings are read from their members' daily games."""

import secrets
from datetime import date
from itertools import groupby

from capsule.rules import leagues
from capsule.rules.leagues import League, Member
from capsule.rules.remarks import clean_line
from capsule.rules.standings import Entry, Standing, ranked
from capsule.store.daily.days import Days
from capsule.store.database import Database

_KEY_BYTES = 10


class Leagues:
    def __init__(self, db: Database, days: Days) -> None:
        self._db = db
        self._days = days

    def numbered(self, league_id: int) -> League | None:
        return self._db.row(self._league, "SELECT * FROM leagues WHERE id = ?", [league_id])

    def of(self, player_id: int) -> list[League]:
        query = """SELECT * FROM leagues WHERE id IN (SELECT league_id FROM members
            WHERE player_id = ?) ORDER BY name COLLATE NOCASE"""
        return self._db.rows(self._league, query, [player_id])

    def _league(self, id: int, name: str, key: str) -> League:
        query = """SELECT player_id, name, members.joined, banned FROM members
            JOIN players ON players.id = player_id WHERE league_id = ? ORDER BY members.id"""
        return League(id, name, key, tuple(self._db.rows(Member, query, [id])))

    def standings(self, league_id: int, first: date, last: date) -> dict[date, list[Standing]]:
        """For each day with a game. A member's games count from the day they joined."""
        rows = self._db.query(
            """SELECT day, player_id, name, score, round, finished FROM members
            CROSS JOIN players ON players.id = player_id CROSS JOIN games USING (player_id)
            WHERE league_id = ? AND day BETWEEN max(?, members.joined) AND ? AND NOT hidden
            ORDER BY day, score DESC, player_id""",
            [league_id, str(first), str(last)],
        )
        by_day = groupby(list(rows), lambda row: date.fromisoformat(row.pop("day")))
        return {
            day: ranked([Entry(**row) for row in its], self._days.is_void(day))
            for day, its in by_day
        }

    def start(self, player_id: int, typed_name: str, day: date) -> int:
        with self._db.writing():
            leagues.require_room(len(self.of(player_id)))
            row = {"name": clean_line(typed_name, leagues.LONGEST_NAME), "key": _new_key()}
            league_id = int(self._db.table("leagues").insert(row).last_pk or 0)
            self._add(league_id, player_id, day)
        return league_id

    def join(self, league: League, player_id: int, day: date) -> None:
        with self._db.writing():
            leagues.require_room(len(self.of(player_id)), len(league.roster))
            self._add(league.id, player_id, day)

    def _add(self, league_id: int, player_id: int, day: date) -> None:
        row = {"league_id": league_id, "player_id": player_id, "joined": str(day)}
        self._db.table("members").insert(row, ignore=True)

    def remove(self, league: League, player_id: int) -> None:
        """A league ends with its last member."""
        with self._db.writing():
            where = "league_id = ? AND player_id = ?"
            self._db.table("members").delete_where(where, [league.id, player_id])
            if [member.player_id for member in league.roster] == [player_id]:
                self._db.table("leagues").delete(league.id)

    def replace_key(self, league: League) -> None:
        with self._db.writing():
            self._db.table("leagues").update(league.id, {"key": _new_key()})


def _new_key() -> str:
    return secrets.token_hex(_KEY_BYTES)
