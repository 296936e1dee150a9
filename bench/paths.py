"""An address for every route that only reads, taken from the route table."""

from bench.subjects import TODAY, VETERAN
from capsule.pages import routes
from capsule.rules.days import DAY, Month
from capsule.settings import Settings

YESTERDAY = TODAY - DAY
_PARTS = {
    "day": YESTERDAY,
    "month": Month.of(TODAY).previous,
    "player_id": VETERAN,
    "page": 1,
    "league_id": 1,
    "table_id": 1,
    "size": 2,
    "round": 1,
    "number": 1,
    "move": "bank",
    "state": f"beat-{YESTERDAY}-{VETERAN}" + ".bank" * 8,
    "rounds": 10,
    "points": 20_000,
}


def reading_paths(veteran):
    """Each route's address, by the route. A route that changes anything has a token."""
    parts = _PARTS | {"key": veteran.league_key, "fingerprint": veteran.other_certificate}
    table = routes.table(Settings())
    return {route: route.format(**parts) for route in table if "{token}" not in route}
