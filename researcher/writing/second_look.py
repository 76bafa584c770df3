"""A model that says "the sources do not say" has seen only a few passages. Find those that it should see first."""

from collections.abc import Sequence
from dataclasses import replace

from researcher.check import subject_of_unknown
from researcher.evidence.briefing import pages_of
from researcher.evidence.ranking import Ranker
from researcher.evidence.selection import any_bears_on, interleaved, relevant
from researcher.text.language import language_of
from researcher.text.names import anchored, names_in, subject_of
from researcher.text.passages import Passage
from researcher.writing.evidence import arranged
from researcher.writing.tasks import Task

_RERANKED = 20
_MOST_QUERIES = 4
_PAGES_READ_ON, _PASSAGES_READ_ON = 2, 20
_WORDS, _LEAST_WORDS = 80, 20


def second_look(
    task: Task, unknown: Sequence[str], shown: Sequence[Passage], said: Sequence[str], ranker: Ranker
) -> Task | None:
    """None if there is no room for more, or the store has nothing on it that the model has not seen."""
    if task.most_words is not None and task.most_words < _LEAST_WORDS:
        return None
    subject, seen = subject_of(task.question), {passage.id for passage in shown}
    queries = [query for text in unknown for query in _queries(text, subject)][:_MOST_QUERIES]
    rankings = (ranker.rank(query, reranked=_RERANKED) for query in queries)
    unseen = ([item for item in ranked if item.passage.id not in seen] for ranked in rankings)
    found = interleaved(relevant(ranked) for ranked in unseen if any_bears_on(ranked))
    budget = task.evidence_tokens // 2
    passages = arranged(found, budget, ranker)
    if not found:  # Words in one language find nothing in another, so the best such pages are read further.
        for page in pages_of([p for p in shown if language_of(p.text) != task.language])[:_PAGES_READ_ON]:
            passages += (p for p in ranker.store.opening(page, _PASSAGES_READ_ON) if p.id not in seen)
    if not passages:
        return None
    return replace(
        task,
        passages=passages,
        evidence_tokens=budget,
        words=min(_WORDS, task.most_words or _WORDS),
        form="prose" if task.form == "table" else task.form,
        details={**task.details, "unknown": " ".join(unknown), "so_far": " ".join(said)},
    )


def _queries(unknown: str, subject: str) -> list[str]:
    """One that lists several things is searched thing by thing. Whole, it finds pages on "dates" and "outcomes"."""
    names = [name for name in names_in(unknown) if name not in subject]
    return [anchored(text, subject) for text in (names if len(names) > 2 else [subject_of_unknown(unknown)])]
