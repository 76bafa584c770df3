"""Find the stored passages that best answer a question."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from researcher.evidence.briefing import pages_of
from researcher.evidence.clutter import is_menu, is_reference_list, is_stuffed, thread_start
from researcher.models.small import SmallModels
from researcher.store.pages import Store
from researcher.text.copies import swaps_a_detail
from researcher.text.language import language_of
from researcher.text.names import names_in
from researcher.text.passages import Passage
from researcher.text.terms import key_terms, likeness

CANDIDATES, CANDIDATES_A_PAGE = 300, 40
MATCHED, RERANKED = 120, 40
SEARCH_RANK_WEIGHT = 0.28
POSITION_WEIGHT = 0.15
NEARNESS_WEIGHT = 15.0  # The cosines of one search differ by only about 0.02.
RERANKER_WEIGHT = 0.25
SUBJECT_WEIGHT = 0.3
CLUTTER_COST = 0.8
NEIGHBOUR_SHARE = 0.5
SAME_TEXT = 0.7
_LEADERS = 8
_UNSEEN_RELEVANCE = -9.0
_BRIDGES = 2
_MOST_TERMS = 16  # No passage holds most of the words of a very long question.
_OPENING_PASSAGES = 40
_PAGES_READ_ON, _REACH = 2, 6


@dataclass(frozen=True)
class Ranked:
    passage: Passage
    score: float
    coverage: float  # The share of the question's terms in the passage or its page's title.
    relevance: float | None = None  # The re-ranker's logit, where it was asked.
    clutter: bool = False  # A menu, a comment, a list of references or keyword stuffing.
    lifted: bool = False  # Wanted for what it stands beside or is about, whatever its own words.


class Ranker:
    def __init__(self, store: Store, small_models: SmallModels) -> None:
        self.store = store
        self._small_models = small_models
        self._thread_starts: dict[int, int] = {}

    def rank(self, question: str, *, reranked: int = RERANKED) -> list[Ranked]:
        """Best first, each text once however many sites carry it."""
        wanted = key_terms(question)
        ranked = self._by_keywords(wanted, set(key_terms(" ".join(names_in(question)))))
        if reranked >= RERANKED:  # The quick rankings, of which a report takes dozens, can't afford it.
            ranked = self._by_meaning(question, ranked)
        best = ranked[:reranked]
        relevances = self.relevances(question, [(item.passage, item.passage.text) for item in best])
        # A passage in another language is neither helped nor harmed by going unread.
        usual = fmean([relevance for relevance in relevances if relevance is not None] or [0])
        best = [
            replace(
                item,
                relevance=relevance,
                score=item.score + RERANKER_WEIGHT * (usual if relevance is None else relevance),
            )
            for item, relevance in zip(best, relevances, strict=True)
        ]
        ranked = sorted(best, key=lambda item: -item.score) + ranked[reranked:]
        return self._with_second_hop(_with_neighbours(ranked, len(best)), wanted)

    def relevances(self, question: str, excerpts: Sequence[tuple[Passage, str]]) -> list[float | None]:
        """The re-ranker's view of each excerpt of a passage, where it is there and knows the language."""
        english, scores = _in_english(question, excerpts), {}
        if english and (reranker := self._small_models.reranker()):
            scores = dict(zip(english, reranker.relevances(question, list(english.values())), strict=True))
        return [scores.get(index) for index in range(len(excerpts))]

    def openings(self, page_ids: Iterable[int]) -> list[Ranked]:
        """The start of each page, for a question like "summarise this" that names nothing to look for."""
        passages = [passage for page in page_ids for passage in self.store.opening(page, _OPENING_PASSAGES)]
        return [
            Ranked(passage, 0, 0, lifted=True) for passage in sorted(passages, key=lambda passage: passage.position)
        ]

    def read_on(self, question: str, passages: Sequence[Passage]) -> list[Passage]:
        """What stands around them on their best pages, nearest first. A story's details seldom repeat its subject."""
        pages, distances = pages_of(passages)[:_PAGES_READ_ON], dict[Passage, float]()
        for passage in (passage for passage in passages if passage.page_id in pages):
            for other in self.store.beside(passage, _REACH):
                distance = abs(other.position - passage.position) + (other.position < passage.position) / 2
                distances[other] = min(distance, distances.get(other, distance))
        wanted = key_terms(question)
        unread = (passage for passage in distances if not (passage in passages or self._is_clutter(passage, wanted)))
        return sorted(unread, key=distances.__getitem__)

    def _by_keywords(self, wanted: list[str], named: set[str]) -> list[Ranked]:
        found = self.store.search(wanted, CANDIDATES, CANDIDATES_A_PAGE)
        # A contract names its party once, far from its fee.
        subjects: dict[int, set[str]] = {}
        for passage, _ in found:
            subjects.setdefault(passage.page_id, set()).update(named & (passage.terms | passage.title_terms))
        ranked = []
        for passage, score in found:
            clutter = self._is_clutter(passage, wanted)
            prior = SEARCH_RANK_WEIGHT / (1 + passage.search_rank / 2) + POSITION_WEIGHT / (1 + passage.position / 4)
            prior += SUBJECT_WEIGHT * len(subjects[passage.page_id]) / (len(named) or 1) - CLUTTER_COST * clutter
            held = (passage.terms | passage.title_terms).intersection(wanted)
            coverage = len(held) / min(len(wanted), _MOST_TERMS)
            ranked.append(Ranked(passage, score / found[0][1] + prior, coverage, clutter=clutter))
        distinct: list[Ranked] = []
        for item in sorted(ranked, key=lambda item: -item.score):
            if not any(_same_text(item.passage, other.passage) for other in distinct):
                distinct.append(item)
        return distinct

    def _by_meaning(self, question: str, ranked: list[Ranked]) -> list[Ranked]:
        """Asked for "infections", a page says "cases". Keywords put it too low for the re-ranker to see."""
        english = _in_english(question, [(item.passage, item.passage.text) for item in ranked[:MATCHED]])
        if not (english and (retriever := self._small_models.retriever())):
            return ranked
        nearness = dict(zip(english, retriever.nearness(question, list(english.values())), strict=True))
        usual = fmean(nearness.values())
        moved = [
            replace(item, score=item.score + NEARNESS_WEIGHT * (nearness.get(place, usual) - usual))
            for place, item in enumerate(ranked)
        ]
        return sorted(moved, key=lambda item: -item.score)

    def _is_clutter(self, passage: Passage, wanted: list[str]) -> bool:
        return (
            is_menu(passage) or is_reference_list(passage) or is_stuffed(passage, wanted) or self._is_comment(passage)
        )

    def _is_comment(self, passage: Passage) -> bool:
        if passage.is_document:  # Minutes and letters say "I" too.
            return False
        if passage.page_id not in self._thread_starts:
            self._thread_starts[passage.page_id] = thread_start(self.store.passage_texts(passage.page_id))
        return passage.position >= self._thread_starts[passage.page_id]

    def _with_second_hop(self, ranked: list[Ranked], wanted: list[str]) -> list[Ranked]:
        """Lifts the pages that are about something the best passages name, which the question's words can't find."""
        leaders, bridges = ranked[:3], list[Ranked]()
        seen = {item.passage.page_id for item in leaders}
        for leader in leaders[:2]:
            for name in names_in(leader.passage.text):
                named = frozenset(key_terms(name))
                if named <= leader.passage.title_terms or len(bridges) == _BRIDGES:
                    continue
                about = [p for p in self.store.titled(named) if p.page_id not in seen and _is_about(p, named)]
                if about:
                    passage = max(about, key=lambda passage: len(passage.terms.intersection(wanted)))
                    seen.add(passage.page_id)
                    bridges.append(Ranked(passage, leader.score, 0, lifted=True))
        lifted = {item.passage.id for item in bridges}
        return leaders + bridges + [item for item in ranked[3:] if item.passage.id not in lifted]


def _in_english(question: str, excerpts: Sequence[tuple[Passage, str]]) -> dict[int, str]:
    """By their places, the excerpts that an English model can weigh against the question, under their titles."""
    if language_of(question) != "en":
        return {}
    return {
        place: f"{passage.title[:80]}: {text}"
        for place, (passage, text) in enumerate(excerpts)
        if language_of(passage.text) == "en"
    }


def _with_neighbours(ranked: list[Ranked], reranked: int) -> list[Ranked]:
    """An answer often runs on into the next passage, which no longer repeats the question's words."""
    leaders = {(item.passage.page_id, item.passage.position): item.score for item in ranked[:_LEADERS]}
    # Those that the re-ranker never saw count as ones that it thought little of.
    unseen = RERANKER_WEIGHT * _UNSEEN_RELEVANCE if any(item.relevance is not None for item in ranked) else 0
    any_relevant = any(item.relevance is None or item.relevance > 0 for item in ranked[:_LEADERS])
    lifted = []
    for place, item in enumerate(ranked):
        score = item.score + (unseen if place >= reranked else 0)
        beside = max(leaders.get((item.passage.page_id, item.passage.position + step), score) for step in (-1, 1))
        gain = NEIGHBOUR_SHARE * max(beside - score, 0)
        lifted.append(replace(item, score=score + gain, lifted=gain > 0 and any_relevant))
    return sorted(lifted, key=lambda item: -item.score)


def _same_text(first: Passage, second: Passage) -> bool:
    """Near copies count once, unless they differ in a detail or stand in two of the user's documents."""
    shared = len(first.terms & second.terms)
    if shared < SAME_TEXT * (len(first.terms) + len(second.terms) - shared or 1):
        return False
    if first.is_document and first.original_id != second.original_id:
        return False
    disagree = any(term[0].isdigit() or term in ("not", "no") for term in first.terms ^ second.terms)
    return not (disagree or swaps_a_detail(first.text, second.text))


def _is_about(passage: Passage, name: frozenset[str]) -> bool:
    subject = passage.title.partition(" - ")[0].partition(" | ")[0].partition(" (")[0]
    return likeness(frozenset(key_terms(subject)), name) > 0.6
