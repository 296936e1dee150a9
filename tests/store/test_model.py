"""Random histories, with every view, CSV and record held against a naive model."""

import csv
import random
import re
from collections import Counter
from datetime import date, timedelta

import pytest

DAY = timedelta(days=1)
FIRST = date(2026, 12, 25)
PLAYERS = range(1, 6)
LEAGUE = (1, 2, 3, 4)


class Model:
    def __init__(self):
        self.today = FIRST
        self.games = {}  # (player, day): (score, finished)
        self.banned, self.deleted, self.void_days, self.void_games = set(), set(), set(), set()

    def days(self, month=""):
        every = (FIRST + age * DAY for age in range((self.today - FIRST).days + 1))
        return [day for day in every if str(day).startswith(month)]

    def final_days(self, month=""):
        return [day for day in self.days(month) if day < self.today]

    def scores(self, day, among=PLAYERS):
        shown = self.games.keys() - self.void_games
        return {p: self.games[p, day][0] for p in set(among) - self.banned if (p, day) in shown}

    def points(self, days, among=PLAYERS):
        totals = Counter()
        for day in set(days) - self.void_days:
            scores = self.scores(day, among)
            for player, score in scores.items():
                totals[player] += {1: 5, 2: 3, 3: 1}.get(place(scores, player), 0) * (score > 0)
        return +totals

    def averages(self, month):
        counted = [self.scores(day) for day in set(self.final_days(month)) - self.void_days]
        scores = {player: [day[player] for day in counted if player in day] for player in PLAYERS}
        return {p: (len(its), int(sum(its) / len(its) + 0.5)) for p, its in scores.items() if its}

    def streaks(self, player):
        """After each finished game, and now."""
        found, streak = {}, 0
        for day in self.days():
            if (player, day) in self.void_games:
                continue
            if self.games.get((player, day), (0, False))[1]:
                streak = found[day] = streak + 1
            elif day not in self.void_days and day != self.today:
                streak = 0
        return found, streak


def place(scores, player):
    return 1 + sum(score > scores[player] for score in scores.values())


def toggled(members, member):
    members ^= {member}
    return "" if member in members else "un"


def step(model, local, players, run, clock, chance):
    player, day = chance.choice(PLAYERS), chance.choice(model.days()[-6:])
    action = chance.choices(["day", "ban", "void day", "void game", "delete"], [8, 2, 3, 4, 1])[0]
    if action == "day":
        model.today += DAY
        clock.tick(DAY)
        local.get("/rules")
        for each in set(PLAYERS) - model.banned - model.deleted:
            hundreds, finished = chance.randrange(4), chance.random() < 0.85
            if chance.random() < 0.15:
                continue
            if finished:
                local.score(players[each], str(model.today), hundreds)
            else:
                hundreds += 1
                rolls, moves = ["122334"] * (hundreds + 1), ["bank"] * hundreds
                local.script(players[each], str(model.today), rolls, moves)
            model.games[each, model.today] = (hundreds * 100, finished)
    elif action == "ban" and player != 1:
        run("player", f"{toggled(model.banned, player)}ban", player)
    elif action == "void day":
        run(f"{toggled(model.void_days, day)}void", day)
    elif action == "void game" and (player, day) in model.games:
        run(f"{toggled(model.void_games, (player, day))}void", day, player)
    elif action == "delete" and player == 5 and player not in model.deleted:
        model.deleted.add(player)
        players[player].follow("/play/account", "Delete", "P5")


def rows(local, query):
    return sorted(local.store.db.execute(query))


def table(local, path, *columns):
    lines = csv.DictReader(local.get(path).text.splitlines())
    return sorted(tuple(int(line[column] or 0) for column in columns) for line in lines)


def check_days(model, local):
    podiums, counts = [], Counter()
    for day in model.days():
        scores, points = model.scores(day), model.points([day])
        due = [(p, place(scores, p), score, points[p]) for p, score in sorted(scores.items())]
        columns = ("player_id", "rank", "score", "points")
        assert table(local, f"/leaderboard/{day}.csv", *columns) == due
        podiums += [(str(day), *row) for row in due if row[-1]]
        counts.update((str(day), score) for score in scores.values())
    assert rows(local, "SELECT day, player_id, place, score, points FROM podiums") == podiums
    assert rows(local, "SELECT * FROM score_counts") == sorted((*k, n) for k, n in counts.items())


def check_months(model, local, member):
    champions, averages = [], []
    for month in sorted({str(day)[:7] for day in model.days()}):
        points = model.points(model.final_days(month))
        due = [(player, place(points, player), points[player]) for player in sorted(points)]
        assert table(local, f"/tournament/{month}.csv", "player_id", "rank", "points") == due
        points = model.points(model.days(month))
        champions += [(month, p, points[p]) for p in sorted(points) if place(points, p) == 1]

        figures = model.averages(month)
        ranked = {player: average for player, (games, average) in figures.items() if games >= 5}
        due = [(p, p in ranked and place(ranked, p), *its) for p, its in figures.items()]
        columns = ("player_id", "rank", "games", "average")
        assert table(local, f"/averages/{month}.csv", *columns) == due
        averages += [(month, p, p in ranked, *its) for p, its in figures.items()]

        shown = member.get(f"/play/leagues/1/{month}").text.rpartition("\n## ")[2]
        league = {int(p): int(n) for p, n in re.findall(r"(?m)^ +\d P(\d) +(\d+)", shown)}
        assert league == model.points(model.final_days(month), LEAGUE)
    assert rows(local, "SELECT * FROM champions") == champions
    query = "SELECT month, player_id, qualified, games, average FROM averages"
    assert rows(local, query) == averages


def check_players(model, local):
    games, careers, records = [], [], {"Longest streaks": {}, "Most games finished": {}}
    for player in PLAYERS:
        streaks, now = model.streaks(player)
        longest = max(streaks.values(), default=0)
        careers.append((player, len(streaks), longest))
        games += [
            (player, str(day), day in streaks and streaks[day], player not in model.scores(day))
            for day in model.days()
            if (player, day) in model.games
        ]
        if streaks and player not in model.banned:
            name = "(anonymous)" if player in model.deleted else f"P{player}"
            records["Longest streaks"][name] = longest
            records["Most games finished"][name] = len(streaks)
            if player not in model.deleted:
                page = local.get(f"/players/{player}").text
                days = {day for day in model.days() if day < model.today or day in streaks}
                days -= model.void_days
                scores = [model.scores(day)[player] for day in days if player in model.scores(day)]
                assert re.findall(r"house: 0 won, (\d+) lost", page) == [str(len(scores))] * bool(
                    scores
                )
                assert re.search(rf"Streak: {now} days?, longest {longest} ", page)
    assert rows(local, "SELECT player_id, day, coalesce(streak, 0), hidden FROM games") == games
    assert rows(local, "SELECT id, finished_games, longest_streak FROM players") == careers
    page = local.get("/records").text
    for title, due in records.items():
        section = page.partition(f"## {title}\n")[2].partition("\n\n")[0]
        assert {name: int(n) for name, n in re.findall(r"(\S+), (\d+)", section)} == due


@pytest.mark.parametrize("seed", range(3))
def test_every_standing_follows_from_the_games(local, farkle, clock, seed):
    def run(*arguments):
        assert farkle(*arguments, "--data-dir", local.path.parent).exit_code == 0

    model, chance = Model(), random.Random(seed)
    players = {number: local.player(f"P{number}") for number in PLAYERS}
    league = local.store.leagues.numbered(local.store.leagues.start(1, "Us", FIRST))
    for member in LEAGUE[1:]:
        local.store.leagues.join(league, member, FIRST)
    for _ in range(45):
        step(model, local, players, run, clock, chance)
        check_days(model, local)
        check_months(model, local, players[1])
        check_players(model, local)
    assert model.today.month == 1 and model.void_days and model.void_games
