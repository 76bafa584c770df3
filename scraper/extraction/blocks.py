"""Split markup into its paragraphs, headings, list items and rows, with BeautifulSoup."""

import re
from dataclasses import dataclass

from bs4 import BeautifulSoup, Tag
from lxml import etree

from scraper.text import one_line

_BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "br", "button", "caption", "center", "dd", "details", "div",
    "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header",
    "hr", "legend", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_HEADING = re.compile(r"h\d")
# Markdown that a site failed to render.
_UNRENDERED_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\((?:https?://|/|#)[^()]{0,1000}\)")
_RULE = re.compile(r"={5,}|-{5,}")


@dataclass(frozen=True)
class Block:
    text: str
    linked: int  # How many of its characters are in links.
    is_heading: bool


def blocks_of(element: etree._Element) -> list[Block]:
    soup = BeautifulSoup(etree.tostring(element, encoding="unicode", method="html"), "lxml")
    collector = _Collector()
    collector.visit(soup.body or soup, frozenset())
    return collector.blocks


def text_of(element: etree._Element) -> str:
    return "\n".join(block.text for block in blocks_of(element))


class _Collector:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._linked = 0

    def visit(self, tag: Tag, within: frozenset[str]) -> None:
        if tag.name in _BLOCKS:
            self._end_block(within)
        within |= {tag.name}
        for child in tag.children:
            if isinstance(child, Tag):
                self.visit(child, within)
            else:
                self._add(str(child), within)
        if tag.name in _BLOCKS:
            self._end_block(within)

    def _add(self, text: str, within: frozenset[str]) -> None:
        *ended, last = text.split("\n") if "pre" in within else [text]
        for line in ended:
            self._pieces.append(line)
            self._end_block(within)
        self._pieces.append(last)
        if "a" in within:
            self._linked += len(last.strip())

    def _end_block(self, within: frozenset[str]) -> None:
        text = "".join(self._pieces)
        linked = self._linked + sum(map(len, _UNRENDERED_LINK.findall(text)))
        text = one_line(_RULE.sub("", _UNRENDERED_LINK.sub(r"\1", text)))
        if text.strip("*•|·"):
            self.blocks.append(Block(text, linked, any(map(_HEADING.fullmatch, within))))
        self._pieces, self._linked = [], 0
