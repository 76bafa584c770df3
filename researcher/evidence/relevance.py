"""Judge, without the main model, whether ranked passages bear on a question at all."""

from collections.abc import Sequence

from researcher.evidence.ranking import Ranked

LEAST_RELEVANCE = -2.0
LEAST_COVERAGE = 0.25
AMPLE_COVERAGE = 0.6


def bears_on(item: Ranked) -> bool:
    if item.relevance is None:
        return item.coverage >= LEAST_COVERAGE
    return item.relevance >= LEAST_RELEVANCE or item.coverage >= AMPLE_COVERAGE


def any_bears_on(ranked: Sequence[Ranked]) -> bool:
    return any(bears_on(item) for item in ranked[:10])
