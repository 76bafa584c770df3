"""Share the stored passages out among a report's sections."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from math import inf

from researcher.evidence.clutter import is_menu, is_prose
from researcher.evidence.mentions import unmentioned
from researcher.evidence.ranking import RERANKED, Ranked, Ranker
from researcher.evidence.selection import any_bears_on, bears_on, interleaved, relevant, spread
from researcher.text.language import language_of
from researcher.text.passages import Passage
from researcher.text.question import Question
from researcher.writing.outline import Item, Outline
from scraper.urls import normalise_url

_ITEM_RERANKED, _LEAD_RERANKED = 20, 8
_TOKENS_A_PASSAGE, _PAGE_SHARE = 100, 0.7
_TIE_WEIGHT = 0.6
_ITS_OWN = 0.25  # Of a section's room: so many of its best passages are shown to it, whoever else has had them.
_LEADERS = 2
_LEDE = 3  # Passages.
_RANKED_SHARE, _RANKED_FOR_AN_ANSWER = 0.6, 28  # After that much of a prompt, or passages, its best pages are read on.
_DOCUMENTS_SKIMMED = 10
_ANSWERED_ANYWAY = 5.0  # A re-ranker this sure has found the answer, whatever name the page lacks.


class Evidence:
    def __init__(self, question: Question, outline: Outline, ranker: Ranker) -> None:
        self._question, self._outline, self._ranker = question, outline, ranker
        self._given: dict[int, int] = {}  # Each passage that a section has had, and its best place in one.

    @cached_property
    def whole(self) -> list[Ranked]:
        """For the question as a whole. It is the one slow ranking."""
        ranked, store = relevant(self._outline.rank(reranked=RERANKED)), self._ranker.store
        if any_bears_on(ranked):
            return ranked
        # "Summarise this" shares no word with the pages that the user named.
        linked = [page for url in self._question.urls if (page := store.page_at(normalise_url(url)))]
        return self._ranker.openings(linked or store.documents(_DOCUMENTS_SKIMMED)) or ranked

    def unmentioned(self) -> list[str]:
        """The names that no page has, if every part of the question is about one."""
        brief, best = self._outline.brief, self._outline.rank(reranked=0)[:1]
        # In another language than the pages', a name may be spelt in any way.
        wordings = [w for w in brief.wordings if all(language_of(w) == language_of(r.passage.text) for r in best)]
        missing = [name for wording in wordings[-1:] for name in unmentioned(wording, self._ranker.store)]
        if not (missing and all(any(name in part for name in missing) for part in brief.parts)):
            return []
        return [] if any((item.relevance or 0) >= _ANSWERED_ANYWAY for item in self.whole) else missing

    def for_all(self, items: Sequence[Item], budget: int) -> list[Passage]:
        """For one section that covers every item."""
        parts = [self._ranked_for(item) for item in items if item.question != self._outline.brief.wordings[0]]
        is_survey, has_room = self._outline.brief.survey, budget // _TOKENS_A_PASSAGE > _RANKED_FOR_AN_ANSWER
        leads = _best_of(self._outline.leads(reranked=_LEAD_RERANKED) if is_survey or has_room else [])
        ranked = interleaved([self.whole, interleaved(parts), leads if is_survey else []])
        if not is_survey:  # The answer comes first, and then what the focuses found around it.
            first = _RANKED_FOR_AN_ANSWER // 2
            ranked = interleaved([[*ranked[:first], *interleaved([leads, ranked[first:]])]])
        if tied := {page for item in items for page in item.pages}:  # The model has seen the others and passed them by.
            ranked.sort(key=lambda r: r.passage.page_id not in tied and not (r.relevance is not None and bears_on(r)))
        return arranged(self._read_on(ranked, budget, _RANKED_FOR_AN_ANSWER), budget, self._ranker)

    def for_section(self, item: Item, budget: int) -> list[Passage]:
        """Empty if nothing bears on the item. A passage that an earlier section has a better claim to is left to it."""
        if not (ranked := self._ranked_for(item, thorough=True)):
            return []
        ranked = interleaved([ranked, _best_of(self._outline.leads_for(item, reranked=_LEAD_RERANKED))])
        room, places = budget // _TOKENS_A_PASSAGE, {r.passage.id: place for place, r in enumerate(ranked)}
        kept = [r for place, r in enumerate(ranked) if place < max(_ITS_OWN * room, self._given.get(r.passage.id, inf))]
        passages = arranged(self._read_on(kept, budget), budget, self._ranker)
        for given in (passage.id for passage in passages[:room] if passage.id in places):
            self._given[given] = min(places[given], self._given.get(given, places[given]))
        return passages

    def _read_on(self, ranked: list[Ranked], budget: int, least_ranked: int = 0) -> list[Ranked]:
        room = budget // _TOKENS_A_PASSAGE
        first = max(int(_RANKED_SHARE * room), least_ranked)
        if first >= room:
            return ranked
        best, topic = [item.passage for item in ranked[:first]], self._outline.brief.wordings[-1]
        around = self._ranker.read_on(topic, best)[: room - first]
        rest = [item for item in ranked[first:] if item.passage not in around]
        return [*ranked[:first], *(Ranked(passage, 0, 0, lifted=True) for passage in around), *rest]

    def _ranked_for(self, item: Item, *, thorough: bool = False) -> list[Ranked]:
        """The item's own passages, in turn with the question's best on the pages that are tied to it."""
        is_a_part = item.asked and item.question in self._outline.brief.parts  # A question in its own right.
        ranked = self._outline.rank_for(item, reranked=RERANKED if is_a_part and thorough else _ITEM_RERANKED)
        own = relevant(ranked) if any_bears_on(ranked) else []
        own = [replace(r, score=r.score + _TIE_WEIGHT * (r.passage.page_id in item.pages)) for r in own]
        own.sort(key=lambda r: -r.score)
        pages = {*item.pages, *(r.passage.page_id for r in own[:_LEADERS])}
        # The model may have tied a page by its title, which the ranking passed over. Its opening tells that story.
        found = Counter(r.passage.page_id for r in own if is_prose(r.passage))
        ledes = interleaved(_lede(self._ranker.openings([page])) for page in item.pages if found[page] < _LEDE)
        return interleaved([own, ledes, [r for r in self.whole if r.passage.page_id in pages]])


def _lede(opening: Sequence[Ranked]) -> list[Ranked]:
    prose = [item for item in opening if is_prose(item.passage)]
    return (prose or [item for item in opening if not is_menu(item.passage)])[:_LEDE]


def _best_of(leads: Sequence[Sequence[Ranked]]) -> list[Ranked]:
    return interleaved(relevant(lead[:_LEAD_RERANKED]) for lead in leads if any_bears_on(lead))


def arranged(ranked: Sequence[Ranked], budget: int, ranker: Ranker) -> list[Passage]:
    """In the order in which a prompt should take them. A file's opening says whose it is, so it comes along."""
    passages: list[Passage] = []
    for passage in spread((item.passage for item in ranked), max(int(_PAGE_SHARE * budget / _TOKENS_A_PASSAGE), 2)):
        is_new_file = passage.is_document and all(other.page_id != passage.page_id for other in passages)
        passages += [passage, *ranker.store.opening(passage.page_id, 1 * is_new_file)]
    return list(dict.fromkeys(passages))
