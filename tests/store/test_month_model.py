"""Random months, with what each player is told of the house held against a naive model."""

import json
import random
import re
from calendar import monthrange
from datetime import date, timedelta

import pytest

DAY = timedelta(days=1)
FIRST = date(2027, 1, 8)
HOUSE_FROM = date(2027, 1, 14)
JOINS = {"Ada": FIRST, "Bob": date(2027, 1, 20), "Cy": date(2027, 1, 29), "Di": date(2027, 2, 3)}


class Model:
    def __init__(self):
        self.today, self.house = FIRST, {}
        self.games = {}  # (name, day): (score, finished)
        self.void = set()  # days, and (name, day)

    def days(self, name, month, void=False):
        every = (month.replace(day=n + 1) for n in range(monthrange(month.year, month.month)[1]))
        theirs = (day for day in every if day >= JOINS[name] and day >= HOUSE_FROM)
        return [day for day in theirs if void or not {day, (name, day)} & self.void]

    def results(self, name, month):
        """For each settled match, 1 for a win, 0 for a draw and -1 for a loss."""
        found = {}
        for day in self.days(name, month):
            score, finished = self.games.get((name, day), (None, False))
            if score is not None and (finished or day < self.today):
                found[day] = (score > self.house[day]) - (score < self.house[day])
        return found

    def told(self, name, month):
        days, results = self.days(name, month), self.results(name, month)
        wins, needed = list(results.values()).count(1), max(2, int(len(days) * 0.4 + 1e-9))
        left = sum(day >= self.today and day not in results for day in days)
        if len(self.days(name, month, void=True)) < 5:
            return "too short", "month against the house begins"
        if wins >= needed:
            return "taken", f"took {month:%B} from the house, with {wins} wins"
        if wins + left >= needed:
            return "open", f"{wins} of {needed} wins toward taking {month:%B}.* with {left} day"
        if not results:
            return "away", "month against the house begins"
        so_far = f"You have {wins} wins? against the house in {month:%B}"
        after = so_far if wins else "month against the house begins"
        if left:
            return "out of reach", f"{month:%B} is out of reach at {wins} of {needed} wins|{after}"
        return "kept", f"house kept {month:%B}: you had {wins} of {needed} wins|{after}"


def play_a_day(model, local, players, run, chance):
    day = model.today
    record = local.get(f"/games/{day}/house.json")
    model.house[day] = json.loads(record.text)["score"] if day >= HOUSE_FROM else 5000
    for name, player in players.items():
        if chance.random() < 0.8:
            margin = chance.choice([0, 50, 50, 50, 50] if name == "Ada" else [-50, -50, 0, 50])
            score, finished = model.house[day] + margin, chance.random() < 0.8
            local.script(player, str(day), ["122334"] * (2 - finished), ["bank"])
            query = "UPDATE daily_games SET score = ? WHERE player_id = ? AND day = ?"
            local.store.db.execute(query, [score, player.id, str(day)])
            model.games[name, day] = score, finished
    if model.games and chance.random() < 0.3:
        name, day = game = chance.choice(list(model.games)[-9:])
        voided, arguments = chance.choice([(day, [day]), (game, [day, name])])
        run("unvoid" if voided in model.void else "void", *arguments)
        model.void ^= {voided}


def check(model, local, name, player):
    """Gives the states in which it found the player's months."""
    this_month, january = model.today.replace(day=1), FIRST.replace(day=1)
    state, line = model.told(name, this_month)
    assert re.search(line, player.get("/play").text)
    months = sorted({january, this_month})
    page, feed = local.get(f"/players/{player.id}"), player.get("/play/feed")
    taken = [f"{month:%B %Y}" for month in months if model.told(name, month)[0] == "taken"]
    assert sorted(re.findall(r"[A-Z][a-z]+ 2027", page.text)) == sorted(taken)
    results = [each for month in months for each in model.results(name, month).values()]
    won, lost, drawn = map(results.count, (1, -1, 0))
    record = f"{won} won, {lost} lost" + f", {drawn} drawn" * bool(drawn)
    assert re.findall("Against the house: (.*)", page.text) == [record] * bool(results)
    verdict = model.told(name, january)[0] if this_month > january else None
    assert ("31 You took Jan" in feed, "31 The house kept Jan" in feed) == (
        verdict == "taken",
        verdict == "kept",
    )
    return state


@pytest.mark.parametrize("seed", range(3))
def test_the_month_follows_from_the_games(local, farkle, clock, seed):
    def run(*arguments):
        assert farkle(*arguments, "--data-dir", local.path.parent).exit_code == 0

    model, chance, players, states = Model(), random.Random(seed), {}, set()
    local.store.db.execute("UPDATE capsule SET house_from = ?", [str(HOUSE_FROM)])
    while model.today < date(2027, 2, 28):
        clock.move_to(f"{model.today} 12:00")
        players |= {name: local.player(name) for name, day in JOINS.items() if day == model.today}
        play_a_day(model, local, players, run, chance)
        states |= {check(model, local, name, player) for name, player in players.items()}
        model.today += DAY
    assert states >= {"too short", "open", "taken", "out of reach"} and model.void
