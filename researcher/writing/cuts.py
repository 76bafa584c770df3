"""Cut words from an English sentence, so that it says less and nothing else. Each gives "" if it can't."""

import re

from researcher.text.passages import is_open
from researcher.writing.tidying import capitalised

_TAIL = re.compile(r", (such as|which|[a-z]{3,}ing) (?:(?!, ).)+$")
_LIMITING = frozenset("according assuming barring citing depending during excluding pending providing quoting".split())
_CLAUSE_WORDS, _EVENT_WORDS = 6, 4
_ONLY_DATED = re.compile(r"\b(?:was|were) \w+\.$")  # "The firm was founded" says nothing without its date.
_DATE = r"(?:(?:\d\d? )?[A-Z][a-z]+ (?:\d\d?, )?)?(?:1\d|20)\d\d"
_WHEN = re.compile(rf"^(?:In|On|(?:Later|Earlier|Early|Late) in) {_DATE}, | (?:in|on) {_DATE}(?=[,.])")


def main_clause(sentence: str) -> str:
    """Without a closing clause that only adds something."""
    tail = _TAIL.search(sentence)
    head = sentence[: tail.start()] if tail and tail[1] not in _LIMITING else ""
    return "" if is_open(head) or len(head.split()) < _CLAUSE_WORDS else f"{head}."


def undated(sentence: str) -> str:
    """Without its date. An amount may hold only for that date, so none may be in the words that it opens or closes."""
    if not (when := _WHEN.search(sentence)):
        return ""
    head, tail = sentence[: when.start()], sentence[when.end() :]
    governed, rest = head or tail, head + tail
    least = _CLAUSE_WORDS if _ONLY_DATED.search(rest) else _EVENT_WORDS
    return capitalised(rest) if len(rest.split()) >= least and not any(map(str.isdigit, governed)) else ""
