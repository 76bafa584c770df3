"""One turn of Q&A: look in the findings, reach further only if they fall short, and answer with citations."""

import threading
from collections.abc import Sequence
from contextlib import closing
from datetime import date
from typing import Any, Literal

from pydantic import create_model

from researcher import prompts
from researcher.chat.conversation import Request, transcript
from researcher.chat.tools import Toolbox, ToolFailed
from researcher.check import Finding
from researcher.errors import ModelError
from researcher.events import AgentStep
from researcher.evidence.briefing import shortened, with_evidence
from researcher.export.labels import labels_for
from researcher.models.base import ReplyCut, ThoughtsAsReply
from researcher.prompts import Prompt
from researcher.records import Report
from researcher.text.passages import Passage
from researcher.text.question import Question
from researcher.writing.composition import Composition
from researcher.writing.desk import Desk
from researcher.writing.drafting import drafts_of
from researcher.writing.drafts import Draft
from researcher.writing.evidence import arranged
from researcher.writing.extracts import QUOTES_FOR_AN_ANSWER, add_quotes, best_quotes
from researcher.writing.section import SectionBuilder
from researcher.writing.tasks import Task
from scraper.text import one_line

TurnEnd = Literal["answered", "answered from memory", "not found", "step limit reached", "revised"]
MOST_STEPS = 5
_ANSWER_WORDS = 120
_STEP_TOKENS, _CHAT_TOKENS = 100, 300
_WITHHELD = (
    "This run holds your documents, so only words that you typed are searched for. "
    "To let the model use words from your files, use the `share_docs` setting."
)


class Agent:
    def __init__(
        self, desk: Desk, toolbox: Toolbox, composition: Composition, language: str, cancel: threading.Event
    ) -> None:
        self._desk, self._toolbox, self._composition = desk, toolbox, composition
        self._model, self._depth, self._progress = desk.model.connected(cancel), desk.model.depth(), desk.progress
        self._language, self._labels, self._cancel = language, labels_for(language), cancel
        self._steps: dict[tuple[str, str], str] = {}
        self._tried: list[Passage] = []

    def answer(self, request: Request, turns: Sequence[Report]) -> TurnEnd:
        """Fills the composition, and returns why the turn ended."""
        question, needs_a_sum = request.question, request.action == "calculate"
        for url in question.urls[:MOST_STEPS]:
            self._take("read_url", url)
        if not question.urls and "search_findings" in self._toolbox.available():
            self._take("search_findings", question.topic)
        while len(self._steps) < MOST_STEPS:
            if not (needs_a_sum or self._toolbox.sums) and self._write(question, turns):
                return "answered"
            tool, argument = self._decide(question, needs_a_sum)
            if tool == "reply" and not (self._toolbox.sums or self._toolbox.evidence) and len(self._steps) <= 1:
                try:
                    self._reply_from_memory(question, turns)
                except ThoughtsAsReply:
                    self._reply_from_memory(question, turns)
                return "answered from memory"
            if tool == "reply" or (tool, argument) in self._steps:
                break
            self._take(tool, argument)
        self._conclude(question, turns)
        if len(self._steps) == MOST_STEPS:
            return "step limit reached"
        return "answered" if any(section.kind == "answer" for section in self._composition.sections) else "not found"

    def _take(self, name: str, argument: str) -> None:
        tool = self._toolbox.available()[name]
        sent = self._toolbox.sendable(argument) if tool.goes_out else argument
        self._progress.emit(AgentStep(number=len(self._steps) + 1, tool=tool.label, argument=sent))
        if sent != argument:
            self._progress.notify(_WITHHELD)
        try:
            self._steps[name, argument] = tool.run(sent)
        except ToolFailed as failure:
            self._steps[name, argument] = f"failed: {failure}"
            self._progress.notify(f"That step failed: {failure}")

    def _write(self, question: Question, turns: Sequence[Report]) -> bool:
        """Tries to answer, unless the best evidence is what already fell short."""
        toolbox, budget = self._toolbox, self._depth.answer_evidence
        passages = arranged(toolbox.evidence, budget, self._desk.ranker)
        if not toolbox.sums and set(passages[:3]) <= set(self._tried[:8]):
            return False
        self._tried, self._composition.unknown = passages, []
        task = Task(
            heading=self._labels.answer,
            kind="answer",
            question=question.text,
            language=self._language,
            passages=list(dict.fromkeys([*(q.passage for _, quotes in toolbox.sums for q in quotes), *passages])),
            evidence_tokens=budget,
            words=min(self._depth.answer_words, _ANSWER_WORDS),
            rests_on=toolbox.findings,
            sums=[Finding(str(worked), tuple(quotes), is_sum=True) for worked, quotes in toolbox.sums],
            details={"conversation": transcript(turns, self._model) if self._depth.capable else ""},
        )
        with closing(self._desk.drafter(self._cancel)) as drafter:
            return self._desk.publisher(self._composition).publish(drafter.start(task))

    def _conclude(self, question: Question, turns: Sequence[Report]) -> None:
        composition, sums = self._composition, self._toolbox.sums
        if sums and not any(quotes for _, quotes in sums):  # The figures are the user's own.
            section = SectionBuilder(composition, self._labels.answer, "answer")
            for worked, _ in sums:
                section.add(Draft(str(worked)))
            section.close()
        elif not self._write(question, turns):
            composition.unknown = composition.unknown or [question.topic or question.text]
            quotes = best_quotes(question.topic, self._toolbox.evidence, self._desk.ranker, bearing=True)
            add_quotes(composition, self._labels.sources_say, quotes, QUOTES_FOR_AN_ANSWER)

    def _decide(self, question: Question, needs_a_sum: bool) -> tuple[str, str]:
        model = self._model
        uses = {name: tool.use for name, tool in self._toolbox.available().items()}
        if "search_web" in uses and len(self._steps) == 1 and not needs_a_sum:
            uses.pop("search_findings", None)  # They have just fallen short, and a small model would only try again.
        uses["reply"] = "input is empty. For small talk, or when nothing more is needed."
        tools: Any = Literal[tuple(uses)]
        schema = create_model("Step", tool=(tools, ...), input=(str, ...))
        steps = [f"{name} {argument} -> {outcome}" for (name, argument), outcome in self._steps.items()]

        def build(evidence: str) -> Prompt:
            return prompts.render(
                "step",
                tools=uses,
                evidence=evidence,
                steps=[shortened(step, model.context // 20, model.count_tokens) for step in steps],
                question=shortened(question.text, model.context // 6, model.count_tokens),
                today=date.today(),
            )

        def ask(prompt: Prompt, shown: list[Passage]) -> tuple[str, str]:
            step = model.structured(prompt, schema, max_tokens=_STEP_TOKENS, cancel=self._cancel)
            fields = step.model_dump() if step else {"tool": next(iter(uses)), "input": question.topic}
            return fields["tool"], one_line(fields["input"]).partition(" -> ")[0]  # It may copy a whole step.

        passages = [item.passage for item in self._toolbox.evidence]
        with self._progress.waiting("model: choosing the next step"):
            return with_evidence(model, build, passages, ask, budget=self._depth.gap_evidence, reply=_STEP_TOKENS)

    def _reply_from_memory(self, question: Question, turns: Sequence[Report]) -> None:
        model, composition = self._model, self._composition
        asked = shortened(question.text, model.context // 4, model.count_tokens)
        prompt = prompts.render("chat", conversation=transcript(turns, model), question=asked, today=date.today())
        drafts = list[Draft]()  # None is shown before the end, since they may yet prove to be the model's thoughts.
        try:
            with self._progress.waiting("model: replying"):
                drafts += drafts_of(model, prompt, min(_CHAT_TOKENS, model.context // 4), self._language, self._cancel)
        except ReplyCut as cut:
            composition.note(f"The reply was cut short. {cut}")
        section = SectionBuilder(composition, self._labels.answer, "unsourced")
        for draft in drafts:
            if draft.kind == "subheading":
                section.subheading = draft.text
            else:
                section.add(draft)
        if not section.close():
            raise ModelError("The model gave an empty reply. Ask again, or start a run to research it.")
