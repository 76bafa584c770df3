"""Read a model's Markdown as drafts: sentences that know their place in a paragraph, list or table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from researcher.records import BlockKind
from researcher.text.passages import ends_sentence, is_open
from researcher.writing.tidying import LITERAL_BRACKET, Tag, Written, as_sentence, sentences_in

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.disable(["code", "lheading", "reference"])
# What models write that Markdown would misread.
_MENDS = (
    (re.compile(r"^\s*```\w*\s*$", re.M), ""),
    (re.compile(r"^(\s*)[•·–]\s+", re.M), r"\1- "),
    (re.compile(r"^(\s*(?:[-*] )?(?:\d{3,}|\d+(?=\.\s*$)))\.", re.M), r"\1\\."),  # A year or an answer, not a list.
    (re.compile(r"(?<=\d)\*+(?=\d)"), lambda stars: r"\*" * len(stars[0])),
    (re.compile(r"^(\s*)>(?=\d)", re.M), r"\1\\>"),
    (re.compile(r"^(\s*\|.*\|)\n(?=[^|\s])", re.M), "\\1\n\n"),  # The sentence after a table is not a row of it.
)
_STRAY_STARS = re.compile(r"(?<![\d*])\*{2,}|\*{2,}(?![\d*])")
_BIBLIOGRAPHY = re.compile(r"(sources?|references?|citations?):?", re.I)
_CLEARLY_BEGUN = 10
_NEXT_SENTENCE = re.compile(rf"[.!?。！？].{{{_CLEARLY_BEGUN}}}")
_HEADING_WORDS = 10
_WITHHELD = 2


@dataclass(frozen=True)
class Draft:
    text: str
    kind: BlockKind = "paragraph"
    block: int = 0
    row: int = 0
    cell: int = 0
    label: str = ""  # The heading of its row in a table, or what stands for a timeline's refused date.
    columns: tuple[str, ...] = ()
    pointed_at: frozenset[int] = frozenset()  # The labels of sources.
    tag: Tag | None = None


class DraftReader:
    """Gives the same drafts however the stream is cut, each once nothing that may follow could change it."""

    def __init__(self, language: str = "en") -> None:
        self._language = language
        self._text = ""
        self._given = self._read_to = 0

    def feed(self, piece: str) -> list[Draft]:
        self._text += piece
        # Parsing is worth its time only at a line's end, or once another sentence has clearly begun.
        if "\n" not in piece and not _NEXT_SENTENCE.search(self._text, self._read_to):
            return []
        self._read_to = max(len(self._text) - _CLEARLY_BEGUN, 0)
        whole, _, line = self._text.rpartition("\n")
        is_marked = re.search(r"[*_`|~<]", line) or any(line.count(a) != line.count(b) for a, b in ("()", "[]", "【】"))
        must_wait = is_marked or is_open(line)
        drafts = read_drafts(whole if must_wait else self._text, self._language)
        # "3." may yet become "3.5", and a last line may yet prove to be a heading, or a table's first row.
        is_running_on = bool(drafts) and not must_wait and len(drafts[-1].text) > 8 and line.endswith(drafts[-1].text)
        is_running_on = is_running_on and not drafts[-1].text[0].isdigit()  # It may yet join the one before.
        withheld = 1 if is_running_on and len(drafts) > 1 and drafts[-2].text in line else _WITHHELD
        return self._new(drafts[:-withheld])

    def finish(self, *, cut: bool = False) -> list[Draft]:
        """A reply that was cut off loses its unfinished sentence or row."""
        whole, _, line = self._text.rpartition("\n")
        drafts = read_drafts(whole if cut and "|" in line else self._text, self._language)
        if cut and drafts and line.strip() and "|" not in line:
            last = drafts[-1].text
            drafts = drafts if ends_sentence(last) and not line.rstrip(".")[-1:].isdigit() else drafts[:-1]
        return self._new(drafts)

    def _new(self, drafts: list[Draft]) -> list[Draft]:
        new, self._given = drafts[self._given :], max(self._given, len(drafts))
        return new


def read_drafts(markdown: str, language: str = "en") -> list[Draft]:
    for pattern, mended in _MENDS:
        markdown = pattern.sub(mended, markdown)
    drafts: list[Draft] = []
    blocks = list(_blocks(SyntaxTreeNode(_PARSER.parse(markdown)), language))
    for number, block in enumerate(blocks):
        if drafts and _opens_bibliography(block, blocks[number + 1 :]):  # Code attaches the sources.
            break
        drafts += (replace(draft, block=number) for draft in block)
    if drafts and all(draft.kind == "subheading" for draft in drafts):  # With nothing under it, it is the answer.
        drafts[-1] = replace(drafts[-1], kind="paragraph")
    return drafts


def _opens_bibliography(block: list[Draft], later: list[list[Draft]]) -> bool:
    """A subheading "Sources" with prose under it may be about the sources of a river, or of methane."""
    if not (block and _BIBLIOGRAPHY.fullmatch(block[0].text)):
        return False
    under = [draft for following in later for draft in following][:1]
    return not (block[0].kind == "subheading" and any(d.kind == "paragraph" and ends_sentence(d.text) for d in under))


def _blocks(parent: SyntaxTreeNode, language: str) -> Iterator[list[Draft]]:
    for node in parent.children:
        if node.type == "blockquote":
            yield from _blocks(node, language)
        elif node.type == "table":
            yield _table(node, language)
        elif node.type in ("bullet_list", "ordered_list"):
            kind: BlockKind = "list" if node.type == "bullet_list" else "numbered"
            items = [item for item in node.walk() if item.type == "list_item"]
            yield [
                _draft(sentence, kind, row=row)
                for row, item in enumerate(items)
                for part in item.children
                if part.type in ("paragraph", "heading")
                for line in _lines(part)
                for sentence in sentences_in(line, language)
            ]
        elif node.type in ("paragraph", "heading"):
            yield from _paragraph(node, language)


def _paragraph(node: SyntaxTreeNode, language: str) -> Iterator[list[Draft]]:
    lines = [sentences_in(line, language) for line in _lines(node)]
    is_set_off = node.type == "heading" or re.match(r"(\*\*|__)[^*\n]+\1:?[ ]*(\n|$)", node.children[0].content)
    if is_set_off and len(lines[0]) == 1 and _is_a_title(title := lines[0][0].text):
        yield [Draft(title.rstrip(":："), "subheading")]
        del lines[0]
    yield [_draft(sentence, "paragraph") for line in lines for sentence in line]


def _is_a_title(text: str) -> bool:
    return len(text.split()) <= _HEADING_WORDS and (text.endswith("?") or not ends_sentence(text))


def _table(node: SyntaxTreeNode, language: str) -> list[Draft]:
    head, *rows = (
        [sentences_in(" ".join(_lines(cell)), language) for cell in row.children]
        for row in node.walk()
        if row.type == "tr"
    )
    columns = tuple(map(_joined, head))
    if len(columns) == 1:
        return [_draft(sentence, "list", row=number) for number, row in enumerate(rows) for sentence in row[0]]
    return [
        replace(_draft(fact, "table", row=number), cell=place, label=_joined(label), columns=columns)
        for number, (label, *cells) in enumerate(rows)
        for place, cell in enumerate(cells)
        for sentence in cell
        for fact in _facts_in(sentence)
    ]


def _facts_in(cell: Written) -> list[Written]:
    """A cell strings facts together with semicolons. Apart, one that is refused does not empty it."""
    cuts = [joint for joint in re.finditer("; ", cell.text) if not is_open(cell.text[: joint.start()])]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(cell.text)]
    parts = [cell.text[start:end] for start, end in zip(starts, ends, strict=True)]
    return [replace(cell, text=as_sentence(part)) for part in parts] if cuts else [cell]


def _joined(sentences: list[Written]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def _draft(sentence: Written, kind: BlockKind, *, row: int = 0) -> Draft:
    return Draft(sentence.text, kind, row=row, pointed_at=sentence.labels, tag=sentence.tag)


def _lines(node: SyntaxTreeNode) -> list[str]:
    """The text without its markup. A line that was only wrapped is joined to the next."""
    text = _STRAY_STARS.sub("", re.sub(r"\s*<br ?/?>\s*", " ", _text_of(node)))
    return re.split(r"\n(?![a-z])", text)


def _text_of(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return node.content
        case "code_inline":
            return node.content.replace("[", LITERAL_BRACKET)
        case "softbreak" | "hardbreak":
            return "\n"
        case "s" | "image":
            return ""
    text = "".join(map(_text_of, node.children))
    return f"[{text}]" if node.type == "link" and text.isdigit() else text
