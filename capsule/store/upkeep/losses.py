"""What a restore would undo. The backup is compared with a copy of the capsule's database."""

from datetime import date
from pathlib import Path
from typing import NamedTuple

from capsule.store.people.players import Player
from capsule.store.store import Store

_GAMES = """SELECT DISTINCT day, player_id FROM capsule_now.rolls AS now
    LEFT JOIN main.rolls AS saved USING (day, player_id, round, number, dice, kept, outcome)
    WHERE now.outcome != 'open' AND saved.stake IS NULL"""
# In each query, the first column says which thing the row belongs to.
_OTHERS = {
    "account": """SELECT id, json_array(name, banned, name_locked, link, link_hushed) FROM accounts
        UNION SELECT player_id, fingerprint FROM certificates
        UNION SELECT player_id, digest FROM codes WHERE kind = 'recovery'""",
    "remark": "SELECT day || player_id, text, hushed FROM remarks",
    "void": """SELECT day FROM days WHERE void
        UNION SELECT day || player_id FROM daily_games WHERE void""",
    "league": """SELECT id, name, key FROM leagues
        UNION SELECT league_id, player_id, joined FROM members""",
    "Xarkle table": "SELECT id, events FROM xarkle_tables",
}


class Losses(NamedTuple):
    games: list[date]  # the day of each game that loses moves
    accounts: list[Player]  # those that the backup lacks
    bans: list[Player]
    deletions: list[Player]
    # Each has a certificate that comes back, and whether the player has another in the backup.
    removals: list[tuple[Player, str, bool]]
    changes: dict[str, int]  # how many other things of each kind differ


def losses(capsule: Store, database: Path, backup: Store) -> Losses:
    backup.db.attach("capsule_now", database)
    try:
        games = [date.fromisoformat(day) for day, _ in backup.db.execute(_GAMES).fetchall()]
    finally:
        backup.db.execute("DETACH capsule_now")
    found = Losses(games, [], [], [], [], {})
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
        if now.banned and not saved.banned:
            found.bans.append(saved)
        if saved.name and not now.name:
            found.deletions.append(saved)
        else:
            found.removals.extend((saved, each, bool(kept)) for each in removed)
    for kind, query in _OTHERS.items():
        differing = set(capsule.db.execute(query)) ^ set(backup.db.execute(query))
        things = {thing for thing, *_ in differing}
        if kind == "account":
            things -= {each.id for each in (*found.accounts, *found.bans, *found.deletions)}
        found.changes[kind] = len(things)
    return found


def _has_left(fingerprint: str, capsule: Store, backup: Store) -> bool:
    now, saved = (each.devices.past(fingerprint).accounts_left for each in (capsule, backup))
    return now > saved
