"""Choose a prompt's passages from ranked ones: those that are relevant, with no page crowding out the others."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from researcher.evidence.ranking import Ranked
from researcher.records import ItemState
from researcher.text.language import language_of
from researcher.text.passages import Passage

# The re-ranker's logit where there is one, and otherwise the share of the question's terms.
LEAST_RELEVANCE, LEAST_COVERAGE = -1.0, 0.25
SURE_RELEVANCE, SURE_COVERAGE = 1.5, 0.45
AMPLE_COVERAGE = 0.8  # Enough even when the re-ranker doubts.
FLOOR = -6.0  # Far below a relevant passage, since an answer's second half seldom repeats the question.
_BELOW_THE_BEST, HOPELESS = 4.0, -8.0  # The floor gives way when nothing is much above it, but only so far.
_BEST = 10
_AMPLE_PASSAGES = 3


def bears_on(item: Ranked) -> bool:
    return _reaches(item, LEAST_RELEVANCE, LEAST_COVERAGE)


def any_bears_on(ranked: Sequence[Ranked]) -> bool:
    return any(bears_on(item) for item in ranked[:_BEST])


def likely_answers(ranked: Sequence[Ranked]) -> bool:
    return any(_reaches(item, SURE_RELEVANCE, SURE_COVERAGE) for item in ranked[:_BEST])


def state_of(ranked: Sequence[Ranked]) -> ItemState:
    bearing = sum(bears_on(item) and not item.clutter for item in ranked[:_BEST])
    if bearing >= _AMPLE_PASSAGES and likely_answers(ranked):
        return "answered"
    return "thin" if any_bears_on(ranked) else "empty"


def relevant(ranked: Sequence[Ranked]) -> list[Ranked]:
    """What clears the floor, and what stands on a page that does. Clutter counts only when nothing else is relevant."""
    clean = [item for item in ranked if not item.clutter]
    if any_bears_on(clean) or not any_bears_on([item for item in ranked if item.clutter]):
        ranked = clean
    best = max((item.relevance for item in ranked if item.relevance is not None), default=None)
    floor = FLOOR if best is None else max(min(FLOOR, best - _BELOW_THE_BEST), HOPELESS)
    # Where the re-ranker has spoken, a passage that it never read can't get in on the question's words alone.
    pages = {
        item.passage.page_id
        for place, item in enumerate(ranked)
        if (bears_on(item) and (item.relevance is not None or best is None or place < _BEST))
    }
    return [
        item
        for item in ranked
        if item.lifted
        or (item.passage.page_id in pages if item.relevance is None else _reaches(item, floor, AMPLE_COVERAGE))
    ]


def without_strays(ranked: Sequence[Ranked], pages: Iterable[int]) -> list[Ranked]:
    """Where the re-ranker has spoken, a passage that it could have read needs more than a shared word or two."""
    if all(item.relevance is None for item in ranked):
        return list(ranked)
    hopeful = (item for item in ranked if item.relevance is not None and item.relevance > HOPELESS)
    wanted = {*pages, *(item.passage.page_id for item in hopeful)}
    return [
        item
        for item in ranked
        if item.passage.page_id in wanted or item.coverage >= SURE_COVERAGE or language_of(item.passage.text) != "en"
    ]


def spread(passages: Iterable[Passage], most_a_page: int) -> list[Passage]:
    """The same passages, with those beyond a page's share put behind all others."""
    taken, turns = Counter[int](), {}
    for passage in passages:
        turns[passage] = taken[passage.page_id] // most_a_page
        taken[passage.page_id] += 1
    return sorted(turns, key=lambda passage: turns[passage])


def interleaved(rankings: Iterable[Sequence[Ranked]]) -> list[Ranked]:
    """The best of each in turn, each passage once."""
    merged: dict[int, Ranked] = {}
    for item in chain.from_iterable(zip_longest(*rankings)):
        if item:
            merged.setdefault(item.passage.id, item)
    return list(merged.values())


def _reaches(item: Ranked, relevance: float, coverage: float) -> bool:
    if item.relevance is None:
        return item.coverage >= coverage
    return item.relevance >= relevance or item.coverage >= AMPLE_COVERAGE
