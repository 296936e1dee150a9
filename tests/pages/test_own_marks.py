"""A lone player's 🎯 line is their average or their best, and excuses a move as a place does."""

import pytest

from capsule.rules import dice
from tests.support.local import scripted

TODAY = "2026-12-25"  # The house has 8,600.
HAUL = "111234"


@pytest.fixture
def ada(local):
    return local.player("Ada")


@pytest.fixture
def nine_hauls_and(monkeypatch, ada, local):
    """Bank 9,000 through the pages, and give the page that shows the last round's first roll."""

    def play(last, earlier):
        for day, hauls in enumerate(earlier, 20):
            local.script(ada, f"2026-12-{day}", [HAUL] * hauls, ["bank"] * hauls)
        real = dice.roller

        def roller(secret, player_id):
            if player_id != ada.id:
                return real(secret, player_id)
            return lambda round, *rest: scripted(last if round == 10 else HAUL)(round, *rest)

        monkeypatch.setattr(dice, "roller", roller)
        page = ada.board()
        for _ in range(9):
            page = ada.get(page.link("Bank"))
        return page

    return play


@pytest.mark.parametrize(("earlier", "name"), [([9], "best"), ([8, 10], "average")])
def test_a_bank_that_beats_the_mark_on_screen_is_no_mistake(ada, nine_hauls_and, earlier, name):
    page = nine_hauls_and("122346", earlier)
    assert f"Your {name} is 9,000. Banking now beats that." in page
    result = ada.open(page.link("Bank"))
    review = ada.get(result.link("Review"))
    assert "Sharp play" in result and "* Mistakes 0\n" in review and "Drill" not in review
    assert f"banked 100 (much better for beating Ada's {name} than the usual move)" in review


def test_so_is_one_that_helps_only_a_little(ada, nine_hauls_and):
    review = ada.get(ada.open(nine_hauls_and("123456", [9]).link("Bank")).link("Review"))
    assert "(no mistake, given Ada's best to beat)" in review


def test_a_rival_who_comes_while_the_page_is_open_does_not_take_that_away(
    local, ada, nine_hauls_and
):
    page = nine_hauls_and("122346", [9])
    local.score(local.player("Bob"), TODAY, 3)
    assert "* Mistakes 0\n" in ada.get(ada.open(page.link("Bank")).link("Review"))


@pytest.mark.parametrize(("earlier", "has_rival"), [([9], True), ([8], False), ([], False)])
def test_a_mark_that_is_not_on_screen_or_is_passed_excuses_nothing(
    local, ada, nine_hauls_and, earlier, has_rival
):
    if has_rival:
        local.score(local.player("Bob"), TODAY, 3)
    page = nine_hauls_and("122346", earlier)
    assert "Banking now beats" not in page
    assert "Banking too soon cost" in ada.get(ada.open(page.link("Bank")).link("Review"))


def test_the_verdict_stays_when_the_mark_changes(local, ada, nine_hauls_and, farkle):
    link = ada.open(nine_hauls_and("122346", [9]).link("Bank")).link("Review")
    before = ada.get(link).bare.partition("## Luck")[2]
    voiding = farkle("void", "2026-12-20", "Ada", "--data-dir", local.path.parent)
    assert voiding.exit_code == 0 and "Ada's best" in before
    assert ada.get(link).bare.partition("## Luck")[2] == before
    query = "SELECT DISTINCT first_score, own_average, own_best FROM rolls WHERE day = ?"
    assert local.store.db.execute(query, [TODAY]).fetchall() == [(0, 9000, 9000)]
