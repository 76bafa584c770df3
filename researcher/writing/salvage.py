"""Save what is true in a refused sentence, by deleting words from it. None is ever added or changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from researcher.check import Checker, Claim, Finding, Verdict
from researcher.export.labels import labels_for
from researcher.text.tokens import tokenise
from researcher.writing.blocks import event_of, opens_with_its_date
from researcher.writing.cuts import is_a_cut, main_clause, may_be_trimmed, undated
from researcher.writing.drafting import Drafter
from researcher.writing.drafts import Draft
from researcher.writing.tasks import Task
from researcher.writing.tidying import as_sentence, points_back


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
            if text and (rest := self._with_text(text)):
                verdict = self.checker.check(replace(self.claim, text=text), self.findings)
                if verdict.kind == "finding" and not verdict.is_narrow:
                    return Remainder(rest, verdict, without)
        return None

    def by_model(self, refusal: Verdict, drafter: Drafter) -> Remainder | None:
        """It must win an appeal, since shared words can't show that a cut has kept the sense."""
        tells_of_a_gap = self.claim.marked == "unknown" or refusal.unknowns
        if self.draft.kind == "table" or tells_of_a_gap or not may_be_trimmed(self.draft.text, self.task.language):
            return None
        case = self.checker.case_for(self.claim, self.findings)
        text = drafter.trimmed(case, refusal.reason) if case.quotes else ""
        if not (is_a_cut(text, self.draft.text, self.task.language) and (rest := self._with_text(as_sentence(text)))):
            return None
        with drafter.hearing() as ask:
            verdict = self.checker.appeal(replace(self.claim, text=rest.text), refusal, self.findings, ask)
        return Remainder(rest, verdict, "some of its words") if verdict.kind in ("finding", "assessment") else None

    @property
    def _is_an_entry(self) -> bool:
        return self.task.form == "timeline" and opens_with_its_date(self.draft)

    def _with_text(self, text: str) -> Draft | None:
        """An entry without its date is moved, so it must stand alone, and a figure may hold only for that date."""
        rest, language = replace(self.draft, text=text), self.task.language
        if opens_with_its_date(rest) or not self._is_an_entry:
            return rest
        if points_back(text) or any(token.kind == "figure" for token in tokenise(text, language)):
            return None
        return replace(rest, label=labels_for(language).undated)
