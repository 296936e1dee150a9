"""A player's own gemfeed."""

from datetime import UTC, datetime

from jetforce import Response

from capsule.pages.kit.visit import Visit

_RESULTS = 31


def feed(visit: Visit) -> Response:
    player, store, last_final = visit.require_player(), visit.store, visit.moment.last_final
    rooms = [] if visit.settings.no_xarkle else store.rooms.seating(player.id)
    awaiting = [
        (room, datetime.fromtimestamp(room.deadline - room.terms.pace, UTC))
        for room in rooms
        if room.needs(player.id)
    ]
    return visit.feed(
        "daily/feed.gmi",
        player=player,
        tables=[(room, visit.calendar.local_date(since)) for room, since in awaiting],
        results=store.records.history(player.id, last_final, _RESULTS),
        matches=store.house.matches(player.id),
    )
