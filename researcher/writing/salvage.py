"""Save what is true in a refused sentence, by deleting words from it. None is ever added or changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from researcher.check import Checker, Claim, Finding, Verdict
from researcher.export.labels import labels_for
from researcher.writing.blocks import event_of, opens_with_its_date
from researcher.writing.cuts import has_words_to_spare, is_a_cut, main_clause, undated
from researcher.writing.drafting import Drafter
from researcher.writing.drafts import Draft
from researcher.writing.tasks import Task
from researcher.writing.tidying import as_sentence


@dataclass(frozen=True)
class Remainder:
    draft: Draft
    verdict: Verdict
    without: str  # What was cut, in words for the user.


@dataclass(frozen=True)
class Salvage:
    task: Task
    checker: Checker
    draft: Draft
    claim: Claim
    findings: Sequence[Finding]

    def by_code(self) -> Remainder | None:
        """It costs no tokens, and must pass by itself beyond doubt."""
        if self.claim.marked:
            return None
        cuts = {"its last clause": main_clause(self.draft.text)}
        if self._is_an_entry:
            cuts["its date"] = event_of(self.draft)
        elif self.task.kind == "theme":  # In an answer, the date may be the point.
            cuts["its date"] = undated(self.draft.text)
        for without, text in cuts.items():
            verdict = self.checker.check(replace(self.claim, text=text), self.findings) if text else None
            if verdict and verdict.kind == "finding" and not verdict.is_narrow:
                return Remainder(self._with_text(text), verdict, without)
        return None

    def by_model(self, refusal: Verdict, drafter: Drafter) -> Remainder | None:
        """It must win an appeal, since shared words can't show that a cut has kept the sense."""
        tells_of_a_gap = self.claim.marked == "unknown" or refusal.unknowns
        if self.draft.kind == "table" or tells_of_a_gap or not has_words_to_spare(self.draft.text):
            return None
        case = self.checker.case_for(self.claim, self.findings)
        text = drafter.trimmed(case, refusal.reason) if case.quotes else ""
        if not is_a_cut(text, self.draft.text, self.task.language):
            return None
        rest = self._with_text(as_sentence(text))
        with drafter.hearing() as ask:
            verdict = self.checker.appeal(replace(self.claim, text=rest.text), refusal, self.findings, ask)
        return Remainder(rest, verdict, "some of its words") if verdict.kind in ("finding", "assessment") else None

    @property
    def _is_an_entry(self) -> bool:
        return self.task.form == "timeline" and opens_with_its_date(self.draft)

    def _with_text(self, text: str) -> Draft:
        rest = replace(self.draft, text=text)
        lost_its_date = self._is_an_entry and not opens_with_its_date(rest)
        return replace(rest, label=labels_for(self.task.language).undated) if lost_its_date else rest
