"""Recognise what a site sends in place of the page: bot checks, cookie walls and the like."""

import re

from scraper.errors import PageError
from scraper.records import Page

# A wall is short and speaks to the visitor. An article about walls is neither.
_MAX_WALL_CHARACTERS = 2000
_MIN_WALL_SHARE = 0.4
_MAX_LONG_WALL_CHARACTERS, _LONG_WALL_SIGNS = 20_000, 5  # A consent form that lists its purposes.
_WALLS = {
    "a bot check": (
        r"verif\w+ (that )?you are (a )?human|(confirm|prove|sure|know) (that )?you('re| are) (not a|(a )?human)",
        r"are you a (robot|human)|checking (your browser|if the site connection)|^just a moment\W*$|ray id\b",
        r"review the security of your connection|unusual (traffic|activity) from your|think you were a bot",
        r"(complete|solve) the (captcha|security check)|press (&|and) hold to confirm|pardon our interruption",
        r"performing security verification|security service to protect|enable javascript and cookies to continue",
        r"^attention required|you have been blocked|incapsula incident|set up anubis to",
        r"dass sie (ein mensch|kein roboter)|que vous (êtes (un )?humain|n'êtes pas un robot)",
        r"вы не робот|请完成\w*验证|人机验证",
    ),
    "a cookie wall": (
        r"\b(we|our partners|this (web)?site) (also )?uses? cookies|accept (all )?cookies|^(accept|reject) all\b",
        r"before you continue to|we value your privacy|(manage|change) (your )?(cookie|privacy|consent)",
        r"cookies (must be|are not) enabled|(enable|allow) cookies|consent to (the|our) use of cookies",
        r"wir (verwenden|nutzen) cookies|alle akzeptieren|nous utilisons des cookies|tout accepter",
        r"мы используем (файлы )?cookie|我们使用 ?cookie",
    ),
    "a page that needs JavaScript": (
        r"(please|need to|must) (enable|turn on) (javascript|js)\b|(site|app|page) requires javascript",
        r"javascript is (disabled|required|not available)|^loading\W*$",
    ),
    "a sign-in or subscription wall": (
        r"(sign in|log in|subscribe|register) (now )?to (continue|keep reading|read|view)|already a subscriber",
    ),
    "an error page": (
        r"^(error\W*)?(40[34]\W*)?((page |file )?not found|access denied|forbidden)\W*$",
        r"you don't have permission to access|page you (are looking for|requested)",
    ),
}
_PATTERNS = {name: re.compile("|".join(patterns)) for name, patterns in _WALLS.items()}


def refuse_walls(page: Page) -> None:
    if len(page.text) > _MAX_LONG_WALL_CHARACTERS:
        return
    title, *lines = f"{page.title}\n{page.text}".lower().replace("’", "'").split("\n")
    for name, pattern in _PATTERNS.items():
        matching = [line for line in lines if pattern.search(line)]
        titled = bool(pattern.search(title))
        signs = len(matching) + (titled and title not in matching)
        share = sum(map(len, matching)) / len(page.text)
        if len(page.text) > _MAX_WALL_CHARACTERS:
            is_wall = titled and signs >= _LONG_WALL_SIGNS and share >= 2 * _MIN_WALL_SHARE
        else:
            is_wall = share >= _MIN_WALL_SHARE or (signs >= 2 and (titled or len(page.text) < _MAX_WALL_CHARACTERS / 2))
        if is_wall:
            raise PageError(f"{name} instead of the content")
