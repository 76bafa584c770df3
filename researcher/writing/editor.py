"""Decide the fate of each draft of one section: published, cut back, moved under "Still unknown", or left out."""

import re
from collections.abc import Sequence
from dataclasses import replace

from researcher.check import Checker, Claim, Finding, Verdict
from researcher.evidence.briefing import pages_of
from researcher.export.labels import labels_for
from researcher.records import LeftOut
from researcher.text.names import names_in
from researcher.text.passages import Passage, ends_sentence, is_question
from researcher.text.terms import key_terms, stem, terms, words
from researcher.writing.blocks import cell_headings, opens_with_its_date, standing_alone
from researcher.writing.drafting import Drafter
from researcher.writing.drafts import Draft
from researcher.writing.salvage import Salvage
from researcher.writing.section import SectionBuilder
from researcher.writing.tasks import Task
from researcher.writing.tidying import as_sentence, capitalised, points_back, without_marks

_EMPTY_CELL = re.compile(r"\W*(not (found|stated|specified|given|mentioned|available|reported)|unknown|n/a)\W*", re.I)
_NOT_FOUND = re.compile(r"\W*not found\W*", re.I)
_REFERENCE = re.compile(r"\([^()\s]+\)\.?")  # Such as "(3)" or a DOI, after the sentence that it belongs to.
_CONNECTIVE = re.compile(
    r"(?:However|Also|Additionally|Furthermore|Moreover|Specifically|Therefore|As a result"
    r"|In (?:addition|contrast|particular)), "
)
_ALSO = re.compile(r"^((?:(?!but\b)\S+ ){1,5}?)also ")
_THEY_DO_NOT = re.compile(r"^(?:They|It) (?:also )?do(?:es)? not (say|give|state|mention|specify)\b")
_REPEATED = 0.85  # Of a sentence's terms, that what was already said from the same quotes must hold.
_MOST_DISPUTES = 2


class Editor:
    def __init__(
        self, task: Task, shown: Sequence[Passage], checker: Checker, section: SectionBuilder, drafter: Drafter
    ) -> None:
        composition, self._section = section.composition, section
        self._task, self._checker, self._composition, self._drafter = task, checker, composition, drafter
        self._before: list[str] = []
        self._pages = dict(enumerate(pages_of(shown), 1))
        self._earlier = list(composition.findings.values())
        self._passed: list[Finding] = []
        self._said = [] if task.restates and not task.joins else list(self._earlier)
        self._waiting: list[tuple[Draft, Claim, Verdict]] = []
        self._after_a_gap = False
        self._lost_entry: tuple[int, int] | None = None  # The block and row of a timeline's entry that was refused.
        self.words_left = task.most_words
        self._disputes = 0

    def offer(self, draft: Draft) -> None:
        """A sentence waits, and the rest behind it, for its appeal or for the findings that its verdict rests on."""
        if _NOT_FOUND.fullmatch(draft.text) or (draft.kind == "table" and _EMPTY_CELL.fullmatch(draft.text)):
            return
        claim = Claim(
            draft.text,
            before=tuple(self._before),
            headings=cell_headings(draft),
            pointed_at=frozenset(self._pages[label] for label in draft.pointed_at if label in self._pages),
            marked=draft.tag,
            section=self._task.heading if self._task.kind == "theme" else "",
            restates=self._task.restates,
            left_open=tuple(self._composition.unknown) if self._task.restates else (),
        )
        verdict = self._judged(draft, claim)
        if verdict.kind == "finding" and not self._may_appeal(verdict):
            self._passed.append(Finding(standing_alone(draft), verdict.quotes))
        if verdict.kind == "finding" or self._may_appeal(verdict):
            self._before.append(standing_alone(draft))
        if self._waiting or self._awaits_findings(claim, verdict) or self._may_appeal(verdict):
            self._waiting.append((draft, claim, verdict))
        else:
            self._settle(*self._cut_back(draft, claim, verdict, appealing=False))

    def close(self, *, appealing: bool = True) -> None:
        claims = [claim for _, claim, _ in self._waiting]
        verdicts = [self._judged_again(c) if self._awaits_findings(c, v) else v for _, c, v in self._waiting]
        if appealing and any(map(self._may_appeal, verdicts)):
            verdicts = self._after_appeals(claims, verdicts)
        for (draft, claim, _), verdict in zip(self._waiting, verdicts, strict=True):
            self._settle(*self._cut_back(draft, claim, verdict, appealing=appealing))
        self._waiting = []
        for finding in self._task.sums:
            self._section.add(Draft(finding.text, block=-1), finding.quotes)

    def _awaits_findings(self, claim: Claim, verdict: Verdict) -> bool:
        """An opening verdict is followed by its reasons, even where earlier findings would let it pass."""
        return verdict.awaits_findings or (verdict.kind == "assessment" and not (claim.before or claim.restates))

    def _judged_again(self, claim: Claim) -> Verdict:
        """It cites the reasons that were written with it, if they are enough."""
        if self._task.rests_on and not claim.restates:
            own = self._checker.check(claim, [*self._task.sums, *self._passed])
            if own.kind != "refused":
                return own
        return self._checker.check(claim, self._findings())

    def _may_appeal(self, verdict: Verdict) -> bool:
        return verdict.is_doubtful and self._drafter.hears_appeals

    def _after_appeals(self, claims: list[Claim], verdicts: list[Verdict]) -> list[Verdict]:
        """Statements of fact are heard first, since the readings may rest on them."""
        heard = list(verdicts)
        with self._drafter.hearing() as ask:
            for place in sorted(range(len(claims)), key=lambda place: claims[place].marked == "assessment"):
                if self._may_appeal(verdicts[place]):
                    heard[place] = verdict = self._checker.appeal(claims[place], verdicts[place], self._findings(), ask)
                    self._composition.upheld += verdict.kind != "refused" and verdict is not verdicts[place]
                    if verdict.kind == "finding":
                        self._passed.append(Finding(standing_alone(self._waiting[place][0]), verdict.quotes))
        return heard

    def _judged(self, draft: Draft, claim: Claim) -> Verdict:
        headings = [draft.text] if draft.kind == "subheading" else [*claim.headings, *draft.columns[:1]]
        if not all(map(self._checker.knows, headings)):
            return Verdict("refused", reason="the heading has a figure that the sources lack", is_final=True)
        if draft.kind == "subheading" or (self._before and draft.kind != "table" and _REFERENCE.fullmatch(draft.text)):
            return Verdict("filler")
        verdict = self._checker.check(claim, self._findings())
        is_copied_line = not ends_sentence(draft.text) and any(quote.text == draft.text for quote in verdict.quotes)
        # Such as a page's "Share" button. Alone, or in an answer's list or a cell, a bare line may be the answer.
        wants_prose = self._task.kind == "theme" and self._task.form == "prose" and draft.kind != "table"
        is_stray = is_copied_line and (wants_prose or (draft.kind == "paragraph" and self._before))
        return Verdict("filler") if is_stray else verdict

    def _findings(self) -> list[Finding]:
        return [*self._task.rests_on, *self._task.sums, *self._passed]

    def _cut_back(self, draft: Draft, claim: Claim, verdict: Verdict, *, appealing: bool) -> tuple[Draft, Verdict]:
        if verdict.kind != "refused":
            return draft, verdict
        salvage = Salvage(self._task, self._checker, draft, claim, self._findings())
        rest = salvage.by_code()
        if not rest and appealing and self._may_appeal(verdict):
            rest = salvage.by_model(verdict, self._drafter)
            self._composition.upheld += bool(rest)
        if not rest or self._repeats(rest.draft.text, rest.verdict):
            return draft, verdict
        self._composition.dropped += 1
        self._leave_out(draft, f"{verdict.reason}, so it was published without {rest.without}")
        return rest.draft, rest.verdict

    def _settle(self, draft: Draft, verdict: Verdict) -> None:
        after_a_gap, self._after_a_gap = self._after_a_gap and draft.kind != "table", False
        if draft.kind == "subheading" and verdict.kind == "filler":
            self._section.subheading = draft.text if draft.block else ""  # One at the top repeats the section's own.
        elif verdict.kind == "unknown" and self._task.restates and self._composition.unknown:
            self._leave_out(draft, "it repeats what was already said")
        elif verdict.kind == "unknown":
            self._admit(draft)
            self._after_a_gap = True
        elif verdict.kind == "refused":
            self._composition.dropped += 1
            self._composition.lost_an_opening |= not self._section.sentences
            self._composition.lost_a_verdict |= not self._section.sentences and draft.tag == "assessment"
            self._leave_out(draft, verdict.reason)
            self._after_a_gap = True
            if opens_with_its_date(draft):
                self._lost_entry = draft.block, draft.row
            for clause in () if self._task.restates else verdict.unknowns:
                self._admit(replace(draft, text=as_sentence(clause)))
        elif verdict.kind != "filler":
            draft = replace(draft, text=_unlinked(draft.text)) if after_a_gap else draft
            if (after_a_gap and points_back(draft.text)) or (draft.block, draft.row) == self._lost_entry:
                self._leave_out(draft, "it leans on a sentence that was left out")
                self._after_a_gap = True
            elif draft.kind != "table" and self._repeats(draft.text, verdict):
                self._leave_out(draft, "it repeats what was already said")
            elif not self._fits(draft.text):
                self._leave_out(draft, "it is beyond the length that was asked for")
            else:
                self._publish(draft, verdict)

    def _admit(self, draft: Draft) -> None:
        """Away from its section, "how the case ended" must say which case."""
        text = _THEY_DO_NOT.sub(r"The sources do not \1", standing_alone(draft))
        heading = set(key_terms(self._task.heading))
        named = self._task.kind != "theme" or 2 * len(heading.intersection(terms(text))) >= len(heading)
        named = named or any(name not in self._task.question for name in names_in(text))
        named = named or any(word[0].isupper() and stem(word) in heading for word in words(text)[1:])
        joint = " " if is_question(self._task.heading) else ": "
        self._composition.add_unknown(_unlinked(text) if named else f"{self._task.heading}{joint}{_unlinked(text)}")

    def _publish(self, draft: Draft, verdict: Verdict) -> None:
        self._section.add(draft, verdict.quotes, "assessment" if verdict.kind == "assessment" else "finding")
        self._said.append(Finding(standing_alone(draft), verdict.quotes))
        if verdict.is_narrow:
            self._composition.narrow.append(standing_alone(draft))
        if verdict.kind == "finding" and draft.kind != "table":
            self._tell_of_rivals(draft, verdict)

    def _tell_of_rivals(self, draft: Draft, verdict: Verdict) -> None:
        """The model may have taken one side of a dispute without a word."""
        told = {quote for finding in (*self._earlier, *self._said, *self._passed) for quote in finding.quotes}
        rival = next(filter(None, map(self._checker.disputes, verdict.quotes)), None)
        if rival and rival not in told and self._disputes < _MOST_DISPUTES:
            text = f"{labels_for(self._task.language).another_source} “{without_marks(rival.text)}”"
            if self._fits(text):
                self._disputes += 1
                self._section.add(replace(draft, text=text), [rival])
                self._said.append(Finding(text, (rival,)))

    def _repeats(self, text: str, verdict: Verdict) -> bool:
        """A new figure is never a repeat, and nor are the same words about another document."""
        related = [said.text for said in self._said if set(said.quotes) & set(verdict.quotes)]
        if verdict.kind == "assessment":  # It is made of its findings' words.
            return text in related
        wanted, known = set(key_terms(text)), set(terms(" ".join(related)))
        is_retold = len(wanted & known) >= _REPEATED * len(wanted) > 0
        return is_retold and not any(term[0].isdigit() for term in wanted - known)

    def _fits(self, text: str) -> bool:
        """Counts the text against the length. The first sentence always fits, and none after one that does not."""
        if self.words_left is None:
            return True
        is_first = self.words_left == self._task.most_words
        self.words_left -= len(text.split()) if " " in text else len(words(text)) // 2 + 1
        return is_first or self.words_left >= 0

    def _leave_out(self, draft: Draft, reason: str) -> None:
        self._composition.left_out.append(
            LeftOut(section=self._task.heading, text=standing_alone(draft), reason=reason)
        )


def _unlinked(sentence: str) -> str:
    """Without the "However" or "also" that tied it to a sentence which the reader will not see beside it."""
    connective = _CONNECTIVE.match(sentence)
    return capitalised(sentence[connective.end() :]) if connective else _ALSO.sub(r"\1", sentence)
