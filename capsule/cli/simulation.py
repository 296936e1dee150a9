"""Simulated players, for the demo and the benchmark."""

import random
from datetime import date

from capsule.rules.coach import goals
from capsule.rules.coach.average import coach_for
from capsule.rules.days import DAY, days_from
from capsule.rules.game import Game, Roller
from capsule.rules.scoring import FARKLE
from capsule.rules.xarkle import hosting
from capsule.rules.xarkle.room import PACES, Terms
from capsule.store.store import Store

_NAMES = (
    "Comet", "Nebula", "Pulsar", "Quasar", "Orbit", "Zenith", "Apogee", "Aurora",
    "Étoile", "Komeet", "Звезда", "Cometa", "Meteor", "Nova", "Parsec", "Rocket",
    "Solstice", "Umbra", "Vega", "Halo", "Equinox", "Lyra", "Ion", "Perigee",
)  # fmt: skip
_REMARKS = ("The dice loved me today.", "One roll too many in round nine.", "Tomorrow, surely.")
_LEAGUE_MATES = 5
_TURNOUT = 0.8
_WALKS_AWAY = 0.002


def simulate(store: Store, today: date, days: int, players: int, turnout: float = _TURNOUT) -> None:
    """Add players and play their real dice, each with their own share of slips."""
    chance = random.Random(0)
    first_day = today - (days - 1) * DAY
    with store.writing():
        slips = {
            store.players.sign_up(_name(number), first_day): chance.uniform(0.02, 0.4)
            for number in range(players)
        }
    for day in days_from(first_day, today):
        with store.writing():
            for player_id, slip in slips.items():
                if chance.random() < turnout:
                    daily = store.games.offered(player_id, day)
                    game = play_out(daily.game, daily.roller, slip, chance)
                    # Judging moves against rivals' scores is slow, so older games go without.
                    rivals = store.leaderboards.top_rivals(day, player_id)
                    marks = goals.marks(rivals) if day >= today - DAY else None
                    store.games.record(daily, game, marks)
    store.attendances.forget()
    store.house.summarise()


def socialise(store: Store, today: date, now: int) -> None:
    """Give the simulated players a league, a few remarks and an open table."""
    with store.writing():
        league_id = store.leagues.start(1, "Stargazers", store.days.opened(today))
        league = store.leagues.numbered(league_id)
        assert league is not None
        for player_id in range(2, 2 + _LEAGUE_MATES):
            store.leagues.join(league, player_id, store.days.opened(today))
        for day in (today - DAY, today):
            for row, remark in zip(store.leaderboards.of(day).rows[::4], _REMARKS, strict=False):
                store.remarks.say(row.player_id, day, remark)
        rooms, number = store.rooms, store.numbers.take("xarkle_tables")
        room = hosting.empty_room(number, Terms(3, PACES["1d"], listed=True), now)
        room = hosting.join(room, 1, 0, rooms.chance(room.id), now)
        rooms.save(hosting.add_computer(room, 1, rooms.chance(room.id), now))


def _name(number: int) -> str:
    lap, index = divmod(number, len(_NAMES))
    return f"{_NAMES[index]} {lap + 1}" if lap else _NAMES[index]


def play_out(game: Game, roller: Roller, slip: float, chance: random.Random) -> Game:
    while True:
        options = coach_for(FARKLE).options(game.roll.dice, game.roll.stake)
        game = game.after(options[chance.random() < slip].move, roller)
        if game.over or chance.random() < _WALKS_AWAY:
            return game
