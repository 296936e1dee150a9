"""What is done to every rendered page, here so that no template can forget it."""

import re

# Templates put an emoji only at the start of a line or a label, where players' text never is.
_EMOJI = re.compile(r"(?m)^(=> \S+ |#+ |\* |)[\u2300-\u2bff\U0001f000-\U0001faff] ")
# Pages that change, or whose links do. Addresses that people pass on stay bare.
_CHANGING = re.compile(
    r"""(?mx) ^=>\ / (
        | play | practice | puzzle | records | rules | strategy | fair
        | (play/)? (today|account|account/recovery|leaderboard|tournament|averages
                    |leagues|drills|xarkle|xarkle/new) (/[\d-]+)*
    ) (?=\ )"""
)


def without_emoji(page: str) -> str:
    return _EMOJI.sub(r"\1", page)


def stamped(page: str, stamp: str) -> str:
    """Offpunk shows a URL that it has seen from its cache, so each state needs its own."""
    return _CHANGING.sub(lambda link: f"{link[0]}?{stamp}", page)


def mounted(page: str, base_path: str) -> str:
    return page.replace("\n=> /", f"\n=> {base_path}/")
