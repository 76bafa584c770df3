"""What the model is asked to write, in one call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from researcher.check import Finding
from researcher.records import Form, SectionKind
from researcher.text.passages import Passage
from researcher.writing.composition import Composition


@dataclass(frozen=True, kw_only=True)
class Task:
    heading: str
    kind: SectionKind
    question: str  # The user's.
    language: str
    passages: Sequence[Passage] = ()  # Best first.
    evidence_tokens: int
    words: int  # To aim at.
    most_words: int | None = None  # The user's limit, which code enforces.
    form: Form = "prose"
    rests_on: Sequence[Finding] = ()  # Checked earlier, so an assessment may draw on them.
    sums: Sequence[Finding] = ()  # What code worked out, to be shown after the model's words.
    restates: bool = False  # The model is shown those findings instead of the passages.
    joins: bool = False  # It will stand in one section with them, so it may not repeat one.
    looks_twice: bool = False  # Before anything is called unknown, the store is searched for it.
    details: Mapping[str, object] = field(default_factory=dict)  # For the template.


def restating(task: Task, composition: Composition) -> Task:
    """The task, to be written from what the composition says and checked against the passages behind that."""
    findings = list(composition.findings.values())
    passages = dict.fromkeys(quote.passage for finding in findings for quote in finding.quotes)
    return replace(task, restates=True, rests_on=findings, passages=list(passages))
