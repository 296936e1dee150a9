"""The commitments and secrets behind the dice."""

from datetime import date

from capsule.pages.exports import published_secret
from capsule.pages.gemini import Response
from capsule.pages.paging import Paging
from capsule.pages.visit import Visit
from capsule.rules.days import DAY
from capsule.rules.dice import commitment

_DAYS_A_PAGE = 30


def fair(visit: Visit, page: int = 1) -> Response:
    moment = visit.moment
    paging = Paging.of(page, (moment.last_final - visit.first_day).days + 1, _DAYS_A_PAGE)
    ages = range(paging.skip, min(paging.skip + paging.rows, paging.total))
    return visit.page(
        "fair.gmi",
        today=_commitment(visit, moment.today),
        tomorrow=_commitment(visit, moment.today + DAY),
        final_days=[moment.last_final - age * DAY for age in ages],
        paging=paging,
    )


def secret(visit: Visit, day: date) -> Response:
    visit.require_day(day)
    return visit.page(
        "secret.gmi",
        day=day,
        commitment=_commitment(visit, day),
        secret=published_secret(visit, day),
    )


def _commitment(visit: Visit, day: date) -> str:
    return commitment(visit.store.keyring.day_secret(day))
