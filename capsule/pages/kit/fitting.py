"""What is done to every rendered page, here so that no template can forget it."""

import re

# Templates put an emoji only at the start of a line or a label.
_EMOJI = re.compile(r"(?m)^(=> \S+ |#+ |\* |)[\u2300-\u2bff\U0001f000-\U0001faff] ")
_LINK = re.compile(r"\n=> (/\S*)")
_HANDS_OFF = "\0"


def verbatim(lines: list[str]) -> str:
    """Lines that this module leaves as they are."""
    return "".join(f"{_HANDS_OFF}{line}\n" for line in lines)


def stamped(page: str, paths: re.Pattern[str], stamp: str) -> str:
    return _LINK.sub(
        lambda link: f"{link[0]}?{stamp}" if paths.fullmatch(link[1]) else link[0], page
    )


def fitted(page: str, plain: bool, base_path: str) -> str:
    if plain:
        page = _EMOJI.sub(r"\1", page)
    return page.replace("\n=> /", f"\n=> {base_path}/").replace(_HANDS_OFF, "")
