"""Turn a line of a model's text into clean sentences, each with the labels and tags that were written on it."""

import re
from dataclasses import dataclass
from typing import Literal

from researcher.text.passages import Span, ends_sentence, is_open, sentence_spans
from scraper.text import one_line

Tag = Literal["assessment", "unknown"]
_POINTS_BACK = re.compile(
    r"(He|She|It|Its|They|Their|His|Her|This|That|These|Those|Both|Later that|The latter"
    r"|\w+ (\w+ed (it|him|them)|replied|responded|countered))\b"
)
LITERAL_BRACKET = "\ue000"  # Stands for the "[" of a code span, where a[0] is no label.
_TAGS: dict[str, Tag] = {"reading": "assessment", "unknown": "unknown"}
_NUMBERS = r"(?:(?:sources? ?|s|\^)?\d{1,2}(?!\d)(?:\s*(?:[,;–-]|and)\s*)?)+"
_LABEL = rf"\[{_NUMBERS}\]|【\d+[^】]*】|\(sources?(?:: | (?=\[?\d))[^)]*\)"
_MARK = rf"(?:{_LABEL}|\[(?:reading|unknown)\])"
_MARKS = re.compile(rf"\s*(?:\({_MARK}(?:[, ]*{_MARK})*\)|{_MARK}(?:[, ]*{_MARK})*)", re.I)
_SOURCES = r"(?:the |these |this )?(?:provided |given |above )?(?:sources?|passages?|texts?|information|documents?)"
# The label is the subject here, so it can't simply go.
_LABEL_AS_NAME = re.compile(
    rf"(?:\b[Ss]ources? |(?<=ccording to )|(?:^|(?<=, )|(?<=while ))(?=(?:{_LABEL}) [a-z]))"
    rf"((?:{_LABEL})(?:(?:, | and )?(?:{_LABEL}))*)"
)
_PREAMBLES = re.compile(
    r"^(?:(?:the )?(?:direct |short )?answer(?: to (?:the|your|this) question)?(?: is)?:|(?:the )?details?(?: are)?:"
    rf"|(?:according to|based on) (?:one source|{_SOURCES})(?: provided| given| above)?,"
    rf"|(?:one source|{_SOURCES}) (?:also )?(?:states?|says?|mentions?|notes?|indicates?) that)\s+",
    re.I,
)


@dataclass(frozen=True)
class Written:
    text: str
    labels: frozenset[int] = frozenset()
    tag: Tag | None = None


def sentences_in(line: str, language: str) -> list[Written]:
    line = _LABEL_AS_NAME.sub(r"one source\1", one_line(line))
    text, marks, copied = "", list[tuple[int, str]](), 0
    for mark in _MARKS.finditer(line):
        text, copied = text + line[copied : mark.start()], mark.end()
        copied += text.endswith(".") and line.startswith(".", copied)  # As in "Valve Corp. [2]."
        marks.append((len(text), mark[0].lower()))
    text += line[copied:]
    spans = _rejoined(text, list(sentence_spans(text, language)), [place for place, _ in marks])
    sentences = []
    for index, (start, end) in enumerate(spans):
        until = spans[index + 1][0] if index + 1 < len(spans) else len(text)
        own = " ".join(mark for place, mark in marks if (start < place or not index) and place <= until)
        labels = frozenset(int(number) for number in re.findall(r"\d+", own))
        tag = next((tag for word, tag in _TAGS.items() if f"[{word}]" in own), None)
        sentences.append(Written(_without_preamble(text[start:end]).replace(LITERAL_BRACKET, "["), labels, tag))
    return [sentence for sentence in sentences if re.search(r"\w", sentence.text)]


def without_marks(text: str) -> str:
    """A page's own [2] would pass for a citation."""
    return _MARKS.sub("", text)


def points_back(sentence: str) -> bool:
    """Whether an English sentence opens in a way that needs the one before it."""
    return bool(_POINTS_BACK.match(sentence))


def capitalised(text: str) -> str:
    """A name such as iPhone stays as it is."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def as_sentence(clause: str) -> str:
    return capitalised(clause) if ends_sentence(clause) else f"{capitalised(clause)}."


def _rejoined(text: str, spans: list[Span], marked: list[int]) -> list[Span]:
    whole: list[Span] = []
    for start, end in spans:
        opening = whole[-1][0] if whole else start
        # Half a quotation would be checked without its speaker, or published without its end.
        is_quoting = is_open(text[opening:start]) and not is_open(text[opening:])
        # A stop before a figure is an abbreviation's, as in "godz. 8.30", if the first label comes only after that.
        first_label = next((place for place in marked if place > opening), 0)
        is_abbreviated = text[start].isdigit() and start < first_label <= end
        if whole and (is_quoting or is_abbreviated):
            start, _ = whole.pop()
        whole.append((start, end))
    return whole


def _without_preamble(sentence: str) -> str:
    rest = _PREAMBLES.sub("", sentence)
    return capitalised(rest) if rest != sentence or rest.startswith("one source") else sentence
