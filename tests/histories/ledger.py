"""What one database should hold, worked out from the manual. It uses none of the game's code."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta

DAY = timedelta(days=1)
HALF_A_DAY = 12 * 60


def days(first, last):
    return {first + number * DAY for number in range((last - first).days + 1)}


@dataclass
class Account:
    id: int
    name: str
    banned: bool = False
    locked: bool = False
    deleted: bool = False


@dataclass
class Ledger:
    first_open: date
    accounts: dict = field(default_factory=dict)  # by certificate
    moves: dict = field(default_factory=dict)  # a set of rounds and dice, by number and day
    finished: set = field(default_factory=set)  # numbers and days
    void_days: set = field(default_factory=set)
    minutes_served: Counter = field(default_factory=Counter)  # by the day that the clock showed
    excused: set = field(default_factory=set)  # days that must break no streak
    doubted: set = field(default_factory=set)  # days that the capsule may excuse, to be safe

    def serve_the_hour_before(self, now):
        self.minutes_served[now.date()] += now.minute
        self.minutes_served[(now - timedelta(hours=1)).date()] += 60 - now.minute
        self.first_open = now.date()

    def restore(self, today):
        self.excused |= days(self.first_open, today)

    def rewind(self, today):
        def stands(game):
            return game[1] < today or (game[1] == today and game in self.finished)

        last_played = max((day for _, day in self.moves if day <= today), default=today)
        self.doubted |= days(last_played + DAY, today - DAY)
        self.moves = {game: moves for game, moves in self.moves.items() if stands(game)}
        self.finished = set(filter(stands, self.finished))
        self.excused = {day for day in self.excused if day < today} | {today}
        self.minutes_served = Counter({d: n for d, n in self.minutes_served.items() if d < today})
        self.first_open = today

    def streaks(self, account, today):
        """The shortest and the longest streak that would be fair."""
        played = {day for id, day in self.finished if id == account.id}
        shortest = longest = 0
        for day in sorted(days(min(played, default=today), today)):
            is_forgiven = day == today or day in self.void_days | self.excused
            if day in played:
                shortest, longest = shortest + 1, longest + 1
            elif self.minutes_served[day] >= HALF_A_DAY and not is_forgiven:
                shortest, longest = 0, longest if day in self.doubted else 0
        return shortest, longest

    def differences(self, backup):
        """The lines that a restore of `backup` over this database should state."""
        lines = set()
        for ours, theirs, side, other in (
            (self, backup, "here", "in the backup"),
            (backup, self, "in the backup", "here"),
        ):
            games = sum(
                not its <= theirs.moves.get(game, set()) for game, its in ours.moves.items()
            )
            strangers = [its for who, its in ours.accounts.items() if who not in theirs.accounts]
            if games:
                lines.add(f"Only {side}: moves in {games} game{'s' * (games > 1)}")
            if count := len(strangers):
                lines.add(f"Only {side}: {count} account{'s' * (count > 1)}")
            for each in (each for each in strangers if each.banned):
                lines.add(f"{_label(each)}: banned {side}, no such account {other}")
            for day in ours.void_days - theirs.void_days:
                lines.add(f"{day}: void {side}, not void {other}")
        for who in self.accounts.keys() & backup.accounts.keys():
            lines.update(_of_a_player(self.accounts[who], backup.accounts[who]))
        return lines


def _label(account):
    return f"{'A deleted player' if account.deleted else account.name} (id:{account.id})"


def _of_a_player(here, saved):
    label = _label(saved if here.deleted else here)
    facts = {"banned": "banned", "deleted": "deleted"}
    if not here.deleted and not saved.deleted:
        facts["locked"] = "name locked"
        if here.name != saved.name:
            yield f"{label}: named {here.name} here, named {saved.name} in the backup"
    for fact, words in facts.items():
        if getattr(here, fact) > getattr(saved, fact):
            yield f"{label}: {words} here, not {fact} in the backup"
        elif getattr(here, fact) < getattr(saved, fact):
            yield f"{label}: {words} in the backup, not {fact} here"
