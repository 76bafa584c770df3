"""Decide each round's five focuses: the model's where they are sound, and leads from the evidence for the rest."""

import threading
from contextlib import suppress
from datetime import date
from itertools import chain, islice

from researcher.errors import Interrupted, ModelError
from researcher.loop.gap_analyser import propose_gaps
from researcher.loop.leads import from_evidence, new_names
from researcher.loop.planner import propose_plan
from researcher.loop.proposals import Proposal, asks_for_recent, make_round
from researcher.records import Focus
from researcher.store.journal import Journal
from researcher.text.names import anchored, subject_of
from researcher.text.passages import Passage
from researcher.writing.desk import Desk

_PASSAGES = 40
_RERANKED = 12
_NAMES_EXPECTED, _HOPS_TAKEN = 5, 3
_GAPS_TAKEN = 2


class Strategist:
    def __init__(self, desk: Desk, journal: Journal) -> None:
        self._desk, self._journal = desk, journal
        self._outline, self._progress = desk.outline, desk.progress

    def plan(self, number: int, cancel: threading.Event, *, with_model: bool = True) -> list[Focus]:
        passages = [] if number == 1 else self._best_passages()
        proposals = self._proposed(number, passages, cancel) if with_model else []
        text, brief, earlier = self._desk.question.text, self._outline.brief, self._journal.focuses()
        recent = asks_for_recent(text)
        known = " ".join([text, str(date.today().year) if recent else "", *(passage.text for passage in passages)])
        leads = from_evidence(brief.wordings[0], passages or self._best_passages(), earlier)
        names = new_names(passages, earlier)[:_NAMES_EXPECTED]
        proposed = " ".join(query for proposal in proposals for query in proposal.queries).lower()
        if names and not brief.survey and not any(name.lower() in proposed for name in names):
            # The model has only reworded the question, so code takes the second hop for it.
            proposals = [*islice(leads, _HOPS_TAKEN), *proposals]
        gaps = self._gaps(earlier) if number > 1 else []
        return make_round(number, chain(gaps, proposals, leads), earlier, known=known, recent=recent)

    def read_question(self, cancel: threading.Event) -> None:
        """For a run that has had no plan. If the model fails, the writing that follows will say so."""
        if not self._outline.is_briefed:
            with suppress(ModelError, Interrupted), self._progress.waiting("model: reading the question"):
                self._briefed(cancel, focuses=False)

    def _proposed(self, number: int, passages: list[Passage], cancel: threading.Event) -> list[Proposal]:
        try:
            proposals = self._first(cancel) if number == 1 else self._later(number, passages, cancel)
        except ModelError as error:
            self._progress.notify(f"{error} This round follows leads in the findings instead.")
            return []
        if not proposals:
            self._progress.notify("The model gave no usable plan, so this round follows leads in the findings.")
        return proposals

    def _first(self, cancel: threading.Event) -> list[Proposal]:
        with self._progress.waiting("model: planning round 1"):
            return self._briefed(cancel, focuses=True)

    def _briefed(self, cancel: threading.Event, *, focuses: bool) -> list[Proposal]:
        model, depth = self._desk.model.connected(cancel), self._desk.model.depth()
        brief, proposals = propose_plan(model, self._desk.question, cancel, capable=depth.capable, focuses=focuses)
        self._outline.adopt(brief)
        return proposals

    def _later(self, number: int, passages: list[Passage], cancel: threading.Event) -> list[Proposal]:
        outline, model, depth = self._outline, self._desk.model.connected(cancel), self._desk.model.depth()
        self.read_question(cancel)
        if digest := outline.digest(private=False):
            with self._progress.waiting("model: revising the outline"):
                outline.revise(digest, model, depth, cancel)
        outline.assess()
        with self._progress.waiting(f"model: planning round {number}"):
            question, earlier = self._desk.question.text, self._journal.focuses()
            return propose_gaps(model, question, outline.shareable(), passages, earlier, depth.gap_evidence, cancel)

    def _gaps(self, earlier: list[Focus]) -> list[Proposal]:
        """An item that lacks evidence is searched for in its own words, once."""
        searched, topic = {focus.text.lower() for focus in earlier}, self._outline.brief.wordings[-1]
        return [
            Proposal(focus=item.heading, queries=[anchored(item.question, subject_of(topic))], priority=5)
            for item in self._outline.shareable()
            if item.state != "answered" and not item.asked and item.heading.lower() not in searched
        ][:_GAPS_TAKEN]

    def _best_passages(self) -> list[Passage]:
        """The user's own files are left out, so that their words never become a search query."""
        ranked = self._outline.rank(reranked=_RERANKED)
        return [item.passage for item in ranked if not (item.passage.is_document or item.clutter)][:_PASSAGES]
