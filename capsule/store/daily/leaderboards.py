"""A day's standings."""

from datetime import date
from typing import NamedTuple

from capsule.rules.coach.goals import Rival
from capsule.rules.coach.review import is_gambled_away
from capsule.rules.standings.leaderboard import GameScore, Leaderboard
from capsule.store.database import Database


class Mention(NamedTuple):
    player_id: int
    name: str | None
    luck: int
    decisions: int
    mistakes: int


class Leaderboards:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, day: date) -> Leaderboard:
        entries = self._db.select(GameScore, "counted_games WHERE day = ?", [str(day)])
        return Leaderboard.ranking(entries)

    def top_rivals(self, day: date, player_id: int) -> list[Rival]:
        """The three best of the other players who have banked anything, best first."""
        source = """counted_games WHERE day = ? AND player_id != ? AND score > 0
            ORDER BY score DESC, player_id LIMIT 3"""
        return self._db.select(Rival, source, [str(day), player_id])

    def sharpest(self, day: date) -> Mention | None:
        return self._best(day, "mistakes DESC, score DESC")

    def wildest_luck(self, day: date) -> Mention | None:
        found = self._best(day, "abs(luck) DESC")
        if found and is_gambled_away(found.luck, found.decisions, found.mistakes):
            return None
        return found

    def _best(self, day: date, order: str) -> Mention | None:
        query = f"""SELECT player_id, name, luck, decisions, mistakes FROM counted_games
            WHERE day = ? AND finished ORDER BY {order}, player_id LIMIT 1"""
        return self._db.row(Mention, query, [str(day)])
