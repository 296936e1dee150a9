"""The chance of a total, playing for it and playing for the average."""

from jetforce import Response

from capsule.pages.kit.art import number
from capsule.pages.kit.visit import Visit
from capsule.rules.coach.average import coach_for
from capsule.rules.coach.chase import FURTHEST, STEP, Chase, Need
from capsule.rules.game import ROUNDS
from capsule.rules.refusal import Refusal
from capsule.rules.scoring import ALL_DICE, FARKLE
from capsule.rules.text import totals


def ask(visit: Visit) -> Response:
    try:
        rounds, points = totals.rounds_and_points(visit.typed)
    except Refusal as refusal:
        return visit.prompt("ask_odds", refusal)
    return visit.redirect(f"/odds/{rounds}") if points is None else _answer(visit, rounds, points)


def odds(visit: Visit, rounds: int, points: str | None = None) -> Response:
    if rounds > ROUNDS:
        return visit.notice("not_rounds", "/odds", most=ROUNDS)
    try:
        return _answer(visit, rounds, totals.points(points or visit.typed))
    except Refusal as refusal:
        if points:
            return visit.notice(refusal.reason, "/odds")
        return visit.prompt("ask_points", refusal)


def _answer(visit: Visit, rounds: int, points: int) -> Response:
    need = Need(rounds, Need(rounds, points).steps * STEP)
    if need.points > FURTHEST:
        return visit.notice("too_far", "/odds", most=FURTHEST)
    chase, coach = Chase([need]), coach_for(FARKLE)
    banking = [
        (dice, number(chase.bank_from(need, dice)), number(coach.bank_from(dice)))
        for dice in range(1, ALL_DICE + 1)
    ]
    chances = {"for_it": need.chance, "on_average": need.chance_on_average}
    return visit.page("coach/odds.gmi", need=need, asked=points, banking=banking, **chances)
