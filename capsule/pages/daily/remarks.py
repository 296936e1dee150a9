"""A word after the game, and a link of one's own."""

from datetime import date

from jetforce import Response

from capsule.pages.account.settings import account
from capsule.pages.daily.lobby import lobby
from capsule.pages.daily.result import result
from capsule.pages.kit.changes import guarded
from capsule.pages.kit.visit import Visit
from capsule.rules.refusal import BadText
from capsule.rules.text.addresses import LONGEST_URL, clean_link
from capsule.rules.text.lines import LONGEST_REMARK
from capsule.store.people.players import Player

# Phone keyboards may turn a dash into a longer one.
_ERASE = ("-", "–", "—")
_LONGEST_PATH = len("/play/say/2026-12-25/0123456789abcdef0123?")
# A Hindi or Tamil character is about two code points, and each takes nine bytes in a URL.
_BYTES_A_CHARACTER = 20


def _fitting(visit: Visit) -> int:
    """About how many characters of any script fit in the URL that sends them."""
    room = LONGEST_URL - len(visit.site) - _LONGEST_PATH
    return room // _BYTES_A_CHARACTER // 5 * 5


@guarded("say", lobby)
def say(visit: Visit, player: Player, day: date) -> Response:
    if day not in visit.moment.open_days:
        return visit.notice("too_late_to_say", f"/play/leaderboard/{day}")
    try:
        if visit.typed.strip() in _ERASE:
            visit.store.remarks.erase(player.id, day)
        else:
            visit.store.remarks.say(player.id, day, visit.typed)
    except BadText as refusal:
        return visit.prompt(
            "ask_remark", refusal, most=LONGEST_REMARK, in_any_script=_fitting(visit)
        )
    visit.spend_account_links()
    return result(visit, day)


@guarded("url", account)
def set_link(visit: Visit, _player: Player) -> Response:
    try:
        link = None if visit.typed.strip() in _ERASE else clean_link(visit.typed)
    except BadText as refusal:
        return visit.prompt("ask_link", refusal)
    visit.change_account(link=link, link_hushed=False)
    return account(visit, "link")
