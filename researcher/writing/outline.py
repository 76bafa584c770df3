"""The outline: what the report must cover, kept with the run and revised from the evidence."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model

from researcher import prompts
from researcher.evidence.briefing import pages_of, shortened, with_evidence, within
from researcher.evidence.ranking import Ranked, Ranker
from researcher.evidence.selection import interleaved, relevant, spread, state_of, without_strays
from researcher.models.depth import Depth
from researcher.models.model import Model
from researcher.prompts import Prompt
from researcher.records import Focus, Form, ItemState, OutlineItem
from researcher.store.journal import Journal
from researcher.text.language import NAMES
from researcher.text.names import anchored, subject_of
from researcher.text.passages import Passage
from researcher.text.question import Question
from researcher.text.terms import key_terms, likeness, terms
from researcher.writing.brief import Brief, brief_from_wording
from scraper.text import one_line

Length = Literal["short", "medium", "long"]

_TOKENS_A_SECTION = 76
_LEAST_SECTIONS = 3  # Left to itself, a small model stops after its first.
_HEADING_CHARACTERS, _QUESTION_CHARACTERS = 90, 240
_SAME_SECTION = 0.75
_STATE_RERANKED, _DIGEST_RERANKED = 8, 24
_LEADS, _LEADS_AN_ITEM, _PASSAGES_A_LEAD = 10, 3, 3
_TITLES_SHARE = 0.25  # Of the digest's budget, on top of it.


@dataclass(frozen=True, kw_only=True)
class Item(OutlineItem):
    pages: tuple[int, ...] = ()  # Those that the model tied to it.
    length: Length = "long"  # How much of it the reader needs, in the model's view.
    asked: bool = False  # The user's own, so it is reported even if nothing is found.
    by_user: bool = False  # Added during or after the research, so it has a section whatever the report's form.


@dataclass(frozen=True, kw_only=True)
class _Saved:
    items: tuple[Item, ...] = ()  # Empty until the model has made some.
    pages_seen: int = 0
    private: bool = False  # Made from the user's files too.
    states: dict[str, ItemState] = field(default_factory=dict)  # By each item's question.


@dataclass(frozen=True)
class Digest:
    """A little of many pages: the best for the question and for recent focuses, the new ones as likely as any."""

    passages: list[Passage]
    ranked: list[Ranked]  # All that they were chosen from.
    page_count: int
    private: bool


class _Section(BaseModel):
    heading: str
    question: str = ""
    sources: Annotated[list[int], Field(json_schema_extra={"maxItems": 6})] = []
    length: Length = "long"
    form: Form = "prose"

    model_config = ConfigDict(json_schema_extra={"required": ["heading", "question", "sources"]})


class Outline:
    """What it holds is replaced whole, so any thread may read it."""

    def __init__(self, question: Question, journal: Journal, ranker: Ranker) -> None:
        self._question, self._journal, self._ranker = question, journal, ranker
        saved = journal.fact("brief")
        self.is_briefed = bool(saved)
        self.brief = TypeAdapter(Brief).validate_python(saved) if saved else brief_from_wording(question)
        self._saved = TypeAdapter(_Saved).validate_python(journal.fact("outline", {}))
        self._states = self._saved.states
        self._typed: list[str] = []
        self.follow(journal.focuses())

    @property
    def items(self) -> tuple[Item, ...]:
        return self._stated(self._saved.items)

    def follow(self, focuses: Iterable[Focus]) -> None:
        """A focus that the user adds is an item too, until it is dropped."""
        for focus in (focus for focus in focuses if focus.by_user):
            others = [text for text in self._typed if text != focus.text]
            self._typed = others if focus.state == "dropped" else [*others, focus.text]

    def adopt(self, brief: Brief) -> None:
        self._journal.record("brief", asdict(brief))
        self.brief, self.is_briefed = brief, True

    def shown(self) -> tuple[OutlineItem, ...]:
        return tuple(
            OutlineItem(heading=i.heading, question=i.question, form=i.form, state=i.state) for i in self.items
        )

    def shareable(self) -> tuple[Item, ...]:
        """The items whose words may go into a search, as none came from the user's files."""
        return self._stated(() if self._saved.private else self._saved.items)

    def rank(self, *, reranked: int) -> list[Ranked]:
        """For the question as a whole."""
        return interleaved(self._ranker.rank(wording, reranked=reranked) for wording in self.brief.wordings)

    def rank_for(self, item: Item, *, reranked: int) -> list[Ranked]:
        """Only passages with a word of the item's own, or on its pages: the question's words are in them all."""
        if item.question == self.brief.wordings[0]:
            return self.rank(reranked=reranked)
        topic = self.brief.wordings[-1]
        own = set(key_terms(f"{item.heading} {item.question}")).difference(terms(topic))
        ranked = self._ranker.rank(anchored(item.question, subject_of(topic)), reranked=reranked)
        return [
            found
            for found in without_strays(ranked, item.pages)
            if not own or own & (found.passage.terms | found.passage.title_terms) or found.passage.page_id in item.pages
        ]

    def leads(self, *, reranked: int) -> list[list[Ranked]]:
        """For each recent focus that found pages. Its query names what the question's own words would miss."""
        fruitful = [focus for focus in self._journal.focuses() if focus.round and focus.new_pages][-_LEADS:]
        return self._ranked_by_query(fruitful, reranked)

    def leads_for(self, item: Item, *, reranked: int) -> list[list[Ranked]]:
        """For the latest focuses that are nearer to this item than to any other."""
        subject = terms(subject_of(self.brief.wordings[-1]))
        gists = {i.question: set(key_terms(f"{i.heading} {i.question}")).difference(subject) for i in self.items}
        own = gists.pop(item.question, set())

        def is_nearest(focus: Focus) -> bool:
            said = set(key_terms(f"{focus.text} {focus.queries[0]}"))
            return len(said & own) > max((len(said & other) for other in gists.values()), default=0)

        nearest = [focus for focus in self._journal.focuses() if focus.round and is_nearest(focus)]
        return self._ranked_by_query(nearest[-_LEADS_AN_ITEM:], reranked)

    def assess(self) -> None:
        """Brings each item's state up to date."""
        self._states = {i.question: state_of(self.rank_for(i, reranked=_STATE_RERANKED)) for i in self.items}
        self._save(self._saved)

    def digest(self, *, private: bool) -> Digest | None:
        """What to revise it from, if that is due. With `private`, the user's files are in it too."""
        if not self._is_stale(private=private):
            return None
        page_count, seen = self._ranker.store.page_count, self._saved.pages_seen
        whole, leads = self.rank(reranked=_DIGEST_RERANKED), self.leads(reranked=_PASSAGES_A_LEAD)
        tied = {page for item in self._saved.items for page in item.pages}
        found = interleaved([relevant(whole), interleaved(relevant(lead)[:_PASSAGES_A_LEAD] for lead in leads)])
        new, old = [i for i in found if i.passage.page_id > seen], [i for i in found if i.passage.page_id in tied]
        best = spread((item.passage for item in interleaved([found, new, old])), most_a_page=2)
        passages = [passage for passage in best if private or not passage.is_document]
        return Digest(passages, interleaved([whole, *leads]), page_count, private) if passages else None

    def revise(self, digest: Digest, model: Model, depth: Depth, cancel: threading.Event) -> None:
        most = min(depth.sections, model.context // 4 // _TOKENS_A_SECTION, max((self.brief.words or 10**4) // 100, 2))
        earlier = self._saved.items if digest.private or not self._saved.private else ()
        least = 1 if depth.capable else min(most, _LEAST_SECTIONS)
        listed = Annotated[list[_Section], Field(min_length=1, json_schema_extra={"minItems": least, "maxItems": most})]
        schema = create_model("Outline", sections=(listed, ...))
        reply = most * _TOKENS_A_SECTION

        def build(evidence: str) -> Prompt:
            return prompts.render(
                "outline",
                evidence=evidence,
                question=shortened(self._question.text, model.context // 8, model.count_tokens),
                earlier=shortened("; ".join(i.heading for i in earlier), model.context // 10, model.count_tokens),
                capable=depth.capable,
                least=least,
                most=most,
                language="" if self.brief.language == "en" else NAMES.get(self.brief.language, "the question's"),
            )

        def ask(prompt: Prompt, shown: list[Passage]) -> tuple[Item, ...]:
            proposed = model.structured(prompt, schema, max_tokens=reply, cancel=cancel)
            sections: list[_Section] = dict(proposed)["sections"] if proposed else []
            if not depth.capable:
                # Its questions ("What was its impact?") invite invention, and its labels are guesses.
                sections = [_Section(heading=section.heading) for section in sections]
            return _distinct(sections, pages_of(shown))[:most]

        passages, budget = digest.passages, depth.section_evidence
        if depth.capable:
            read, spare = within(passages, budget, model.count_tokens), int(_TITLES_SHARE * budget)
            passages, budget = read + _titles(digest.ranked, read), budget + spare
        items = with_evidence(model, build, passages, ask, budget=budget, reply=reply)
        private = any(passage.is_document for passage in passages) or bool(earlier and self._saved.private)
        self._save(_Saved(items=items or earlier, pages_seen=digest.page_count, private=private))

    def _ranked_by_query(self, focuses: Iterable[Focus], reranked: int) -> list[list[Ranked]]:
        topic = self.brief.wordings[-1]
        return [self._ranker.rank(anchored(focus.queries[0], topic), reranked=reranked) for focus in focuses]

    def _is_stale(self, *, private: bool) -> bool:
        """Parts that the user numbered keep their order."""
        store = self._ranker.store
        unseen_files = private and not self._saved.private and bool(store.documents(1))
        is_free = self.brief.survey and not self._question.listed_parts
        return is_free and (store.page_count > self._saved.pages_seen or unseen_files)

    def _save(self, saved: _Saved) -> None:
        self._saved = replace(saved, states=self._states)
        self._journal.record("outline", asdict(self._saved))

    def _stated(self, made: tuple[Item, ...]) -> tuple[Item, ...]:
        typed = [Item(heading=text, question=text, asked=True, by_user=True) for text in self._typed]
        items = (*(made or self._from_brief()), *typed)
        return tuple(replace(item, state=self._states.get(item.question, "empty")) for item in items)

    def _from_brief(self) -> tuple[Item, ...]:
        questions = self.brief.parts or self.brief.wordings[:1]
        listed = self._question.listed_parts
        headings = listed if len(listed) == len(questions) else questions
        return tuple(Item(heading=h, question=q, asked=True) for h, q in zip(headings, questions, strict=True))


def _titles(ranked: Sequence[Ranked], read: Sequence[Passage]) -> list[Passage]:
    """The other web pages, with no text. A title is enough to show a case that the ranking passed over."""
    shown = set(pages_of(read))
    others = {item.passage.page_id: item.passage for item in ranked if item.passage.page_id not in shown}
    return [replace(passage, text="") for passage in others.values() if passage.title and not passage.is_document]


def _distinct(sections: Sequence[_Section], pages: Sequence[int]) -> tuple[Item, ...]:
    items: list[Item] = []
    for section in sections:
        heading = one_line(section.heading).strip("#* ")[:_HEADING_CHARACTERS]
        question = one_line(section.question)[:_QUESTION_CHARACTERS] or heading
        gist = frozenset(key_terms(f"{heading} {question}"))
        others = (frozenset(key_terms(f"{item.heading} {item.question}")) for item in items)
        if key_terms(heading) and all(likeness(gist, other) < _SAME_SECTION for other in others):
            tied = tuple(pages[label - 1] for label in section.sources if 0 < label <= len(pages))
            items.append(Item(heading=heading, question=question, form=section.form, pages=tied, length=section.length))
    return tuple(items)
