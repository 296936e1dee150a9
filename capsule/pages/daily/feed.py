"""A player's own gemfeed."""

from datetime import UTC, datetime

from jetforce import Response

from capsule.pages.kit.visit import Visit

_RESULTS = 31
_TITLES = 12


def feed(visit: Visit) -> Response:
    player, store, last_final = visit.require_player(), visit.store, visit.moment.last_final
    rooms = [] if visit.settings.no_xarkle else store.rooms.seating(player.id)
    awaiting = [
        (room, datetime.fromtimestamp(room.deadline - room.terms.pace, UTC))
        for room in rooms
        if room.needs(player.id)
    ]
    results = {each.day: each for each in store.records.history(player.id, last_final, _RESULTS)}
    contests = store.contests.since(player, visit.moment.month.year_ago.first, visit.moment)
    verdicts = {each.month.last: each for each in contests if each.is_news_to_player}
    titles = {month.last: month for month in store.cabinet.of(player.id).titles[-_TITLES:]}
    days = {*results, *titles, *(day for day in verdicts if day <= last_final)}
    return visit.feed(
        "daily/feed.gmi",
        player=player,
        tables=[(room, visit.calendar.local_date(since)) for room, since in awaiting],
        days=sorted(days, reverse=True),
        verdicts=verdicts,
        titles=titles,
        taken={each.taken_on: each for each in contests},
        results=results,
        matches=store.house.matches(player.id, min(results, default=last_final)),
    )
