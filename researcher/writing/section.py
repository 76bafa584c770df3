"""One section as it is published: sentence by sentence, then block by block."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from researcher.check import Finding, Quote
from researcher.events import BlockWritten, SectionStarted, SentenceWritten
from researcher.records import Block, Section, SectionKind, Sentence
from researcher.writing.blocks import Kept, block_of, standing_alone
from researcher.writing.composition import Composition
from researcher.writing.drafts import Draft


class SectionBuilder:
    """The section appears with its first sentence, and a subheading with the first under it, so none is empty."""

    def __init__(self, composition: Composition, heading: str, kind: SectionKind) -> None:
        self.composition, self._heading, self._kind = composition, heading, kind
        self.sentences: list[Sentence] = []
        self._blocks: list[Block] = []
        self._open: list[Kept] = []
        self.subheading = ""

    def add(
        self, draft: Draft, quotes: Sequence[Quote] = (), kind: Literal["finding", "assessment"] = "finding"
    ) -> None:
        composition = self.composition
        if not self.sentences:
            composition.emit(SectionStarted(heading=self._heading, kind=self._kind))
        if self._open and self._open[-1][0].block != draft.block:
            self._end_block()
        if self.subheading:
            self._publish(Block(kind="subheading", headings=(self.subheading,)))
            self.subheading = ""
        listed = draft.kind != "paragraph"
        placed = Sentence(
            text=draft.text, citations=composition.citations(draft.text, quotes), listed=listed, kind=kind
        )
        sentence = replace(placed, text=standing_alone(draft))
        self._open.append((draft, placed))
        self.sentences.append(sentence)
        composition.findings[sentence] = Finding(sentence.text, tuple(quotes))
        composition.emit(SentenceWritten(sentence=sentence, block=draft.kind))

    def following(self, drafts: Iterable[Draft]) -> list[Draft]:
        """A second reply's drafts, placed after the first's. Its items join the list that the first ended in."""
        last = self._open[-1][0] if self._open else Draft("")
        return [
            replace(draft, block=last.block, row=last.row + 1 + draft.row)
            if draft.kind == last.kind and draft.kind in ("list", "numbered")
            else replace(draft, block=last.block + 1 + draft.block)
            for draft in drafts
        ]

    def close(self) -> bool:
        """Tells whether there was anything to publish."""
        self._end_block()
        if self.sentences:
            sentences, blocks = tuple(self.sentences), tuple(self._blocks)
            section = Section(heading=self._heading, kind=self._kind, sentences=sentences, blocks=blocks)
            self.composition.sections.append(section)
        return bool(self.sentences)

    def _end_block(self) -> None:
        if self._open:
            self._publish(block_of(self._open))
            self._open = []

    def _publish(self, block: Block) -> None:
        self._blocks.append(block)
        self.composition.emit(BlockWritten(block=block))
