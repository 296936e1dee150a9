"""Deleting an account, which reaches into every part of the store."""

from capsule.rules.xarkle import hosting
from capsule.rules.xarkle.computer import the_computer
from capsule.store.people.moderation import correcting
from capsule.store.store import Store


def delete(store: Store, player_id: int, now: int) -> None:
    if store.rooms.seating(player_id):
        the_computer()  # it may have to move, and solving its play is too slow to do under the lock
    with correcting(store, now):
        for room in store.rooms.seating(player_id):
            store.rooms.save(hosting.leave(room, player_id, store.rooms.chance(room.id), now))
        for device in store.devices.of(player_id):
            store.devices.remove(player_id, device.fingerprint)
        for league in store.leagues.of(player_id):
            store.leagues.remove(league, player_id)
        store.players.forget(player_id)
