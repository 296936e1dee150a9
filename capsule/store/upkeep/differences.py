"""How a capsule's database and a backup of it differ. Either of them may be the later one."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from capsule.store.people.players import Player
from capsule.store.store import Store

_GAMES_AHEAD = """SELECT day FROM {ours}.rolls AS ours
    LEFT JOIN {theirs}.rolls AS theirs USING (day, player_id, round, number, dice, kept, outcome)
    WHERE ours.outcome != 'open' AND theirs.stake IS NULL GROUP BY day, player_id"""
_FLAGGED_ON_ONE_SIDE = """SELECT day, here.{flag} FROM main.{table} AS saved
    JOIN capsule_now.{table} AS here USING (player_id, day)
    WHERE player_id = ? AND here.{flag} != saved.{flag} ORDER BY day"""

Fact = Literal[
    "banned", "deleted", "name", "name locked", "certificate",
    "link hushed", "remark hushed", "game void", "day void", "banned stranger",
]  # fmt: skip


class Difference(NamedTuple):
    """A fact that holds on only one side: here in the capsule, or else in the backup."""

    fact: Fact
    is_here: bool
    player: Player | None = None
    detail: str = ""  # a day, a certificate's fingerprint, or the name in the backup


class Surplus(NamedTuple):
    """What one side has, and the other lacks."""

    games: list[str]  # the day of each game that has such moves
    accounts: int


class Differences(NamedTuple):
    only_here: Surplus
    only_saved: Surplus
    listed: list[Difference]


def differences(capsule: Store, database: Path, backup: Store) -> Differences:
    """`capsule` is a copy, whose file is `database`."""
    backup.db.attach("capsule_now", database)
    here, saved = _accounts(capsule), _accounts(backup)
    shared = [id for id in here if id in saved and _is_one_player(id, capsule, backup)]
    listed: list[Difference] = []
    for id in shared:
        listed += _of_a_player(here.pop(id), saved.pop(id), capsule, backup)
    # The accounts that are left are on one side only.
    listed += [Difference("banned stranger", True, each) for each in here.values() if each.banned]
    listed += [Difference("banned stranger", False, each) for each in saved.values() if each.banned]
    for day, is_here in _one_sided(_void_days(capsule), _void_days(backup)):
        listed.append(Difference("day void", is_here, None, day))
    games_here = backup.db.column(_GAMES_AHEAD.format(ours="capsule_now", theirs="main"))
    games_saved = backup.db.column(_GAMES_AHEAD.format(ours="main", theirs="capsule_now"))
    return Differences(Surplus(games_here, len(here)), Surplus(games_saved, len(saved)), listed)


def _accounts(store: Store) -> dict[int, Player]:
    return {each.id: each for each in store.db.select(Player, "accounts")}


def _void_days(store: Store) -> set[str]:
    return set(store.db.column("SELECT day FROM days WHERE void"))


def _is_one_player(player_id: int, capsule: Store, backup: Store) -> bool:
    """After a rehearsed move, each server may have given one number to a different person."""
    here, saved = (each.devices.ever_of(player_id) for each in (capsule, backup))
    return bool(here & saved) or not here or not saved


def _of_a_player(
    here: Player, saved: Player, capsule: Store, backup: Store
) -> Iterator[Difference]:
    player = here if here.name else saved

    def by_day(fact: Fact, table: str, flag: str) -> Iterator[Difference]:
        rows = backup.db.execute(_FLAGGED_ON_ONE_SIDE.format(table=table, flag=flag), [here.id])
        return (Difference(fact, is_here, player, day) for day, is_here in rows)

    if here.banned != saved.banned:
        yield Difference("banned", here.banned, player)
    yield from by_day("game void", "daily_games", "void")
    if not here.name or not saved.name:
        if player.name:
            yield Difference("deleted", not here.name, player)
        return
    if here.name != saved.name:
        yield Difference("name", True, player, saved.name)
    if here.name_locked != saved.name_locked:
        yield Difference("name locked", here.name_locked, player)
    if here.link and saved.link and here.link_hushed != saved.link_hushed:
        yield Difference("link hushed", here.link_hushed, player)
    yield from by_day("remark hushed", "remarks", "hushed")
    held = [{d.fingerprint for d in each.devices.of(here.id)} for each in (capsule, backup)]
    for fingerprint, is_here in _one_sided(*held):
        yield Difference("certificate", is_here, player, fingerprint)


def _one_sided(here: set[str], saved: set[str]) -> list[tuple[str, bool]]:
    return [(each, each in here) for each in sorted(here ^ saved)]
