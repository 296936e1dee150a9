"""The commitments and secrets behind the dice."""

from datetime import date

from jetforce import Response

from capsule.pages.kit.formats import published_secret
from capsule.pages.kit.paging import Paging
from capsule.pages.kit.visit import Visit
from capsule.rules.days import DAY
from capsule.rules.dice import commitment

_DAYS_A_PAGE = 30


def fair(visit: Visit, page: int = 1) -> Response:
    moment = visit.moment
    paging = Paging.of(page, (moment.last_final - visit.first_day).days + 1, _DAYS_A_PAGE)
    ages = range(paging.skip, min(paging.skip + paging.rows, paging.total))
    return visit.page(
        "boards/fair.gmi",
        today=_commitment(visit, moment.today),
        tomorrow=_commitment(visit, moment.today + DAY),
        final_days=[moment.last_final - age * DAY for age in ages],
        redraws=visit.store.days.redraws(),
        paging=paging,
    )


def secret(visit: Visit, day: date) -> Response:
    *replaced, current = (
        {"commitment": commitment(secret), "secret": published_secret(visit, day, secret)}
        for secret in _secrets(visit, day)
    )
    return visit.page("boards/secret.gmi", day=day, current=current, replaced=replaced)


def _secrets(visit: Visit, day: date) -> list[bytes]:
    return [visit.store.keyring.day_secret(day, draw) for draw in visit.store.days.draws(day)]


def _commitment(visit: Visit, day: date) -> str:
    return commitment(_secrets(visit, day)[-1])
