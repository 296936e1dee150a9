"""The house's games, and players' matches against it.

A game follows from its day's secret. Final days' scores are also kept in `house_scores`, since
a player's record would otherwise replay a game for each of theirs.
"""

from collections import Counter, defaultdict
from datetime import date

from capsule.rules.days import Month
from capsule.rules.game import Game
from capsule.rules.standings import house
from capsule.rules.standings.house import Match, Tally
from capsule.store.daily.days import Days
from capsule.store.database import Database
from capsule.store.keyring import Keyring

# A game keeps the house that it was played against, even if its day has had new dice since.
_MATCHES = """SELECT day, score, finished, coalesce((
        SELECT score FROM house_scores WHERE day = game.day AND draw = (
            SELECT coalesce(max(draw), 0) FROM redraws WHERE day BETWEEN first AND last
        )), replayed_score(day, draw)) AS house
    FROM counted_games AS game
    WHERE player_id = ? AND day BETWEEN max(?, (SELECT house_from FROM capsule)) AND ?
        AND day_counts AND (finished OR day <= (SELECT final_through FROM capsule))"""


class House:
    """Each method that takes a `draw` uses the day's latest secret unless it is given one."""

    def __init__(self, db: Database, keyring: Keyring, days: Days) -> None:
        self._db = db
        self._keyring = keyring
        self._days = days

        @db.register_function
        def replayed_score(day: str, draw: int) -> int:
            return self._played(date.fromisoformat(day), draw).score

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

    def matches(self, player_id: int, first: date, last: date = date.max) -> dict[date, Match]:
        """A player's matches that are settled, oldest first."""
        rows = self._db.execute(f"{_MATCHES} ORDER BY day", [player_id, str(first), str(last)])
        return {
            date.fromisoformat(day): Match(score, theirs, finished)
            for day, score, finished, theirs in rows
        }

    def tallies(self, player_id: int) -> dict[Month, Tally]:
        """All of them, by month. SQLite does the counting, since there may be years of them."""
        query = f"""SELECT substr(day, 1, 7), sign(score - house), count(*) FROM ({_MATCHES})
            GROUP BY 1, 2 ORDER BY 1"""
        found = defaultdict[str, Counter[int]](Counter)
        for month, sign, count in self._db.execute(query, [player_id, "", str(date.max)]):
            found[month][sign] = count
        return {Month.parse(month): Tally(by[1], by[-1], by[0]) for month, by in found.items()}

    def summarise(self) -> None:
        """Add the score of each final day that has games and lacks one."""
        query = """SELECT DISTINCT day FROM daily_games, capsule
            WHERE day BETWEEN ? AND final_through AND day NOT IN (SELECT day FROM house_scores)"""
        with self._db.writing():
            days = map(date.fromisoformat, self._db.column(query, [str(self.first_day())]))
            rows = [{"day": str(day), "score": self.score(day)} for day in days]
            self._db.table("house_scores").insert_all(rows)
