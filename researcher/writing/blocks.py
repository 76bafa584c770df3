"""Put the sentences that passed back into the paragraph, list, timeline or table that they came from."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from researcher.check import date_in
from researcher.records import Block, Row, Sentence
from researcher.writing.drafts import Draft
from researcher.writing.tidying import capitalised

Kept = tuple[Draft, Sentence]
Day = tuple[int, int, int]  # Year, month and day, with 0 for a part that is not given.
_DATED = re.compile(r"(.{4,40}?)(?::|：| [–—-]|—) ?(?!\d\d\b)(\S.*)")
_MOST_DATE_WORDS = 6


def block_of(kept: Sequence[Kept]) -> Block:
    first = kept[0][0]
    rows = []
    for _, group in groupby(kept, lambda pair: pair[0].row):
        own = list(group)
        width = max(len(first.columns) - 1, 1)
        cells = tuple(tuple(sentence for draft, sentence in own if draft.cell == place) for place in range(width))
        rows.append(Row(label=own[0][0].label, cells=cells))
    if first.kind in ("list", "numbered") and (entries := _as_timeline(rows)):
        return Block(kind="timeline", rows=entries)
    if first.kind != "table":  # Among items with no dates, none is singled out as undated.
        rows = [replace(row, label="") for row in rows]
    # A column in which nothing passed goes, and so does its heading, which no check has vouched for.
    filled = sorted({draft.cell for draft, _ in kept})
    headings = (*first.columns[:1], *(first.columns[place + 1] for place in filled if first.columns))
    return Block(
        kind=first.kind,
        headings=headings,
        rows=tuple(replace(row, cells=tuple(row.cells[place] for place in filled)) for row in rows),
    )


def standing_alone(draft: Draft) -> str:
    """A cell says nothing without its headings."""
    if draft.kind != "table":
        return draft.text
    headings = ", ".join(filter(None, cell_headings(draft)))
    return f"{headings}: {draft.text}" if headings else draft.text


def cell_headings(draft: Draft) -> tuple[str, ...]:
    return (draft.label, draft.columns[draft.cell + 1]) if draft.kind == "table" else ()


def opens_with_its_date(draft: Draft) -> bool:
    """As a timeline's entry does."""
    return draft.kind in ("list", "numbered") and bool(_entry(draft.text))


def event_of(draft: Draft) -> str:
    """What a timeline's entry says happened, without its date."""
    entry = _entry(draft.text)
    return capitalised(entry[2]) if entry else ""


def _entry(text: str) -> tuple[Day, str, str] | None:
    """Its day, its date as written, and what happened."""
    dated = _DATED.fullmatch(text)
    day = date_in(dated[1]) if dated and len(dated[1].split()) <= _MOST_DATE_WORDS else None
    return (day, dated[1], dated[2]) if dated and day else None


def _as_timeline(rows: list[Row]) -> tuple[Row, ...]:
    """Empty unless every item opens with its date. Those that lost theirs go last, since their place rested on it."""
    entries, undated = [], [row for row in rows if row.label]
    for row in (row for row in rows if not row.label):
        first, *rest = row.cells[0]
        if not (entry := _entry(first.text)):
            return ()
        day, label, event = entry
        entries.append((day, Row(label=label, cells=((replace(first, text=capitalised(event)), *rest),))))
    return (*_in_order(entries), *undated)


def _in_order(entries: list[tuple[Day, Row]]) -> list[Row]:
    """An entry with only a year, or only a month, keeps the place that the model gave it within that period.

    Away from the rest of its period, as when a second look adds it, it goes after them.
    """
    days = [day for day, _ in entries]
    for place, day in enumerate(days):
        if place and _is_within(days[place - 1], day):
            days[place] = days[place - 1]
        elif place + 1 == len(days) or not _is_within(days[place + 1], day):
            days[place] = max(other for other in days if _is_within(other, day))
    return [entries[place][1] for place in sorted(range(len(days)), key=days.__getitem__)]


def _is_within(day: Day, period: Day) -> bool:
    known = sum(map(bool, period))
    return day[:known] == period[:known]
