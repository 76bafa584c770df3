"""The citation check: find the quotes behind a sentence, or say why there are none."""

from researcher.evidence.check.checker import Checker, Verdict
from researcher.evidence.check.quotes import Quote

__all__ = ["Checker", "Quote", "Verdict"]
