"""The house's games, and players' matches against it.

A game follows from its day's secret. Final days' scores are also kept in `house_scores`, since
a player's record would otherwise replay a game for each of theirs.
"""

from datetime import date

from capsule.rules.game import Game
from capsule.rules.standings import house
from capsule.rules.standings.house import Match
from capsule.store.daily.days import Days
from capsule.store.database import Database
from capsule.store.keyring import Keyring


class House:
    """Each method that takes a `draw` uses the day's latest secret unless it is given one."""

    def __init__(self, db: Database, keyring: Keyring, days: Days) -> None:
        self._db = db
        self._keyring = keyring
        self._days = days

    def first_day(self) -> date:
        return date.fromisoformat(self._db.value("SELECT house_from FROM capsule"))

    def plays_on(self, day: date) -> bool:
        return day >= self.first_day()

    def game(self, day: date, draw: int | None = None) -> Game | None:
        return self._played(day, draw) if self.plays_on(day) else None

    def _played(self, day: date, draw: int | None) -> Game:
        draw = self._days.draws(day)[-1] if draw is None else draw
        return house.game(self._keyring.day_secret(day, draw))

    def score(self, day: date, draw: int | None = None) -> int | None:
        game = self.game(day, draw)
        return game.score if game else None

    def to_beat(self, day: date, draw: int | None = None) -> int | None:
        """The score that pages hold up to players. A void day has no match, and so none."""
        return None if self._days.is_void(day) else self.score(day, draw)

    def earlier_scores(self, day: date) -> list[int]:
        """What the house had scored for games that were finished before the day got new dice."""
        query = "SELECT 1 FROM daily_games WHERE day = ? AND draw = ?"
        used = [
            draw for draw in self._days.draws(day)[:-1] if self._db.value(query, [str(day), draw])
        ]
        return [score for draw in used if (score := self.to_beat(day, draw)) is not None]

    def match(self, player_id: int, day: date) -> Match | None:
        return self.matches(player_id, day, day).get(day)

    def matches(
        self, player_id: int, first: date = date.min, last: date = date.max
    ) -> dict[date, Match]:
        """A player's matches that are settled, oldest first.

        A game keeps the house that it was played against, even if its day has had new dice since.
        """
        query = """SELECT day, game.score, game.finished, draw, (
                SELECT score FROM house_scores WHERE day = game.day AND draw = (
                    SELECT coalesce(max(draw), 0) FROM redraws WHERE day BETWEEN first AND last
                )
            ) FROM counted_games AS game JOIN daily_games USING (player_id, day)
            WHERE player_id = ? AND day BETWEEN ? AND ? AND day_counts
                AND (game.finished OR day <= (SELECT final_through FROM capsule))
            ORDER BY day"""
        span, found = [str(max(first, self.first_day())), str(last)], {}
        for text, score, finished, draw, kept in self._db.execute(query, [player_id, *span]):
            day = date.fromisoformat(text)
            theirs = self._played(day, draw).score if kept is None else kept
            found[day] = Match(score, theirs, finished)
        return found

    def summarise(self) -> None:
        """Add the score of each final day that has games and lacks one."""
        query = """SELECT DISTINCT day FROM daily_games, capsule
            WHERE day BETWEEN ? AND final_through AND day NOT IN (SELECT day FROM house_scores)"""
        with self._db.writing():
            days = map(date.fromisoformat, self._db.column(query, [str(self.first_day())]))
            rows = [{"day": str(day), "score": self.score(day)} for day in days]
            self._db.table("house_scores").insert_all(rows)
