"""Make outside text safe to show: it keeps its words and loses its power over a terminal."""

import re

from scraper.text import ESCAPE_SEQUENCE

# Controls, direction overrides and lone surrogates. ZWNJ and ZWJ stay: Persian and emoji need them.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")


def plain(text: str) -> str:
    """The text without escape sequences or control characters; tabs and newlines stay."""
    return _CONTROL.sub("", ESCAPE_SEQUENCE.sub("", text))


def one_line(text: str) -> str:
    return " ".join(plain(" ".join(text.split())).split())
