"""Have the model write one section, and let through only the sentences that stored pages support."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from datetime import date

from researcher import prompts
from researcher.depth import Depth
from researcher.evidence.briefing import shortened, with_evidence
from researcher.evidence.check import Checker, Verdict
from researcher.evidence.passages import Passage
from researcher.evidence.small_models import SmallModels
from researcher.language import NAMES
from researcher.models.base import Prompt, PromptTooLong, ReplyBroken, ReplyCut
from researcher.models.model import Model
from researcher.progress import Progress
from researcher.question import Question
from researcher.report.composition import Composition
from researcher.report.drafts import Draft, DraftReader

REPAIR_TOKENS = 120
WORTH_REPAIRING = 0.45  # Further from its quotes than this, a sentence is invention and not a slip.
_MOST_WASTED = 3  # Sentences in a row that repeat or have no support, before the model is stopped.


def drafts_of(model: Model, prompt: Prompt, max_tokens: int, cancel: threading.Event) -> Generator[Draft, None, None]:
    """A reply that is cut off raises, without its unfinished sentence."""
    reader = DraftReader()
    with closing(model.stream(prompt, max_tokens=max_tokens, cancel=cancel)) as pieces:
        for piece in pieces:
            yield from reader.feed(piece)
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
        self, question: Question, passages: Sequence[Passage], *, length: str, theme: str = "", dated: bool = False
    ) -> bool:
        """Adds to the composition's current section, and tells whether it had anything to add."""
        language = question.answer_language
        asked = shortened(question.text, self._model.context // 6, self._model.count_tokens)

        def build(evidence: str) -> Prompt:
            return prompts.render(
                "write",
                evidence=evidence,
                question=asked,
                theme=theme,
                length=length,
                language="" if language == "en" else NAMES.get(language, "the language of the question"),
                today=date.today() if dated else None,
            )

        before = len(self._composition.quotes)
        budget = self._depth.theme_evidence if theme else self._depth.answer_evidence
        with self._progress.waiting(f"model: writing {theme or 'the answer'}"):
            self._retried(
                lambda: with_evidence(self._model, build, passages, self._write, budget=budget, reply=self._reply)
            )
        return len(self._composition.quotes) > before

    def _retried(self, attempt: Callable[[], None]) -> None:
        try:
            attempt()
        except ReplyBroken as error:
            self._progress.notify(f"{error} Asking again.")
            attempt()

    def _write(self, prompt: Prompt, shown: list[Passage]) -> None:
        if not shown:
            raise PromptTooLong
        checker, composition = Checker(shown, self._small_models), self._composition
        # The model can't repair a sentence while it is still writing, so the ones after a failure wait their turn.
        waiting: list[tuple[Draft, Verdict]] = []
        wasted, begun = 0, False
        try:
            with closing(drafts_of(self._model, prompt, self._reply, self._cancel)) as drafts:
                for draft in drafts:
                    if draft.declines and not begun:
                        return
                    begun, wasted = True, wasted + 1
                    if not (draft.declines or composition.has_said(draft.text) or any(draft == d for d, _ in waiting)):
                        verdict = checker.check(draft.text)
                        wasted = wasted if verdict.fault else 0
                        if waiting or verdict.fault:
                            waiting.append((draft, verdict))
                        else:
                            composition.add(draft.text, verdict.quotes, listed=draft.listed)
                    if wasted == _MOST_WASTED:
                        break
        except ReplyCut as cut:
            composition.note(f"A section was cut short. {cut}")
        self._settle(waiting, checker)

    def _settle(self, waiting: list[tuple[Draft, Verdict]], checker: Checker) -> None:
        repairs = self._depth.repairs
        for draft, verdict in waiting:
            text = draft.text
            if verdict.fault and repairs and verdict.closeness >= WORTH_REPAIRING:
                repairs -= 1
                if repaired := self._repaired(draft, verdict):
                    text, verdict = repaired, checker.check(repaired)
            if verdict.fault:
                self._composition.dropped += 1
            elif not self._composition.has_said(text):
                self._composition.add(text, verdict.quotes, listed=draft.listed)

    def _repaired(self, draft: Draft, verdict: Verdict) -> str | None:
        evidence = " ".join(quote.text for quote in verdict.quotes[:2])
        prompt = prompts.render("repair", evidence=evidence, sentence=draft.text, fault=verdict.fault)
        with (
            suppress(ReplyCut, ReplyBroken, PromptTooLong),
            closing(drafts_of(self._model, prompt, REPAIR_TOKENS, self._cancel)) as drafts,
        ):
            return next((draft.text for draft in drafts), None)
        return None
