"""Each month's tournament and averages."""

from collections import defaultdict
from datetime import date
from itertools import groupby

from capsule.rules.days import Month
from capsule.rules.standings.averages import Average, ranked_averages
from capsule.rules.standings.leaderboard import GameScore, Leaderboard
from capsule.rules.standings.tournament import Tournament
from capsule.store.daily.days import Days
from capsule.store.database import Database, average

# It steps from one day with games to the next, and CROSS JOIN has SQLite take the days first.
# So it reads only the best few games of the days that are asked for.
_TOP_THREES = f"""
    WITH RECURSIVE played (this_day) AS (
        SELECT min(day) FROM daily_games WHERE day >= :first
        UNION ALL
        SELECT (SELECT min(day) FROM daily_games WHERE day > this_day)
        FROM played WHERE this_day < :last
    )
    SELECT day, {", ".join(GameScore._fields)}
    FROM played CROSS JOIN counted_games ON day = this_day
    WHERE this_day <= :last AND day_counts AND score >= coalesce((
        SELECT score FROM counted_games WHERE day = this_day ORDER BY score DESC LIMIT 1 OFFSET 2
    ), 0)"""


class Tournaments:
    def __init__(self, db: Database, days: Days) -> None:
        self._db = db
        self._days = days

    def top_threes(self, first: date, last: date) -> dict[date, Leaderboard]:
        """The top of each day's leaderboard, ties included, oldest first. Void days have none."""
        entries = defaultdict(list)
        for row in self._db.execute(_TOP_THREES, {"first": str(first), "last": str(last)}):
            entries[row[0]].append(GameScore._make(row[1:]))
        return {
            date.fromisoformat(day): Leaderboard.ranking(entries[day]) for day in sorted(entries)
        }

    def between(self, first: date, last: date) -> dict[Month, Tournament]:
        """The months that have games, oldest first."""
        last_final, days = self._days.calendar().final_through, self.top_threes(first, last)
        return {
            month: Tournament({day: days[day] for day in its_days}, last_final)
            for month, its_days in groupby(days, Month.of)
        }

    def of(self, month: Month) -> Tournament:
        last_final = self._days.calendar().final_through
        return Tournament(self.top_threes(month.first, month.last), last_final)

    def year_through(self, month: Month) -> dict[Month, Tournament]:
        """That month and the eleven before it, so that no page's cost grows with the years."""
        return self.between(month.year_ago.next.first, month.last)

    def averages(self, month: Month) -> list[Average]:
        """Everyone's average over the month's final days."""
        # The list of all accounts looks needless, but with it SQLite reads each player's month in
        # one run of the index, and has nothing to sort.
        query = f"""SELECT player_id, name, count(*) AS games, sum(finished) AS finished,
                {average("score")} AS average,
                {average("decisions")} AS decisions,
                {average("mistakes")} AS mistakes
            FROM counted_games WHERE player_id IN (SELECT id FROM accounts) AND day_counts
                AND day BETWEEN ? AND min(?, (SELECT final_through FROM capsule))
            GROUP BY player_id"""
        return ranked_averages(self._db.rows(Average, query, [str(month.first), str(month.last)]))
