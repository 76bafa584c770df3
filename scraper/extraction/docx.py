"""The text of a Word document as it reads with its tracked changes accepted, page by page."""

import re
import zipfile
import zlib
from html import escape
from io import BytesIO

from lxml import etree

from scraper import limits
from scraper.errors import PageError
from scraper.extraction.blocks import text_of
from scraper.extraction.markup import parse, tidy
from scraper.records import Page

_NEW_PAGE = "\ue00c"  # Stands in for a form feed, which HTML takes for a space.
_WRAPPERS = {"tbl": "table", "tr": "tr"}
_CHARACTERS = {"tab": " ", "cr": "<br>", "noBreakHyphen": "-"}
_SKIPPED = {"del", "moveFrom", "Fallback", "pPr", "rPr"}


def read_docx(data: bytes, url: str) -> Page:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            main = next((name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name)), None)
            if main is None:
                raise PageError("an archive or Office file that is not a Word document")
            names = (main, "word/footnotes.xml", "word/endnotes.xml", "docProps/core.xml")
            document, footnotes, endnotes, properties = (_part(archive, name) for name in names)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, etree.XMLSyntaxError):
        raise PageError("a damaged docx or zip file") from None
    notes = {(_name(note), _attribute(note, "id")): note for note in [*footnotes, *endnotes]}
    root = parse(f"<body>{_Converter(notes).html(document)}</body>")
    tidy(root)
    pages = [page.strip() for page in text_of(root).split(_NEW_PAGE)]
    return Page(url, properties.findtext("{*}title") or "", "\f".join(pages))


def _part(archive: zipfile.ZipFile, name: str) -> etree._Element:
    if name not in archive.namelist():
        return etree.Element("missing")
    entry = archive.getinfo(name)
    if entry.flag_bits & 1:
        raise PageError("an encrypted file that needs a password")
    if entry.file_size > limits.MAX_DOCX_XML_BYTES:
        raise PageError(limits.larger_than(limits.MAX_DOCX_XML_BYTES) + " when unpacked")
    with archive.open(entry) as part:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(part.read(entry.file_size), parser)


class _Converter:
    """Rewrites Word's XML as HTML, whose tables and superscripts are already understood."""

    def __init__(self, notes: dict[tuple[str, str | None], etree._Element]) -> None:
        self._notes = notes
        self._cited: list[etree._Element] = []
        self._just_broke_page = False

    def html(self, element: etree._Element) -> str:
        name = _name(element)
        if name in _SKIPPED or (name == "r" and _is_on(element.find("{*}rPr/{*}vanish"))):
            return ""
        if name == "t":
            self._just_broke_page = False
            return escape((element.text or "").replace(_NEW_PAGE, ""))
        if name == "br":
            return self._page_break() if _attribute(element, "type") == "page" else "<br>"
        if name == "lastRenderedPageBreak":
            return self._automatic_page_break(element)
        if name in ("footnoteReference", "endnoteReference"):
            note = self._notes.pop((name.removesuffix("Reference"), _attribute(element, "id")), None)
            self._cited += [] if note is None else [note]
        if name in _CHARACTERS:
            return _CHARACTERS[name]
        if name == "p":
            return self._paragraph(element)
        inner = "".join(map(self.html, element.iterchildren(etree.Element)))
        if name == "tc":
            return _cell(element, inner)
        tag = _run_tag(element) if name == "r" and _NEW_PAGE not in inner else _WRAPPERS.get(name)
        return f"<{tag}>{inner}</{tag}>" if tag else inner

    def _paragraph(self, element: etree._Element) -> str:
        starts_page = _is_on(element.find("{*}pPr/{*}pageBreakBefore")) and element.getprevious() is not None
        before = self._page_break() if starts_page and not self._just_broke_page else ""
        inner = "".join(map(self.html, element.iterchildren(etree.Element)))
        inner = inner.replace("</sup><sup>", "")  # Word splits runs anywhere.
        notes, self._cited = self._cited, []
        return f"<p>{before}{inner}</p>" + "".join(map(self.html, notes))

    def _page_break(self) -> str:
        self._just_broke_page = True
        return _NEW_PAGE

    def _automatic_page_break(self, element: etree._Element) -> str:
        """Word also notes the page that a manual break began, and notes a row's break in each of its cells."""
        cell = next(element.iterancestors("{*}tc"), None)
        in_later_cell = cell is not None and next(cell.itersiblings("{*}tc", preceding=True), None) is not None
        return "" if self._just_broke_page or in_later_cell else self._page_break()


def _cell(element: etree._Element, inner: str) -> str:
    row = next(element.iterancestors())
    first_row = next(row.itersiblings("{*}tr", preceding=True), None) is None
    is_heading = _is_on(row.find("{*}trPr/{*}tblHeader")) or (first_row and len(row.findall("{*}tc")) > 2)
    tag = "th" if is_heading else "td"
    span = escape(_attribute(element.find("{*}tcPr/{*}gridSpan"), "val") or "1")
    return f'<{tag} colspan="{span}">{inner}</{tag}>'


def _run_tag(run: etree._Element) -> str | None:
    position = _attribute(run.find("{*}rPr/{*}vertAlign"), "val")
    if position in ("superscript", "subscript"):
        return position[:3]
    return "b" if _is_on(run.find("{*}rPr/{*}b")) else None


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: etree._Element | None, name: str) -> str | None:
    attributes = [] if element is None else element.items()
    return next((value for key, value in attributes if key.rpartition("}")[2] == name), None)


def _is_on(setting: etree._Element | None) -> bool:
    return setting is not None and _attribute(setting, "val") not in ("0", "false", "off")
