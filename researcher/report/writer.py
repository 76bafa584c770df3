"""Have the model write one section, and let through only the sentences that stored pages support."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from functools import partial

from researcher import prompts
from researcher.depth import Depth
from researcher.evidence.briefing import shortened, with_evidence
from researcher.evidence.check import Checker, Verdict
from researcher.evidence.passages import Passage
from researcher.evidence.ranking import Ranked
from researcher.evidence.relevance import likely_answers
from researcher.evidence.small_models import SmallModels
from researcher.language import NAMES
from researcher.models.base import Prompt, PromptTooLong, ReplyBroken, ReplyCut
from researcher.models.model import Model
from researcher.progress import Progress
from researcher.question import Question
from researcher.report.composition import Composition
from researcher.report.drafts import Draft, DraftReader
from researcher.report.repairs import after_a_gap, nearest_quote, trimmed

Mend = Callable[[str, Verdict], str | None]

DIRECT_LENGTH = "one to three sentences"
REPAIR_TOKENS = 120
WORTH_REPAIRING = 0.45  # Further from its quotes than this, a sentence is invention and not a slip.
_HEADINGS_SHOWN = 6
_MOST_WASTED = 3  # Sentences in a row that repeat or are far from any quote, before the model is stopped.


def drafts_of(model: Model, prompt: Prompt, max_tokens: int, cancel: threading.Event) -> Generator[Draft, None, None]:
    """A reply that is cut off raises, without its unfinished sentence."""
    reader = DraftReader()
    try:
        with closing(model.stream(prompt, max_tokens=max_tokens, cancel=cancel)) as pieces:
            for piece in pieces:
                yield from reader.feed(piece)
    except ReplyCut:
        yield from reader.finish(cut=True)
        raise
    yield from reader.finish()


class Writer:
    def __init__(
        self,
        model: Model,
        depth: Depth,
        small_models: SmallModels,
        composition: Composition,
        progress: Progress,
        cancel: threading.Event,
    ) -> None:
        self._model, self._depth, self._small_models = model, depth, small_models
        self._composition, self._progress, self._cancel = composition, progress, cancel
        self._reply = min(depth.reply, model.context // 4)

    def write(
        self, question: Question, ranked: Sequence[Ranked], *, length: str, theme: str = "", dated: bool = False
    ) -> bool:
        """Adds to the composition's current section, and tells whether it had anything to add."""
        language = question.answer_language
        asked = shortened(question.text, self._model.context // 6, self._model.count_tokens)
        if theme and not self._depth.capable:  # Shown the question, a small model answers it again in every section.
            asked = ""
        broad = bool(theme) or question.is_survey
        # On doubtful evidence a repair would turn a wrong answer into a true sentence that answers nothing.
        repairs = self._depth.repairs if broad or likely_answers(ranked) else 0
        mend: Mend = self._rewritten if self._depth.capable else nearest_quote if broad else lambda *failure: None

        def build(evidence: str) -> Prompt:
            return prompts.render(
                "write",
                evidence=evidence,
                question=asked,
                theme=theme,
                survey=broad,
                covered=[s.heading for s in self._composition.sections if s.kind == "theme"][-_HEADINGS_SHOWN:],
                length=length,
                language="" if language == "en" else NAMES.get(language, "the language of the question"),
                today=date.today() if dated else None,
            )

        def draft(prompt: Prompt, shown: list[Passage]) -> None:
            if not shown:
                raise PromptTooLong
            checker = Checker(shown, self._small_models, question.text)
            self._settle(self._stream(prompt, checker, question), checker, question, mend, repairs)

        before, passages = len(self._composition.quotes), [item.passage for item in ranked]
        budget = self._depth.theme_evidence if theme else self._depth.answer_evidence
        attempt = partial(with_evidence, self._model, build, passages, draft, budget=budget, reply=self._reply)
        with self._progress.waiting(f"model: writing {theme or 'the answer'}"):
            try:
                attempt()
            except ReplyBroken as error:
                self._progress.notify(f"{error} Asking again.")
                attempt()
        return len(self._composition.quotes) > before

    def _stream(self, prompt: Prompt, checker: Checker, question: Question) -> list[tuple[Draft, Verdict]]:
        """Adds sentences as they come, until one fails. Returns that one and the rest, to keep their order."""
        waiting: list[tuple[Draft, Verdict]] = []
        wasted, begun = 0, False
        try:
            with closing(drafts_of(self._model, prompt, self._reply, self._cancel)) as drafts:
                for draft in drafts:
                    if draft.declines and not begun:
                        break
                    begun, wasted = True, wasted + 1
                    if self._is_news(draft, question) and all(draft != earlier for earlier, _ in waiting):
                        verdict = checker.check(draft.text)
                        wasted = wasted if verdict.closeness < WORTH_REPAIRING and verdict.fault else 0
                        if waiting or verdict.fault:
                            waiting.append((draft, verdict))
                        else:
                            self._add(draft, verdict)
                    if wasted == _MOST_WASTED:
                        self._composition.note("A section was ended early: the model had left its sources behind.")
                        break
        except ReplyCut as cut:
            self._composition.note(f"A section was cut short. {cut}")
        return waiting

    def _add(self, draft: Draft, verdict: Verdict) -> None:
        if not self._composition.has_drawn_on(draft.text, verdict.quotes):
            self._composition.add(draft.text, verdict.quotes, listed=draft.listed)

    def _is_news(self, draft: Draft, question: Question) -> bool:
        return not (draft.declines or question.is_echoed_by(draft.text) or self._composition.has_said(draft.text))

    def _settle(
        self, waiting: list[tuple[Draft, Verdict]], checker: Checker, question: Question, mend: Mend, repairs: int
    ) -> None:
        gap = False
        for draft, verdict in waiting:
            text: str | None = draft.text
            if verdict.fault and repairs and verdict.closeness >= WORTH_REPAIRING:
                shorter = trimmed(draft.text, question.text, verdict)
                if not (text := next((text for text in shorter if not checker.check(text).fault), None)):
                    repairs -= 1
                    text = mend(draft.text, verdict)
                verdict = checker.check(text) if text else verdict
            text = after_a_gap(text) if gap and text else text
            gap = bool(verdict.fault) or not text
            self._composition.dropped += gap
            if text and not gap and self._is_news(replace(draft, text=text), question):
                self._add(replace(draft, text=text), verdict)

    def _rewritten(self, sentence: str, verdict: Verdict) -> str | None:
        evidence = " ".join(quote.text for quote in verdict.quotes[:2])
        prompt = prompts.render("repair", evidence=evidence, sentence=sentence, fault=verdict.fault)
        with (
            suppress(ReplyCut, ReplyBroken, PromptTooLong),
            closing(drafts_of(self._model, prompt, REPAIR_TOKENS, self._cancel)) as drafts,
        ):
            return next((draft.text for draft in drafts if not draft.declines), None)
        return None
