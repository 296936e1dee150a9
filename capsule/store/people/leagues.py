"""Leagues. They hold no scores: their standings are read from their members' daily games."""

import secrets
from datetime import date

from capsule.rules.days import days_from
from capsule.rules.standings import leagues
from capsule.rules.standings.leaderboard import GameScore, Leaderboard
from capsule.rules.standings.leagues import League, Member
from capsule.rules.text.lines import clean_line
from capsule.store.database import Database
from capsule.store.numbers import Numbers

_KEY_BYTES = 10


class Leagues:
    def __init__(self, db: Database, numbers: Numbers) -> None:
        self._db = db
        self._numbers = numbers

    def numbered(self, league_id: int) -> League | None:
        return self._db.row(self._league, "SELECT * FROM leagues WHERE id = ?", [league_id])

    def of(self, player_id: int) -> list[League]:
        query = """SELECT * FROM leagues WHERE id IN (SELECT league_id FROM members
            WHERE player_id = ?) ORDER BY name COLLATE NOCASE"""
        return self._db.rows(self._league, query, [player_id])

    def _league(self, id: int, name: str, key: str) -> League:
        query = """SELECT player_id, name, members.joined, banned FROM members
            JOIN accounts ON accounts.id = player_id WHERE league_id = ? ORDER BY members.id"""
        return League(id, name, key, tuple(self._db.rows(Member, query, [id])))

    def leaderboards(self, league: League, first: date, last: date) -> dict[date, Leaderboard]:
        """Each day's leaderboard. A member's games count from the day they joined."""
        entries: dict[date, list[GameScore]] = {day: [] for day in days_from(first, last)}
        query = f"""SELECT day, {", ".join(GameScore._fields)} FROM counted_games
            WHERE player_id = ? AND day BETWEEN ? AND ?"""
        for member in league.roster:
            span = [max(str(first), member.joined), str(last)]
            for row in self._db.query(query, [member.player_id, *span]):
                entries[date.fromisoformat(row.pop("day"))].append(GameScore(**row))
        return {day: Leaderboard.ranking(its) for day, its in entries.items()}

    def start(self, player_id: int, typed_name: str, day: date) -> int:
        with self._db.writing():
            leagues.require_room(len(self.of(player_id)))
            row = {"name": clean_line(typed_name, leagues.LONGEST_NAME), "key": _new_key()}
            league_id = self._numbers.take("leagues")
            self._db.table("leagues").insert({"id": league_id, **row})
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

    def rename(self, league: League, typed_name: str) -> None:
        name = clean_line(typed_name, leagues.LONGEST_NAME)
        with self._db.writing():
            self._db.table("leagues").update(league.id, {"name": name})

    def replace_key(self, league: League) -> None:
        with self._db.writing():
            self._db.table("leagues").update(league.id, {"key": _new_key()})


def _new_key() -> str:
    return secrets.token_hex(_KEY_BYTES)
