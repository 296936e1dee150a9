"""What players may write: a line of text, and a link of their own."""

import re
import unicodedata
from urllib.parse import quote, urlsplit

import idna

from capsule.rules.refusal import BadText

LONGEST_REMARK = 140
_LONGEST_LINK = 200
# The bidirectional classes of the characters that embed, override and isolate.
_STEERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
_MARKS = "\u200e\u200f\u061c\ufeff"


def clean_line(typed: str, longest: int) -> str:
    """One line that cannot steer the text around it. Keyboards add direction marks unasked."""
    kept = (c for c in typed if c not in _MARKS and unicodedata.bidirectional(c) not in _STEERING)
    line = unicodedata.normalize("NFC", " ".join("".join(kept).split()))
    for character in line:
        if unicodedata.category(character) == "Cc":
            raise BadText("text_control", character=character)
    if not any(unicodedata.category(character)[0] in "LNPS" for character in line):
        raise BadText("text_empty")
    if len(line) > longest:
        raise BadText("text_long", most=longest, length=len(line))
    return line


def clean_link(typed: str) -> str:
    """A gemini:// URL in plain ASCII. The scheme may be left out."""
    text = clean_line(typed, _LONGEST_LINK)
    try:
        url = urlsplit(text if "://" in text else f"gemini://{text}")
        host = idna.encode(url.hostname or "", uts46=True).decode()
        port = f":{url.port}" if url.port else ""
    except ValueError:
        raise BadText("not_a_gemini_link") from None
    if url.scheme != "gemini" or "@" in url.netloc or not ("." in host or "://" in text):
        raise BadText("not_a_gemini_link")
    rest = re.sub("#.*", "", text.partition(url.netloc)[2])
    return f"gemini://{host}{port}{quote(rest, safe='/?%=&~+,;:@')}"
