"""Read a claim in its context, as one statement for each fact that it joins."""

import re
from dataclasses import dataclass
from functools import cached_property

from researcher.check.verdicts import Claim
from researcher.text.language import language_of
from researcher.text.passages import is_open
from researcher.text.terms import function_words
from researcher.text.tokens import Token, tokenise

_JOINT = re.compile(
    r"[;；]\s*|,? (?:but|whereas|although|even though) |, (?:and|while|yet|though|so|mais|aber|ale|но) |，但是?"
)
_OPENING = re.compile(
    r"^(?:(?:however|additionally|also|meanwhile|moreover|furthermore|overall|finally|notably|specifically|instead"
    r"|similarly|separately|subsequently|in addition|in contrast|by contrast|in summary|in short|for example"
    r"|according to the (?:\w+ )?(?:sources?|passages?|text|evidence)), |although |while |but |and "
    r"|the (?:\w+ )?(?:sources?|passages?|text|article) (?:also )?(?:say|state|mention|note|report|indicate)s? that )+",
    re.I,
)
_POINTER = re.compile(
    r"\b(it|its|he|she|his|her|they|their|this|these|both|the (company|firm|court|case|group))\b", re.I
)
_THAT_YEAR = re.compile(r"\b(?:(?:later|earlier|in) )?(?:that same|the same|that) year\b", re.I)
_NEW_SUBJECT = re.compile(r"(?:it|he|she|they) |(?:an?|the) (?:\S+ ){8}")
_PART_WORDS = 3
_FRAGMENT_WORDS = 2


@dataclass(frozen=True)
class Statement:
    text: str
    language: str
    earlier: str = ""  # The checked words that its "it" points back to.
    frame: str = ""  # The question that a fragment answers.
    pages: frozenset[int] = frozenset()
    headings: tuple[str, ...] = ()  # A table cell's.
    year: str | None = None  # What its "that year" stands for.
    question: str = ""

    @cached_property
    def asked(self) -> list[Token]:
        return tokenise(self.question, self.language)

    @cached_property
    def tokens(self) -> list[Token]:
        labels = [token for heading in self.headings for token in tokenise(f"{heading},", self.language)]
        return labels + tokenise(self.text, self.language)

    @cached_property
    def labels(self) -> list[Token]:
        return self.tokens[: len(self.tokens) - len(tokenise(self.text, self.language))]

    @property
    def in_full(self) -> str:
        return f"{', '.join(self.headings)}: {self.text}" if self.headings else f"{self.frame} {self.text}".strip()

    @cached_property
    def content(self) -> list[Token]:
        return [token for token in self.tokens if token.is_content]

    @property
    def numerals(self) -> list[Token]:
        return [token for token in self.tokens if token.kind == "figure" and not token.text.isalpha()]

    @property
    def own_numerals(self) -> list[Token]:
        """Without those by which the question names its subject, as in "the 2022 World Cup"."""
        return [token for token in self.numerals if not any(map(token.agrees, self.asked))]

    @cached_property
    def context(self) -> list[Token]:
        return tokenise(self.earlier or self.frame, self.language)

    @cached_property
    def topic(self) -> list[Token]:
        return [token for token in self.context if token.is_content]


def language_in(claim: Claim, question: str) -> str:
    """A few words in plain letters could be in any language, so their context decides."""
    language = language_of(" ".join([*claim.headings, claim.text]))
    if claim.text.isascii() and len(function_words(language).intersection(claim.text.lower().split())) < 2:
        context = " ".join(claim.before[-3:]) or question
        return language_of(context) if context else language
    return language


def statements_in(text: str, claim: Claim, question: str, language: str) -> list[Statement]:
    earlier = claim.before[-1] if claim.before else ""
    years = [token.text for token in tokenise(" ".join(claim.before), language) if token.is_year]
    year = years[-1] if years and _THAT_YEAR.search(text) else None
    parts = _parts(_THAT_YEAR.sub("then", text) if year else text, language)
    if claim.headings:
        headings = tuple(filter(None, claim.headings))
        return [
            Statement(part, language, pages=claim.pointed_at, headings=headings, question=question) for part in parts
        ]
    statements = []
    for number, part in enumerate(parts):
        tokens = tokenise(part, language)
        is_fragment = len(parts) == 1 and sum(t.kind == "word" for t in tokens[1:]) < _FRAGMENT_WORDS > sum(
            t.kind == "function" for t in tokens
        )
        points_back = bool(_POINTER.search(" ".join(part.split()[:5]))) or earlier.endswith(":")
        pointed_to = " ".join(parts[:number]) or (earlier if points_back else "")
        frame = question if is_fragment and not pointed_to else ""
        own_year = None if number else year
        statements.append(Statement(part, language, pointed_to, frame, claim.pointed_at, (), own_year, question))
    return statements


def _parts(text: str, language: str) -> list[str]:
    def size(words: str) -> int:
        return sum(token.is_content for token in tokenise(words, language))

    parts, start = [], 0
    for joint in _JOINT.finditer(text):
        head = text[start : joint.start()]
        ends_list = joint[0] == ", and " and "," in head and size(head.rpartition(",")[2]) <= _PART_WORDS + 1
        ends_list = ends_list and not _NEW_SUBJECT.match(text, joint.end())
        if (
            not (ends_list or is_open(head))
            and min(size(head), size(text[joint.end() :]) + ("and" not in joint[0])) >= _PART_WORDS
        ):
            parts.append(head)
            start = joint.end()
    return [_OPENING.sub("", part) for part in [*parts, text[start:]]]
