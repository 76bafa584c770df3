"""Split a page into sentences and passages, as spans of its stored text, so that quotes stay verbatim."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import sentencex

from researcher.text.language import UNKNOWN, language_of
from researcher.text.terms import terms
from scraper.urls import host_of

Span = tuple[int, int]

PASSAGE_BYTES = 450  # Bytes follow tokens more closely than characters do, across scripts.
_QUOTING_BYTES = 700
LONGEST_SENTENCE = 600
_LINE = re.compile(r"[^\n\f]{1,20000}")
_PIECE = re.compile(rf"\S.{{0,{LONGEST_SENTENCE - 1}}}(?=\s|$)|\S{{1,{LONGEST_SENTENCE}}}", re.DOTALL)
_TABLE_RULE = "| | --- |"
_ROW = re.compile(r".+?(?:\| (?=\| \S)|$)")
_LABELLED_ROW = re.compile(r"[^|]*\| [^|:]+: ")
_ITEM_NUMBER = re.compile(r"\s*(?:(?:[A-Z]\w+ )?\d{1,3}(?:\.\d+)*|[A-Za-z]|[ivx]+)\.\s*")
_ASIDE = re.compile(r"\([^()]{0,200}[^().!?]\)")
_NAME_WITH_A_BANG = re.compile(r"[\w,] [A-Z]\w*!$")
_NEVER_LAST = re.compile(r"(?:\b(?:v|vs|e\.g|i\.e|approx|Fig)|\d{4} [rг])\.$")
_ABBREVIATION = re.compile(r"\b(?:(?:[A-Za-z]\.)+[A-Za-z]|Corp|Inc|Ltd|Co|Bros|Jr|Sr|No|al|etc)\.$")
_CONTINUATION = re.compile(r"[a-z\d(,]|[A-Z]{2,4}\b")
_SENTENCE_END = re.compile(r"[.!?。！？؟।][\"'”’»)\]]*$")


@dataclass(frozen=True)
class Passage:
    id: int
    page_id: int
    text: str
    title: str = ""
    published: str | None = None
    sheet: int | None = None  # The page number within a paged file.
    position: int = 0  # How many passages come before it on its page.
    search_rank: int = 0
    original_id: int = 0  # The page's own id, unless the page is a copy of another.
    url: str = ""

    @property
    def is_document(self) -> bool:
        """Whether it is from one of the user's own files."""
        return self.url.startswith("file:")

    @property
    def site(self) -> str:
        """Who published it. An address in figures tells nothing."""
        host = host_of(self.url)
        return host if host.rpartition(".")[2].isalpha() and not self.is_document else ""

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def title_terms(self) -> frozenset[str]:
        return frozenset(terms(self.title))

    @cached_property
    def sentences(self) -> list[str]:
        return split_sentences(self.text)


def sentence_spans(text: str, language: str | None = None) -> Iterator[Span]:
    language = language or language_of(text[:3000])
    for line in _LINE.finditer(text):
        end = line.start()
        for sentence in _sentences_of(line[0], "en" if language == UNKNOWN else language):
            end += len(sentence)
            for piece in _PIECE.finditer(text, end - len(sentence), end):
                yield piece.start(), piece.start() + len(piece[0].rstrip())


def _sentences_of(line: str, language: str) -> list[str]:
    """A table's row is one sentence, even where its line breaks are lost, so that a value stays with its subject."""
    if _TABLE_RULE in line:
        return _ROW.findall(line)
    if len(line) <= LONGEST_SENTENCE and _LABELLED_ROW.match(line):
        return [line]
    asides = [aside.span() for aside in _ASIDE.finditer(line)]
    sentences, start = list[str](), 0
    for piece in sentencex.segment(language, line):
        is_numbered = len(sentences) == 1 and _ITEM_NUMBER.fullmatch(sentences[0])
        if is_numbered or (sentences and (any(a < start < b for a, b in asides) or _runs_on(sentences[-1], piece))):
            sentences[-1] += piece
        else:
            sentences.append(piece)
        start += len(piece)
    return sentences


def _runs_on(before: str, after: str) -> bool:
    """Whether the stop between them belongs to a name or an abbreviation."""
    is_cased, before, after = before[:1].isupper(), before.rstrip()[-40:], after.lstrip()
    if before.endswith(("!", "?")):
        return after[:1].islower() or after[:1] in (",", "(") or bool(_NAME_WITH_A_BANG.search(before))
    if is_cased and after[:2].isalpha() and after[:2].islower():
        return True
    return bool(_NEVER_LAST.search(before) or (_ABBREVIATION.search(before) and _CONTINUATION.match(after)))


def split_sentences(text: str, language: str | None = None) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


def is_open(text: str) -> bool:
    """Whether a quotation or a bracket has yet to close."""
    return bool(text.count('"') % 2) or any(text.count(start) > text.count(end) for start, end in ("()", "“”"))


def is_question(text: str) -> bool:
    return text.endswith(("?", "？", "؟"))


def passage_spans(text: str) -> Iterator[Span]:
    """Runs of whole sentences. A passage prefers to end with its paragraph, and never crosses a page break."""
    start = end = size = 0
    for begin, finish in sentence_spans(text):
        length = len(text[begin:finish].encode(errors="replace")) + 1
        gap = text[end:begin]
        paragraph_ended = "\n" in gap and size > PASSAGE_BYTES // 2 and ends_sentence(text[start:end])
        overfull = size + length > PASSAGE_BYTES and size > PASSAGE_BYTES // 5
        # Cut before its "But", a quotation says the opposite of what its speaker meant.
        if overfull and "\n" not in gap and size + length <= _QUOTING_BYTES:
            overfull = not is_open(text[start:end].rpartition("\n")[2])
        if size and (overfull or paragraph_ended or "\f" in gap):
            yield start, end
            size = 0
        if not size:
            start = begin
        end, size = finish, size + length
    if size:
        yield start, end
