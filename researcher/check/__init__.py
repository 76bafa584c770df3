"""The citation check: find the quotes behind a sentence, or say why there are none."""

from researcher.check.appeal import Case, Hearing, Referee
from researcher.check.checker import Checker
from researcher.check.dates import is_day
from researcher.check.figures import date_in, stated_values
from researcher.check.quotes import Quote, quotes_in
from researcher.check.strength import Strength, how_checked
from researcher.check.ties import limits_in
from researcher.check.unknowns import subject_of_unknown
from researcher.check.verdicts import Claim, Finding, Verdict

__all__ = [
    "Case",
    "Checker",
    "Claim",
    "Finding",
    "Hearing",
    "Quote",
    "Referee",
    "Strength",
    "Verdict",
    "date_in",
    "how_checked",
    "is_day",
    "limits_in",
    "quotes_in",
    "stated_values",
    "subject_of_unknown",
]
