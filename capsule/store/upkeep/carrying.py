"""What a restore keeps of the database that it replaces, so that it reopens nothing.

That database is usually later than the backup. After a rehearsed move it is earlier, and may have
given a number to someone else. So nothing is kept unless it carries on from the backup's own.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from datetime import date

from capsule.rules.refusal import BadName
from capsule.rules.replay import first_difference
from capsule.rules.standings.leagues import League
from capsule.store.daily.games import DailyGame
from capsule.store.faults import StorageFault, kind_of_fault, reading_values
from capsule.store.people import accounts, moderation
from capsule.store.people.players import Player
from capsule.store.store import Store

# The revision of an account that is kept only for its ban. It is below any that a backup has, so
# no later restore takes the account for one that its player deleted.
_ONLY_A_BAN = -1_000_000


class CarryOver:
    """`replaced` must be a copy, since it is changed too."""

    def __init__(self, replaced: Store, restored: Store, seconds: int) -> None:
        self._replaced, self._restored, self._seconds = replaced, restored, seconds

    def calendar(self) -> bool:
        return self._run(self._calendar)

    def players(self) -> bool:
        return self._run(self._games, self._tables, self._leagues, self._words, self._accounts)

    def _run(self, *steps: Callable[[], None]) -> bool:
        """Keep each part that can be read. Gives whether all could."""
        whole = True
        for step in steps:
            try:
                with reading_values(), self._restored.writing():
                    self._restored.db.execute("PRAGMA defer_foreign_keys = ON")
                    step()
            except StorageFault as error:
                if kind_of_fault(error) == "busy":
                    raise
                whole = False
        return whole

    def _calendar(self) -> None:
        self._restored.closing.carry_over(self._replaced.days)
        self._restored.numbers.skip_to(self._replaced.numbers.last())

    def _games(self) -> None:
        """A game that can still take moves stays as far as it had got."""
        query = "SELECT player_id, day FROM daily_games WHERE day > ?"
        after = [str(self._restored.days.calendar().final_through)]
        stores = (self._restored, self._replaced)
        for player_id, day in {key for each in stores for key in each.db.execute(query, after)}:
            then, now = (each.games.offered(player_id, date.fromisoformat(day)) for each in stores)
            went_on = not then.game.over and _progress(now) > _progress(then)
            is_true = not first_difference(now.game.rolls, now.roller)
            if went_on and is_true and self._same_player(player_id):
                for table in ("daily_games", "rolls"):
                    self._copy(table, "player_id = ? AND day = ?", player_id, day)

    def _tables(self) -> None:
        """So does a Xarkle table. One that has since dealt to a new player closes."""
        for then in self._restored.rooms.running():
            now = self._replaced.rooms.numbered(then.id)
            if now is None or now.events <= then.events:
                continue
            before, since = (
                each.rooms.events(then.id, 0, None) for each in (self._restored, self._replaced)
            )
            if since[: then.events] != before:
                continue
            if all(self._same_player(each) for each in now.people if each not in then.people):
                self._copy("xarkle_tables", "id = ?", then.id)
                for table in ("xarkle_seats", "xarkle_actions", "xarkle_events"):
                    self._copy(table, "table_id = ?", then.id)
            else:
                self._restored.rooms.save(then._replace(closed=True, deadline=self._seconds))

    def _leagues(self) -> None:
        """A league keeps its name and its invitation, and its members as far as both know them."""
        members = self._restored.db.table("members")
        for now in self._replaced.leagues.every():
            then = self._restored.leagues.numbered(now.id)
            if then is None or now.revision <= then.revision:
                continue
            before, since = self._known_members(then), self._known_members(now)
            if not any(row in since for row in before):
                continue  # It may be another league that was given the same number.
            self._copy("leagues", "id = ?", now.id)
            for row in before:
                if row not in since:
                    members.delete_where("league_id = :league_id AND player_id = :player_id", row)
            members.insert_all(row for row in since if row not in before)

    def _known_members(self, league: League) -> list[dict[str, object]]:
        return [
            {"league_id": league.id, "player_id": each.player_id, "joined": each.joined}
            for each in league.roster
            if self._restored.players.name_of(each.player_id) and self._same_player(each.player_id)
        ]

    def _words(self) -> None:
        """A name, a link or a remark that has been changed or taken down does not come back."""
        for now in self._replaced.db.select(Player, "accounts WHERE name IS NOT NULL"):
            then = self._restored.players.numbered(now.id)
            is_later = then and then.name and now.revision > then.revision
            if not (is_later and self._same_player(now.id)):
                continue
            with suppress(BadName):  # Someone else has that name in the backup.
                self._restored.players.rename(now.id, str(now.name), now.name_locked)
            self._restored.db.table("accounts").update(now.id, {"link": now.link})
            # A copy that lacks a day's game knows nothing of that day's remark.
            query = "SELECT day FROM daily_games WHERE player_id = ?"
            before, since = (
                {day for (day,) in each.db.execute(query, [now.id])}
                for each in (self._restored, self._replaced)
            )
            where = "player_id = ? AND day IN (SELECT value FROM json_each(?))"
            self._copy("remarks", where, now.id, json.dumps(list(before & since)))

    def _accounts(self) -> None:
        for now in self._replaced.db.select(Player, "accounts"):
            then = self._restored.players.numbered(now.id)
            if then is None and now.banned:
                # The account goes, like any that is newer than the backup, but its ban stays.
                accounts.delete(self._replaced, now.id, self._seconds)
                self._replaced.db.table("accounts").update(now.id, {"revision": _ONLY_A_BAN})
                self._copy("accounts", "id = ?", now.id)
            elif then and now.revision >= then.revision and self._same_player(now.id):
                self._access(then, now)
        times = dict(self._restored.db.execute("SELECT digest, times FROM released_certificates"))
        for row in self._replaced.db.table("released_certificates").rows:
            if row["times"] > times.get(row["digest"], 0):
                self._copy("released_certificates", "digest = ?", row["digest"])

    def _access(self, then: Player, now: Player) -> None:
        """Who can open an account, and whether it is banned or deleted, stay as they are."""
        if now.banned != then.banned:
            moderation.set_banned(self._restored, now.id, now.banned, self._seconds)
        if then.name is None:
            return
        if now.name:
            for table in ("certificates", "codes"):
                self._copy(table, "player_id = ?", now.id)
        else:
            accounts.delete(self._restored, now.id, self._seconds)
        # With the revision, links to the account that were spent stay spent.
        kept = {"revision": now.revision, "sits_out": now.sits_out}
        self._restored.db.table("accounts").update(now.id, kept)

    def _same_player(self, player_id: int) -> bool:
        """Whether each of a player's certificates in the backup is still theirs, or has left."""
        then, now = self._restored.devices, self._replaced.devices
        still = {device.fingerprint for device in now.of(player_id)}
        return self._restored.players.numbered(player_id) is not None and all(
            each in still or now.past(each).accounts_left > then.past(each).accounts_left
            for each in (device.fingerprint for device in then.of(player_id))
        )

    def _copy(self, table: str, where: str, *values: object) -> None:
        stored = ", ".join(self._replaced.db.table(table).columns_dict)  # none that is generated
        rows = self._replaced.db.table(table).rows_where(where, values, select=stored)
        self._restored.db.table(table).delete_where(where, values).insert_all(rows, replace=True)


def _progress(daily: DailyGame) -> tuple[int, int]:
    """A rewind starts a game afresh on a later draw, which counts as further on."""
    return daily.draw, sum(roll.move is not None for roll in daily.game.rolls)
