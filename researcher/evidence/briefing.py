"""Fit ranked passages into a prompt, within a token budget and the model's context."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar
from urllib.parse import unquote

from researcher.models.base import PromptTooLong
from researcher.models.model import Model
from researcher.prompts import Prompt
from researcher.text.passages import Passage

T = TypeVar("T")
Count = Callable[[str], int]
_REBUILDS = 3
_TITLE_CHARACTERS = 90
_FOOTNOTE = re.compile(r"(?:(?<=[.,;\s])\[\d{1,3}\])+")  # It would pass for a label.


def pages_of(passages: Sequence[Passage]) -> list[int]:
    """The pages in the order of their labels, which count from 1."""
    return list(dict.fromkeys(passage.page_id for passage in passages))


def as_evidence(passages: Sequence[Passage], *, labelled: bool = True) -> str:
    """Each page's label, title, site and date once, then its passages in their own order.

    A small model answers labels with a list of its sources, and heeds most what it read last. So it gets no labels
    or sites, and the best page last.
    """
    parts = []
    for label, page_id in enumerate(pages_of(passages), 1):
        own = sorted((passage for passage in passages if passage.page_id == page_id), key=lambda p: p.position)
        heading = f"[{label}] {_heading(own[0])}" if labelled else _heading(own[0], sited=False)
        parts.append("\n".join([heading, *(_FOOTNOTE.sub("", passage.text) for passage in own)]))
    return "\n\n".join(parts if labelled else reversed(parts))


def within(passages: Iterable[Passage], budget: int, count: Count, *, titled: bool = True) -> list[Passage]:
    """The first passages that fit, passing over any that is too long for what is left."""
    chosen: list[Passage] = []
    for passage in passages:
        new_page = titled and all(passage.page_id != other.page_id for other in chosen)
        cost = count(passage.text) + 1 + (count(_heading(passage)) + count("[10] ") + 2 if new_page else 0)
        if cost <= budget:
            chosen.append(passage)
            budget -= cost
        elif budget < 60:
            break
    return chosen


def shortened(text: str, budget: int, count: Count) -> str:
    """The text, or its start and end if it is over the budget."""
    kept, result = len(text), text
    while result and count(result) > budget:
        kept = kept * 4 // 5
        result = f"{text[: kept // 2]} … {text[len(text) - kept // 2 :]}" if kept > 1 else ""
    return result


def with_evidence(
    model: Model,
    build: Callable[[str], Prompt],
    passages: Sequence[Passage],
    use: Callable[[Prompt, list[Passage]], T],
    *,
    budget: int,
    reply: int,
    labelled: bool = True,
) -> T:
    """Calls `use` with a prompt that fits. If the server counts more tokens than expected, builds a shorter one."""
    for _ in range(_REBUILDS):
        chosen = within(passages, min(budget, model.room(build(" "), reply)), model.count_tokens)
        try:
            return use(build(as_evidence(chosen, labelled=labelled)), chosen)
        except PromptTooLong:
            continue
    raise PromptTooLong


def _heading(passage: Passage, *, sited: bool = True) -> str:
    site = f" ({passage.site})" if sited and passage.site else ""
    dated = f" ({passage.published})" if passage.published else ""
    filed = f" ({unquote(passage.url.rpartition('/')[2])})" if passage.is_document else ""
    return f"{passage.title[:_TITLE_CHARACTERS]}{filed}{site}{dated}"
