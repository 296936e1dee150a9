"""What is done to every rendered page, here so that no template can forget it."""

import re

# Templates put an emoji only at the start of a line or a label.
_EMOJI = re.compile(r"(?m)^(=> \S+ |#+ |\* |)[\u2300-\u2bff\U0001f000-\U0001faff] ")
# Pages that change, or whose links do. A player's page, made to be passed on, stays bare.
_CHANGING = re.compile(
    r"""(?mx) ^=>\ / (
        | play | practice | puzzle | records | rules | strategy | fair
        | (play/)? (today|account|account/recovery|leaderboard|tournament|averages
                    |games|leagues|drills|xarkle|xarkle/new) (/[\d-]+)* (/members|/resign)?
    ) (?=\ )"""
)
_HANDS_OFF = "\0"


def verbatim(lines: list[str]) -> str:
    """Lines that `fitted` leaves as they are."""
    return "".join(f"{_HANDS_OFF}{line}\n" for line in lines)


def fitted(page: str, plain: bool, stamp: str | None, base_path: str) -> str:
    if plain:
        page = _EMOJI.sub(r"\1", page)
    if stamp:
        # Offpunk shows a URL that it has seen from its cache, so each state needs its own.
        page = _CHANGING.sub(lambda link: f"{link[0]}?{stamp}", page)
    return page.replace("\n=> /", f"\n=> {base_path}/").replace(_HANDS_OFF, "")
