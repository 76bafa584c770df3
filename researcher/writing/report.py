"""Write a report: a section for each item of the outline, then the summary that goes before them."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

from researcher.errors import Interrupted, ModelError
from researcher.export.labels import labels_for
from researcher.models.depth import Depth
from researcher.steering import in_background, raise_if_set
from researcher.text.names import anchored, subject_of
from researcher.text.passages import is_question
from researcher.text.terms import words as words_of
from researcher.writing.composition import Composition
from researcher.writing.desk import Desk
from researcher.writing.drafting import Drafter, Drafting
from researcher.writing.evidence import Evidence
from researcher.writing.extracts import QUOTES_FOR_AN_ANSWER, add_quotes, best_quotes
from researcher.writing.outline import Item, Length
from researcher.writing.tasks import Task, restating
from researcher.writing.tidying import capitalised

_QUOTES_WITHOUT_MODEL = 8
_SUMMARY_WORDS, _CLOSING_WORDS = 80, 100
_SUMMARY_SHARE, _LEAST_SUMMARY_WORDS = 0.15, 25  # A longer summary of a short report only says it twice.
_SHORT_WORDS = 600
_SHARES: dict[Length, float] = {"short": 0.3, "medium": 0.6, "long": 1}  # Of the depth's words for a section.
_ONE_STORY = 1.25  # Sections that come to no more than this are one answer, which needs no summary to repeat it.
_PROSE_SHARE = 0.88  # Of the user's length. Headings and unknowns take the rest.
_AIM = 0.85  # Of a limit, since a model overshoots what it is asked for.


class ReportWriter:
    def __init__(self, desk: Desk, composition: Composition, cancel: threading.Event) -> None:
        self._desk, self._composition, self._cancel = desk, composition, cancel
        self._question, self._outline, self._ranker, self._model = desk.question, desk.outline, desk.ranker, desk.model
        self._publisher = desk.publisher(composition)
        self._labels = labels_for(desk.outline.brief.language)
        self._evidence = Evidence(desk.question, desk.outline, desk.ranker)

    def write(self) -> bool:
        """Fills the composition, and tells whether the model got to write all of it."""
        if missing := self._evidence.unmentioned():
            self._composition.add_unknown(f"{self._labels.no_page_mentions} {', '.join(missing)}.")
            return True
        try:
            self._write()
            return True
        except ModelError as error:
            self._fall_back(f"The model failed, so the report holds the best quotes instead of prose. {error}")
        except Interrupted:
            self._fall_back("Writing was stopped early, so the report ends with the best quotes instead.")
        finally:
            self._composition.put_answer_first()
        return False

    def answer_briefly(self) -> bool:
        """For a pause."""
        if self._evidence.unmentioned() or not self._has_evidence():
            return False
        with closing(self._desk.drafter(self._cancel)) as drafter:
            task = self._answer(self._outline.items, self._model.depth())
            task = replace(task, form="prose", words=min(task.words, _SUMMARY_WORDS))
            return self._publisher.publish(drafter.start(task))

    @property
    def _has_summary(self) -> bool:
        """Short answers to the user's own numbered parts would only be said twice."""
        return not self._question.listed_parts or (self._outline.brief.words or _SHORT_WORDS + 1) > _SHORT_WORDS

    def _write(self) -> None:
        outline, composition = self._outline, self._composition
        with self._revising_the_outline():
            has_evidence = self._has_evidence()
        if not (has_evidence or (self._ranker.store.page_count and len(outline.items) > 1)):
            self._admit_no_answer()
            return
        with closing(self._desk.drafter(self._cancel)) as drafter:
            depth = self._model.depth()
            planned = [item for item in outline.items if not item.by_user]
            in_sections = outline.brief.has_sections and self._extent(planned) > _ONE_STORY
            if not in_sections:
                self._write_answer(drafter, planned, depth)
            self._write_sections(drafter, [item for item in outline.items if in_sections or item.by_user], depth)
            if outline.brief.closing and composition.findings:
                self._publisher.publish(drafter.start(self._closing(depth)))
            if in_sections:
                self._write_summary(drafter, planned, depth)

    def _extent(self, items: Sequence[Item]) -> float:
        """In full sections. A length that the user asked for overrules the outline's."""
        return len(items) if self._outline.brief.words else sum(_SHARES[item.length] for item in items)

    def _has_evidence(self) -> bool:
        with self._desk.progress.waiting("ranking the findings"):
            return bool(self._evidence.whole)

    @contextmanager
    def _revising_the_outline(self) -> Iterator[None]:
        """The model works on it while the block runs."""
        with self._desk.progress.waiting("ranking the findings"):
            digest = self._outline.digest(private=True)
        if not digest:
            yield
            return
        model, depth = self._model.connected(self._cancel), self._model.depth()
        with self._desk.progress.waiting("model: revising the outline"):
            revising = in_background(lambda: self._outline.revise(digest, model, depth, self._cancel), "outline")
            yield
            revising.result()

    def _write_answer(self, drafter: Drafter, items: Sequence[Item], depth: Depth) -> None:
        task = replace(self._answer(items, depth), looks_twice=depth.capable)
        composition, brief = self._composition, self._outline.brief
        wrote = task.passages and self._publisher.publish(drafter.start(task))
        if not wrote:
            self._admit_no_answer()
        elif composition.lost_a_verdict and self._write_verdict(drafter, depth):
            return
        # The details may pass where the direct answer before them did not.
        if not wrote or (composition.lost_an_opening and not brief.survey):
            quotes = best_quotes(brief.wordings[-1], self._evidence.whole, self._ranker, bearing=True)
            if quotes and all(quotes[0] not in finding.quotes for finding in composition.findings.values()):
                add_quotes(composition, self._labels.sources_say, quotes, QUOTES_FOR_AN_ANSWER)

    def _write_verdict(self, drafter: Drafter, depth: Depth) -> bool:
        """Anew, from the findings that passed, since an answer that has lost its verdict opens with a detail."""
        task = self._task(self._labels.summary, _LEAST_SUMMARY_WORDS, depth.answer_evidence)
        most = self._outline.brief.words
        if most and sum(len(words_of(s.text)) for s in self._composition.findings) + _LEAST_SUMMARY_WORDS > most:
            return False
        task = replace(task, words=_LEAST_SUMMARY_WORDS, most_words=_LEAST_SUMMARY_WORDS, joins=True)
        if wrote := self._publisher.publish(drafter.start(restating(task, self._composition))):
            self._composition.open_with_the_last_section()
        return wrote

    def _write_sections(self, drafter: Drafter, items: Sequence[Item], depth: Depth) -> None:
        """Each is handed to the model as soon as it is ranked, and checked while the next is written."""
        draftings: list[tuple[Item, Drafting | None]] = []
        for item in items:
            raise_if_set(self._cancel)
            task = self._section(item, depth)
            draftings.append((item, drafter.start(task) if task.passages else None))
        for item, drafting in draftings:
            unknown = len(self._composition.unknown)
            wrote = drafting and self._publisher.publish(drafting)
            if item.asked and not wrote and len(self._composition.unknown) == unknown:
                self._composition.add_unknown(item.heading)

    def _write_summary(self, drafter: Drafter, items: Sequence[Item], depth: Depth) -> None:
        composition = self._composition
        if not composition.sections:  # The outline may have missed what the question's own passages hold.
            self._write_answer(drafter, items, depth)
        elif len(composition.sections) > 1 and self._has_summary:
            body = sum(len(words_of(sentence.text)) for sentence in composition.findings)
            words = max(min(_SUMMARY_WORDS, int(_SUMMARY_SHARE * body)), _LEAST_SUMMARY_WORDS)
            task = self._task(self._labels.summary, words, depth.answer_evidence)
            details = {"notes": " ".join(composition.unknown)}
            self._publisher.publish(drafter.start(restating(replace(task, details=details), composition)))

    def _answer(self, items: Sequence[Item], depth: Depth) -> Task:
        brief = self._outline.brief
        is_small = any(item.length != "long" for item in items) and self._extent(items) <= _ONE_STORY
        is_short = brief.words < depth.answer_words if brief.words else is_small
        scale = 2 if brief.survey and not is_short else 1
        budget, words = (
            scale * depth.answer_evidence,
            scale * depth.section_words if brief.survey else depth.answer_words,
        )
        covers = [item.heading for item in items] if brief.survey and len(items) > 1 else []
        return replace(
            self._task(self._labels.answer, words, budget, whole=True),
            passages=self._evidence.for_all(items, budget),
            form=brief.form,
            details={"survey": brief.survey, "others": "; ".join(covers)},
        )

    def _section(self, item: Item, depth: Depth) -> Task:
        others = "; ".join(other.heading for other in self._outline.items if other.heading != item.heading)
        is_topic = not depth.capable and not is_question(item.question)
        topic = anchored(item.question, subject_of(self._outline.brief.wordings[-1]))
        subject = f"What are the most important facts about {topic}?" if is_topic else item.question
        words = int(self._extent([item]) * depth.section_words)
        return replace(
            self._task(capitalised(item.heading), words, depth.section_evidence),
            kind="theme",
            passages=self._evidence.for_section(item, depth.section_evidence),
            form=item.form,
            looks_twice=depth.capable,
            details={"section": subject, "others": others},
        )

    def _closing(self, depth: Depth) -> Task:
        closing = self._outline.brief.closing
        task = self._task(capitalised(closing), _CLOSING_WORDS, depth.answer_evidence)
        return restating(replace(task, kind="theme", form="list", details={"request": closing}), self._composition)

    def _task(self, heading: str, words: int, budget: int, *, whole: bool = False) -> Task:
        """Under a limit, each section still to be written has an equal share of it, and the summary half of one."""
        brief, most = self._outline.brief, None
        if brief.words:
            own = 0.5 if heading == self._labels.summary else 1
            shares = (1 if whole else len(self._outline.items) + self._has_summary / 2) + bool(brief.closing)
            most = int(_PROSE_SHARE * brief.words * own / shares)
            words = min(int(_AIM * most), 3 * words)
        return Task(
            heading=heading,
            kind="answer",
            question=self._question.text,
            language=brief.language,
            evidence_tokens=budget,
            words=words,
            most_words=most,
        )

    def _admit_no_answer(self) -> None:
        """A refused answer does not show that the sources lack one, so the reader is told which it was."""
        if self._composition.dropped:
            self._composition.note(
                "The model wrote an answer, but the pages that were read did not bear it out, so it was left out."
            )
        if not self._composition.unknown:
            self._composition.add_unknown(self._question.topic or self._question.text)

    def _fall_back(self, note: str) -> None:
        self._composition.note(f"{note} For the full one, write the report again.")
        quotes = best_quotes(self._outline.brief.wordings[-1], self._evidence.whole, self._ranker, bearing=False)
        add_quotes(self._composition, "Best quotes", quotes, _QUOTES_WITHOUT_MODEL)
