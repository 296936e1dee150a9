"""What a restore would undo. The backup is compared with a copy of the capsule's database."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from capsule.store.people.players import Player
from capsule.store.store import Store

_GAMES = """SELECT DISTINCT day, player_id FROM capsule_now.rolls AS now
    LEFT JOIN main.rolls AS saved USING (day, player_id, round, number, dice, kept, outcome)
    WHERE now.outcome != 'open' AND saved.stake IS NULL"""
_VOID_DAYS = """SELECT day FROM capsule_now.days WHERE void
    EXCEPT SELECT day FROM main.days WHERE void"""
_NEWLY_SET = """SELECT day FROM main.{table} AS saved JOIN capsule_now.{table} AS now
    USING (player_id, day) WHERE player_id = ? AND now.{flag} AND NOT saved.{flag} ORDER BY day"""

Kind = Literal[
    "ban", "deletion", "removal", "last removal", "hush", "hushed remark",
    "rename", "free rename", "void game", "void day",
]  # fmt: skip


class Act(NamedTuple):
    """Something that was done since the backup, and that a command can do again."""

    kind: Kind
    player: Player | None  # as the backup has them
    detail: str = ""  # a day, a name or a certificate's fingerprint


class Losses(NamedTuple):
    games: list[str]  # the day of each game that loses moves
    accounts: list[Player]  # those that the backup lacks
    acts: list[Act]


def losses(capsule: Store, database: Path, backup: Store) -> Losses:
    backup.db.attach("capsule_now", database)
    found = Losses([day for day, _ in backup.db.execute(_GAMES)], [], [])
    for now in capsule.db.select(Player, "accounts"):
        saved, devices = backup.players.numbered(now.id), backup.devices.of(now.id)
        theirs = {device.fingerprint for device in devices}
        kept = theirs & {device.fingerprint for device in capsule.devices.of(now.id)}
        removed = [each for each in sorted(theirs - kept) if _has_left(each, capsule, backup)]
        # A rehearsed move may have given the same number to someone else.
        is_locked_out = saved and saved.name and not theirs
        if saved is None or not (kept or removed or is_locked_out or now.name == saved.name):
            found.accounts.append(now)
            continue
        found.acts.extend(_moderation(now, saved, backup))
        kind: Kind = "removal" if kept else "last removal"
        found.acts.extend(Act(kind, saved, each) for each in removed if now.name)
    found.acts.extend(Act("void day", None, day) for day in backup.db.column(_VOID_DAYS))
    return found


def _moderation(now: Player, saved: Player, backup: Store) -> Iterator[Act]:
    def days(table: str, flag: str) -> list[str]:
        return backup.db.column(_NEWLY_SET.format(table=table, flag=flag), [now.id])

    if now.banned and not saved.banned:
        yield Act("ban", saved)
    yield from (Act("void game", saved, day) for day in days("daily_games", "void"))
    if not now.name:
        yield from [Act("deletion", saved)] if saved.name else []
        return
    if saved.link and now.link_hushed and not saved.link_hushed:
        yield Act("hush", saved)
    else:
        yield from (Act("hushed remark", saved, day) for day in days("remarks", "hushed"))
    if now.name != saved.name or (now.name_locked and not saved.name_locked):
        yield Act("rename" if now.name_locked else "free rename", saved, now.name)


def _has_left(fingerprint: str, capsule: Store, backup: Store) -> bool:
    now, saved = (each.devices.past(fingerprint).accounts_left for each in (capsule, backup))
    return now > saved
