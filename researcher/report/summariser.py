"""Write the report: the direct answer, a section for each theme with evidence of its own, and what is missing."""

import threading
from collections.abc import Callable, Sequence
from itertools import islice

from researcher.depth import Depth
from researcher.errors import Interrupted, ModelError
from researcher.evidence.ranking import Ranked, Ranker
from researcher.evidence.relevance import any_bears_on, bears_on, likely_answers
from researcher.evidence.terms import key_terms
from researcher.question import Question
from researcher.records import Focus
from researcher.report.composition import Composition
from researcher.report.disagreements import disagreements
from researcher.report.extracts import best_quotes
from researcher.report.writer import Writer
from researcher.steering import raise_if_set

ANSWER_HEADING = "Answer"
QUOTES_AFTER_ANSWER, QUOTES_WITHOUT_MODEL = 4, 8
_MOST_DISAGREEMENTS = 3
_MOST_GAPS = 8
_MOST_THEMES_TRIED = 40
_THEME_RERANKED = 12
_THEME_SHARE = 0.5  # Of a theme's own terms, that a passage must hold to be evidence for it.
_PASSAGES_COMPARED = 60


class Summariser:
    """Fills a composition. `complete` tells afterwards whether the model got to write all of it."""

    def __init__(self, question: Question, ranker: Ranker, composition: Composition, cancel: threading.Event) -> None:
        self._question, self._ranker, self._composition, self._cancel = question, ranker, composition, cancel
        self.complete = True

    def answer(self, writer: Callable[[], Writer], ranked: Sequence[Ranked], length: str) -> bool:
        self._composition.begin(ANSWER_HEADING, "answer")
        return bool(ranked) and writer().write(self._question, ranked, length=length)

    def write(
        self,
        writer: Callable[[], Writer],
        ranked: Sequence[Ranked],
        focuses: Sequence[Focus],
        depth: Depth,
        survey: bool,
    ) -> None:
        composition = self._composition
        most_themes = 0 if self._question.wants_brevity else depth.survey_themes if survey else depth.fact_themes
        try:
            answered = self.answer(writer, ranked, "one full paragraph" if survey else "one to three sentences")
            if not answered:
                composition.not_found.append(f"A direct answer to: {self._question.topic or self._question.text}")
            if answered or (survey and ranked):
                self._themes(writer, focuses, depth, most_themes, list_gaps=survey)
            # A model too slow for more sections is also the likeliest to miss part of the answer.
            if not (most_themes or self._question.wants_brevity) and (answered or composition.dropped):
                self._quotes("What the sources say", ranked if likely_answers(ranked) else [], QUOTES_AFTER_ANSWER)
        except ModelError as error:
            self._fall_back(ranked, f"The model failed, so the report holds the best quotes instead of prose. {error}")
        except Interrupted:
            self._fall_back(ranked, "Writing was stopped early, so the report ends with the best quotes instead.")
        self._disagreements(ranked)

    def _themes(
        self, writer: Callable[[], Writer], focuses: Sequence[Focus], depth: Depth, most: int, *, list_gaps: bool
    ) -> None:
        composition = self._composition
        themes = [focus for focus in focuses if (focus.round or focus.by_user) and focus.state != "dropped"]
        themes.sort(key=lambda focus: (not focus.by_user, -focus.priority, focus.round, -focus.new_pages))
        for focus in themes[:_MOST_THEMES_TRIED]:
            raise_if_set(self._cancel)
            writing = most > 0 or focus.by_user
            if not (writing or list_gaps):
                continue
            evidence = self._evidence_for(focus, reranked=_THEME_RERANKED if writing else 0)
            cited = {quote.passage.id for quote in composition.quotes}
            fresh = [item for item in evidence if item.passage.id not in cited]
            if not evidence and focus.state == "done" and (list_gaps or focus.by_user):
                composition.not_found = [*composition.not_found, focus.text][:_MOST_GAPS]
            elif fresh and writing:
                most -= not focus.by_user
                composition.begin(focus.text, "theme")
                writer().write(self._question, fresh, length=depth.length, theme=focus.text)

    def _evidence_for(self, focus: Focus, reranked: int) -> list[Ranked]:
        topic = self._question.topic
        own = set(key_terms(" ".join([focus.text, *focus.queries]))) - set(key_terms(topic)) or set(
            key_terms(focus.text)
        )
        ranked = self._ranker.rank(f"{focus.text}. {focus.queries[0]}. {topic}", reranked=reranked)
        least = min(_THEME_SHARE * len(own), 2)
        return [item for item in ranked if len(own & item.passage.terms) >= least and (bears_on(item) or focus.by_user)]

    def _fall_back(self, ranked: Sequence[Ranked], note: str) -> None:
        self.complete = False
        self._composition.note(f"{note} Run --resume --rounds 0 for the full report.")
        self._quotes("Best quotes", ranked, QUOTES_WITHOUT_MODEL)

    def _quotes(self, heading: str, ranked: Sequence[Ranked], most: int) -> None:
        composition = self._composition
        composition.begin(heading, "quotes")
        quotes = best_quotes(self._question.topic, ranked, self._ranker)
        for quote in islice((quote for quote in quotes if not composition.has_said(quote.text)), most):
            composition.add(quote.text, [quote])

    def _disagreements(self, ranked: Sequence[Ranked]) -> None:
        composition = self._composition
        composition.begin("Where sources disagree", "disagreement")
        found = disagreements(list(composition.quotes), [item.passage for item in ranked[:_PASSAGES_COMPARED]])
        for pair in islice(found, _MOST_DISAGREEMENTS):
            for quote in pair:
                composition.add(quote.text, [quote])


def evidence_for(question: Question, ranker: Ranker, named_pages: Sequence[int]) -> list[Ranked]:
    """The passages to answer from, or none if nothing stored bears on the question.

    Pages that the user named are read even then: "summarise this" shares no word with them.
    """
    ranked = ranker.rank(question.topic)
    if any_bears_on(ranked):
        return ranked
    return ranker.openings(named_pages)
