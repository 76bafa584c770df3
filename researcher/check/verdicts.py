"""What the check is asked, and what it answers."""

from dataclasses import dataclass
from typing import Literal

from researcher.check.quotes import Quote

Kind = Literal["finding", "assessment", "unknown", "filler", "refused"]


@dataclass(frozen=True)
class Claim:
    text: str
    before: tuple[str, ...] = ()  # The kept sentences before it in its section, oldest first.
    headings: tuple[str, ...] = ()  # A table cell's row and column headings.
    pointed_at: frozenset[int] = frozenset()  # Pages that the model cited: a hint, never proof.
    marked: Literal["assessment", "unknown"] | None = None  # The model's own tag: also a hint.
    section: str = ""  # The heading above it, if the report has several.
    restates: bool = False  # It was written from the report's findings, as a summary is.
    left_open: tuple[str, ...] = ()  # The report's unknowns, which a summary may speak of.


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    quotes: tuple[Quote, ...] = ()  # What to cite; for a refusal, the closest ones.
    reason: str = ""  # Why it was refused, in words for the user.
    awaits_findings: bool = False  # It reads as an assessment, so more findings may yet bear it out.
    is_final: bool = False  # A refusal that no appeal can overturn.
    is_narrow: bool = False  # It passed on its words, though the judge was not convinced.
    is_presumed: bool = False  # Taken for an assessment by its wording, though the model did not mark it as one.
    unknowns: tuple[str, ...] = ()  # Its clauses that rightly say what the sources lack.

    @property
    def is_doubtful(self) -> bool:
        return not self.is_final if self.kind == "refused" else self.is_narrow or self.is_presumed


@dataclass(frozen=True)
class Finding:
    text: str
    quotes: tuple[Quote, ...]
    is_sum: bool = False  # Worked out by code from its quotes, with the result last.
