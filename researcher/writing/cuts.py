"""Cut words from a sentence, so that it says less and nothing else. Code cuts only English, or else gives ""."""

import re

from researcher.check import limits_in
from researcher.text.passages import is_open
from researcher.text.terms import UNSPACED
from researcher.text.tokens import tokenise
from researcher.text.vocabulary import NEGATIONS
from researcher.writing.tidying import capitalised

_TAIL = re.compile(r", (such as|which|[a-z]{3,}ing) (?:(?!, ).)+$")
_LIMITING = frozenset("according assuming barring citing depending during excluding pending providing quoting".split())
_CLAUSE_WORDS, _EVENT_WORDS = 6, 4
_ONLY_DATED = re.compile(r"\b(?:was|were) \w+\.$")  # "The firm was founded" says nothing without its date.
_DATE = r"(?:(?:\d\d? )?[A-Z][a-z]+ (?:\d\d?, )?)?(?:1\d|20)\d\d"
_WHEN = re.compile(rf"^(?:In|On|(?:Later|Earlier|Early|Late) in) {_DATE}, | (?:in|on) {_DATE}(?=[,.])")
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+(?:[.,'’-][^\W{UNSPACED}]+)*|[^\w\s.,;:!?()—–。，、]")
_QUOTATION = re.compile(r"[\"“„«»「‘]([^\"“”«»」]+?)[.,]?(?:[\"“”«»」]|’(?!\w))")
_LEAST_KEPT = 1 / 3
_ONE_FACT_WORDS = 7


def may_be_trimmed(sentence: str, language: str) -> bool:
    """It has words to spare, in a language whose negations code can see."""
    return language in NEGATIONS and len(_WORD.findall(sentence)) > _ONE_FACT_WORDS


def is_a_cut(shorter: str, sentence: str, language: str) -> bool:
    """Whether it is the sentence with some words deleted, and its denials, doubts and quotations as they were."""
    kept, written = _WORD.findall(shorter.lower()), _WORD.findall(sentence.lower())
    rest = iter(written)
    return (
        max(_EVENT_WORDS, _LEAST_KEPT * len(written)) <= len(kept) < len(written)
        and all(word in rest for word in kept)
        and set(_QUOTATION.findall(shorter)) <= set(_QUOTATION.findall(sentence))
        and limits_in(tokenise(shorter, language)) == limits_in(tokenise(sentence, language))
    )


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
    if "," in head and len(head.rpartition(",")[2].split()) < _EVENT_WORDS - 1:  # As in ", the last in 2018".
        return ""
    governed, rest = head or tail, head + tail
    least = _CLAUSE_WORDS if _ONLY_DATED.search(rest) else _EVENT_WORDS
    return capitalised(rest) if len(rest.split()) >= least and not any(map(str.isdigit, governed)) else ""
