"""The house's games, and players' matches against it.

A game follows from its day's secret. Final days' scores are also kept in `house_scores`, since
a player's record would otherwise replay a game for each of theirs.
"""

from datetime import date

from capsule.rules import house
from capsule.rules.game import Game
from capsule.rules.house import Match
from capsule.store.daily.days import Days
from capsule.store.database import Database
from capsule.store.keyring import Keyring


class House:
    def __init__(self, db: Database, keyring: Keyring, days: Days) -> None:
        self._db = db
        self._keyring = keyring
        self._days = days

    def secret(self, day: date) -> bytes:
        return self._keyring.day_secret(day, self._days.draws(day)[-1])

    def game(self, day: date) -> Game | None:
        """Days up to an upgrade from a release without the house have none."""
        return house.game(self.secret(day)) if day > self._days.upgraded() else None

    def score(self, day: date) -> int | None:
        game = self.game(day)
        return game.score if game else None

    def match(self, player_id: int, day: date) -> Match | None:
        """As the player's game stands. There is none if it, or the day, does not count."""
        query = "SELECT score FROM counted_games WHERE player_id = ? AND day = ? AND day_counts"
        score, game = self._db.value(query, [player_id, str(day)]), self.game(day)
        return Match(score, game.score) if game and score is not None else None

    def matches(self, player_id: int, since: date = date.min) -> dict[date, Match]:
        """A player's matches on final days."""
        query = """SELECT day, game.score, house.score FROM counted_games AS game
            JOIN house_scores AS house USING (day)
            WHERE player_id = ? AND day >= ? AND day_counts"""
        rows = self._db.execute(query, [player_id, str(since)])
        return {date.fromisoformat(day): Match(score, theirs) for day, score, theirs in rows}

    def summarise(self) -> None:
        """Add the score of each final day that has games and lacks one."""
        query = """SELECT DISTINCT day FROM daily_games, capsule WHERE day > upgraded
            AND day <= final_through AND day NOT IN (SELECT day FROM house_scores)"""
        with self._db.writing():
            days = map(date.fromisoformat, self._db.column(query))
            rows = [{"day": str(day), "score": self.score(day)} for day in days]
            self._db.table("house_scores").insert_all(rows)
