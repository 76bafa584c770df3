"""The grouping and wording that every view of a report shares."""

import math
from collections.abc import Sequence
from itertools import groupby

from researcher.export.labels import labels_for
from researcher.records import Block, Citation, Report, Row, Section, Sentence, Source

NOTHING_FOUND = "No source answered this question, so there are no findings."
UNSOURCED = "Unsourced: this comes from the model's memory and was not checked against any page."
WHAT_THE_CHECK_PROVES = "A citation shows that the page says so, not that the page is right."
LEFT_OUT_NAME = "left-out.md"
VERBATIM_KINDS = ("quotes", "disagreement")

_SENTENCES_PER_PARAGRAPH = 4
_AUTHORS_SHOWN = 3
_WHY_IT_STOPPED = {
    "round limit reached": "Research stopped because it had done the number of rounds that it was given.",
    "time limit reached": "Research stopped because the time that it was given ran out.",
    "stopped by the user": "Research stopped because the person running it asked for the report.",
    "documents read": "Research stopped once the documents had been read. The web was not searched.",
    "search unavailable": "Research stopped early because web search was not working.",
    "interrupted": "Research was interrupted, so the report rests on what had been read by then.",
    "revised": "The report was revised on request after the research had stopped.",
}
_PLAINER_NOTES = {  # Saved reports keep the words that they were written with.
    "A section was ended early: the model had left its sources behind.": (
        "A section is shorter than planned, because the model began to write things that the pages did not bear "
        "out. Those sentences were left out."
    ),
    "The model's answer failed the check.": (
        "The model wrote an answer, but the pages that were read did not bear it out, so it was left out."
    ),
}


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h {minutes % 60:02}m"
    return f"{minutes}m {rest:02}s" if minutes else f"{rest}s"


def blocks_of(section: Section) -> Sequence[Block]:
    """A report saved without blocks gets paragraphs of about equal length, and its lists."""
    if section.blocks:
        return section.blocks
    blocks = []
    for listed, group in groupby(section.sentences, lambda sentence: sentence.listed):
        run = tuple(group)
        if listed:
            blocks.append(Block(kind="list", rows=tuple(Row(cells=((sentence,),)) for sentence in run)))
        else:
            count = math.ceil(len(run) / _SENTENCES_PER_PARAGRAPH)
            parts = (run[i * len(run) // count : (i + 1) * len(run) // count] for i in range(count))
            blocks += (Block(kind="paragraph", rows=(Row(cells=(part,)),)) for part in parts)
    return blocks


def by_source(sentences: Sequence[Sentence]) -> dict[int, list[Citation]]:
    """By the sources' numbers, the distinct citations of each, in the order they first appear."""
    grouped: dict[int, list[Citation]] = {}
    for citation in dict.fromkeys(citation for sentence in sentences for citation in sentence.citations):
        grouped.setdefault(citation.source, []).append(citation)
    return dict(sorted(grouped.items()))


def quotes_of(report: Report) -> dict[int, list[Citation]]:
    return by_source([sentence for section in report.sections for sentence in section.sentences])


def quote_numbers(report: Report) -> dict[Citation, str]:
    """Such as "3.2", for the second quote from source 3."""
    return {
        citation: f"{number}.{position}"
        for number, citations in quotes_of(report).items()
        for position, citation in enumerate(citations, 1)
    }


def dates(source: Source) -> str:
    known = (("published", source.published), ("read", source.retrieved))
    return ", ".join(f"{event} {date}" for event, date in known if date)


def where(citation: Citation) -> str:
    """Its place within its file, if that has any."""
    return f"page {citation.page}" if citation.page else citation.location or ""


def reference(source: Source) -> str:
    """A paper's authors, year and venue. Empty for any other source."""
    authors = ", ".join(source.authors[:_AUTHORS_SHOWN]) + " et al." * (len(source.authors) > _AUTHORS_SHOWN)
    dated = f"{authors} ({source.year})" if authors and source.year else authors or str(source.year or "")
    return ", ".join(filter(None, [dated, source.venue]))


def standing(source: Source) -> str:
    """What a reader must know to weigh a paper."""
    read = {"full text": "full text read", "abstract": "only the abstract read", None: ""}[source.read]
    return ", ".join(filter(None, ["RETRACTED" * source.retracted, "preprint" * source.preprint, read]))


def effort(report: Report) -> str:
    rounds = max((focus.round for focus in report.focuses if focus.state == "done"), default=0)
    usage = report.usage
    work = f"{counted(usage.searches, 'search', 'searches')} and {counted(usage.pages, 'page')}"
    return f"{counted(rounds, 'round')}, " * bool(rounds) + f"{work}, in {duration(usage.seconds)}"


def why_it_stopped(report: Report) -> str:
    """Empty for the answer to a follow-up question."""
    return _WHY_IT_STOPPED.get(report.stop_reason, "")


def notes(report: Report) -> list[str]:
    own = [_PLAINER_NOTES.get(note, note) for note in report.notes]
    if cells := "; ".join(f"“{cell}”" for cell in _emptied_cells(report)):
        own.append(f"The model's entry for {cells} was left out, so the sources may hold it. See {LEFT_OUT_NAME}.")
    return own


def _emptied_cells(report: Report) -> list[str]:
    """They read "not found" like any empty cell, though the model found something."""
    empty = (
        ", ".join(filter(None, (row.label, heading)))
        for section in report.sections
        for block in section.blocks
        if block.kind == "table"
        for row in block.rows
        for heading, cell in zip(block.headings[1:], row.cells, strict=False)
        if not cell
    )
    return [cell for cell in empty if any(item.text.startswith(f"{cell}: ") for item in report.left_out)]


def absence(report: Report) -> str:
    """What to say in place of the sections, if there are none and nothing else explains that."""
    return "" if report.sections or report.stop_reason == "revised" else NOTHING_FOUND


def left_out(report: Report) -> str:
    if not report.dropped:
        return "No sentence was dropped by the citation check."
    verb = "was" if report.dropped == 1 else "were"
    where = f"; see {LEFT_OUT_NAME}" if report.left_out else ""
    return f"{counted(report.dropped, 'sentence')} failed the citation check and {verb} dropped{where}."


def has_assessment(section: Section) -> bool:
    return any(sentence.kind == "assessment" for sentence in section.sentences)


def about_the_check(report: Report) -> str:
    """Without what a note has said already."""
    check = next((report.check.removeprefix(n).strip() for n in report.notes if n in report.check), report.check)
    if not report.sources:
        return left_out(report) if report.dropped else ""
    return " ".join(filter(None, [check, left_out(report), WHAT_THE_CHECK_PROVES]))


def small_print(report: Report) -> str:
    assessed = any(map(has_assessment, report.sections))
    legend = f"“{labels_for(report.language).reading}” marks the model's own reading of the findings that it cites."
    return " ".join(filter(None, [why_it_stopped(report), about_the_check(report), legend * assessed]))
