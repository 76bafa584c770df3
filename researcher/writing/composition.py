"""A report or answer as it grows: its sections, its numbered sources, and what it has to admit."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, field, replace

from researcher.check import Finding, Quote, how_checked, is_day, quotes_in
from researcher.events import Event
from researcher.export.links import quote_link
from researcher.export.wording import counted
from researcher.models.small import SmallModels
from researcher.records import Citation, LeftOut, Report, Section, Sentence, Source
from researcher.store.pages import Store
from researcher.text.language import language_of
from researcher.text.passages import ends_sentence
from researcher.text.terms import key_terms, likeness
from researcher.text.tokens import tokenise

_SAME_UNKNOWN = 0.7
_OPENING_CHARACTERS = 50
_NARROW = "These passed the check only narrowly, so read their quotes before relying on them: "


def _unheard(event: Event) -> None:
    pass


def _opening(sentence: str) -> str:
    start = sentence[:_OPENING_CHARACTERS]
    return f"“{sentence}”" if start == sentence else f"“{start.rpartition(' ')[0] or start}…”"


@dataclass
class Composition:
    store: Store
    emit: Callable[[Event], None] = _unheard
    sections: list[Section] = field(default_factory=list)
    findings: dict[Sentence, Finding] = field(default_factory=dict)  # Behind the sentences of the sections.
    unknown: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    dropped: int = 0  # Those of the sentences left out that failed the check.
    lost_an_opening: bool = False  # The check refused a sentence that would have begun its section.
    lost_a_verdict: bool = False  # And that sentence was the model's own reading.
    upheld: int = 0  # Doubted by the check, and kept on appeal.
    narrow: list[str] = field(default_factory=list)  # Published, though no judge was convinced of them.
    notes: list[str] = field(default_factory=list)
    sources: dict[str, Source] = field(default_factory=dict)  # By address.

    @classmethod
    def continuing(cls, report: Report, store: Store, emit: Callable[[Event], None] = _unheard) -> "Composition":
        """Holds a saved report, with the passages behind its citations found again."""
        composition = cls(store, emit, list(report.sections), {}, list(report.not_found), list(report.left_out))
        composition.dropped, composition.sources = report.dropped, {source.url: source for source in report.sources}
        composition.notes = [note for note in report.notes if not note.startswith(_NARROW)]
        urls = {source.number: source.url for source in report.sources}
        for sentence in (sentence for section in report.sections for sentence in section.sentences):
            passages = filter(None, (store.quoting(urls[c.source], c.quote) for c in sentence.citations))
            found = quotes_in(dict.fromkeys(passages))
            cited = [quote for quote in found if any(quote.text in c.quote for c in sentence.citations)]
            if quotes := tuple(cited or found[:1]):  # A title may have been quoted.
                composition.findings[sentence] = Finding(sentence.text, quotes)
            if any(_opening(sentence.text) in note for note in report.notes):
                composition.narrow.append(sentence.text)
        return composition

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def add_unknown(self, text: str) -> None:
        gist = frozenset(key_terms(text))
        if all(likeness(gist, frozenset(key_terms(known))) < _SAME_UNKNOWN for known in self.unknown):
            self.unknown.append(text)

    def put_answer_first(self) -> None:
        """The summary is written last. If there is none, the first section is the answer."""
        self.sections.sort(key=lambda section: section.kind != "answer")
        if self.sections and self.sections[0].kind == "theme":
            self.sections[0] = replace(self.sections[0], kind="answer")

    def open_with_the_last_section(self) -> None:
        """It becomes the first paragraph of the one before it."""
        opening, body = self.sections.pop(), self.sections.pop()
        sentences, blocks = opening.sentences + body.sentences, opening.blocks + body.blocks
        self.sections.append(replace(body, sentences=sentences, blocks=blocks))

    def vouch(self, small_models: SmallModels, language: str) -> str:
        """How the sentences were checked. A weak check is also a note, so that the reader meets it first."""
        prose = [s for section in self.sections if section.kind != "quotes" for s in section.sentences if s.citations]
        if not prose:
            return ""
        quotes = [quote for sentence in prose if sentence in self.findings for quote in self.findings[sentence].quotes]
        strength = how_checked(small_models, language, {language_of(quote.passage.text) for quote in quotes})
        if strength.weak:
            self.note(strength.text)
        if self.narrow:
            self.note(_NARROW + "; ".join(map(_opening, self.narrow)))
        if not self.upheld:
            return strength.text
        doubted = counted(self.upheld, "doubtful sentence")
        return f"{strength.text} The report's own model, asked afresh, found the quotes for {doubted}."

    def snapshot(self) -> dict[str, object]:
        return {name: copy(value) for name, value in vars(self).items() if name not in ("store", "emit")}

    def restore(self, snapshot: dict[str, object]) -> None:
        vars(self).update({name: copy(value) for name, value in snapshot.items()})

    def citations(self, sentence: str, quotes: Iterable[Quote]) -> tuple[Citation, ...]:
        """A mark links to the first, so that is the one with the sentence's amounts, and no title or byline."""
        tokens = tokenise(sentence, language_of(sentence))
        amounts = [t for t in tokens if t.kind == "figure" and not (t.is_date or is_day(t, tokens))]
        ordered = sorted(quotes, key=lambda q: (-sum(a in q.words for a in amounts), not ends_sentence(q.text)))
        return tuple(dict.fromkeys(map(self._cite, ordered)))

    def _cite(self, quote: Quote) -> Citation:
        passage = quote.passage
        # A copy of a page that is already a source is no second witness.
        originals = (self.store.quoting(s.url, quote.text) for s in self.sources.values() if passage.url in s.copies)
        passage = next(filter(None, originals), passage)
        if passage.url not in self.sources:
            self.sources[passage.url] = self.store.source(passage.page_id, len(self.sources) + 1)
        source, sheet = self.sources[passage.url], passage.sheet
        return Citation(
            source=source.number,
            quote=quote.text,
            link=quote_link(source.url, quote.text, sheet),
            page=sheet,
            location=self.store.location(passage, quote.text),
        )
