"""Check each section's drafts as they arrive, and add what passes to the composition."""

from dataclasses import replace

from researcher.check import Checker
from researcher.errors import Interrupted, ModelError, ResearchError
from researcher.evidence.ranking import Ranker
from researcher.models.base import ReplyCut, ThoughtsAsReply
from researcher.models.small import SmallModels
from researcher.records import LeftOut
from researcher.text.passages import Passage
from researcher.writing.composition import Composition
from researcher.writing.drafting import Attempt, Drafter, Drafting
from researcher.writing.drafts import Draft
from researcher.writing.editor import Editor
from researcher.writing.second_look import second_look
from researcher.writing.section import SectionBuilder
from researcher.writing.tasks import Task

_PASSAGES_SEARCHED, _RERANKED = 6, 8


class Publisher:
    def __init__(self, composition: Composition, ranker: Ranker, small_models: SmallModels) -> None:
        self._composition, self._ranker, self._small_models = composition, ranker, small_models

    def publish(self, drafting: Drafting) -> bool:
        """Tells whether any sentence passed. Those that did are kept even if the reply then fails."""
        task, composition = drafting.task, self._composition
        before, known = composition.snapshot(), len(composition.unknown)
        section, editor, shown = SectionBuilder(composition, task.heading, task.kind), None, list[Passage]()
        try:
            for step in drafting:
                if isinstance(step, Attempt):
                    composition.restore(before)
                    section, shown = SectionBuilder(composition, task.heading, task.kind), list(step.shown)
                    editor = self._editor(task, shown, section, drafting.drafter)
                elif editor:
                    editor.offer(step)
        except ReplyCut as cut:
            composition.note(f"“{task.heading}” was cut short. {cut}")
        except ThoughtsAsReply:
            composition.restore(before)
            raise
        except ResearchError:
            if editor:
                editor.close(appealing=False)
            section.close()
            raise
        if editor:
            editor.close()
            if task.looks_twice and (unknown := composition.unknown[known:]):
                rest, said = replace(task, most_words=editor.words_left), [s.text for s in section.sentences]
                if again := second_look(rest, unknown, shown, said, self._ranker):
                    self._continue(section, drafting.drafter.at_once(again), shown, unknown)
        return section.close()

    def _continue(self, section: SectionBuilder, drafting: Drafting, shown: list[Passage], unknown: list[str]) -> None:
        """The unknowns stand unless it finds something. A failure is left for the next call to meet."""
        task, composition = drafting.task, self._composition
        try:
            steps = list(drafting)
        except (ModelError, Interrupted):
            return
        start, attempt = max((place, step) for place, step in enumerate(steps) if isinstance(step, Attempt))
        before, published = list(composition.unknown), len(section.sentences)
        del composition.unknown[-len(unknown) :]
        editor = self._editor(task, [*attempt.shown, *shown], section, drafting.drafter)
        for draft in section.following(step for step in steps[start:] if isinstance(step, Draft)):
            editor.offer(draft)
        editor.close()
        if len(section.sentences) == published:
            composition.unknown = before
        else:
            reason = "a second look at the pages found some of this"
            composition.left_out += (LeftOut(section=task.heading, text=text, reason=reason) for text in unknown)

    def _editor(self, task: Task, shown: list[Passage], section: SectionBuilder, drafter: Drafter) -> Editor:
        return Editor(task, shown, Checker(shown, self._small_models, task.question, self._search), section, drafter)

    def _search(self, text: str) -> list[Passage]:
        ranked = self._ranker.rank(text, reranked=_RERANKED)
        return [item.passage for item in ranked if not item.clutter][:_PASSAGES_SEARCHED]
