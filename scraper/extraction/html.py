"""The main text of a web page: trafilatura's choice, unless that leaves out much of the page's prose."""

import re

import trafilatura
from lxml import etree
from lxml.html import HtmlElement

from scraper.errors import PageError
from scraper.extraction.blocks import Block, blocks_of, text_of
from scraper.extraction.markup import parse, tidy
from scraper.extraction.metadata import published_date, title_of
from scraper.records import Page

_MIN_PROSE_BYTES = 80  # Bytes, because a Chinese sentence says as much in a third of the characters.
_MIN_SHARE_KEPT = 0.3
_AS_HTML = {
    "head": "h2", "list": "ul", "item": "li", "quote": "blockquote", "lb": "br", "hi": "span", "ref": "span",
    "table": "div", "row": "div", "cell": "div",
}  # fmt: skip
_FURNITURE_TAGS = ("nav", "aside", "footer", "dialog", "button", "noscript")
_FURNITURE_NAMES = re.compile(r"comment|sidebar|footer|cookie|consent|related|navigation|newsletter|promo", re.I)


def read_html(html: str, url: str) -> Page:
    root = parse(html)
    title, published = title_of(root), published_date(root)
    has_scripts = root.find(".//script") is not None
    tidy(root)
    text = _main_text(root)
    if not text and has_scripts:
        raise PageError("holds no text without JavaScript")
    return Page(url, title, text, published)


def _main_text(root: HtmlElement) -> str:
    if not _marks_its_content(root):
        return _without_menus(blocks_of(root))
    article = _article(root)
    _drop_furniture(root)
    blocks = blocks_of(root)
    prose = [block.text for block in blocks if _is_prose(block)]
    if article and len(article) >= _MIN_SHARE_KEPT * sum(map(len, prose)):
        return article
    return _without_menus(blocks) or article


def _marks_its_content(root: HtmlElement) -> bool:
    """Without containers, trafilatura has nothing to choose between, and drops lists and sections at random."""
    return bool(root.xpath("boolean(//div | //article | //main | //section | //nav | //footer | //aside | //td//p)"))


def _article(root: HtmlElement) -> str:
    document = trafilatura.bare_extraction(root, include_comments=False)
    if document is None or isinstance(document, dict):
        return ""
    for element in document.body.iter(etree.Element):
        is_listing = element.tag == "code" and "\n" in (element.text or "")
        element.tag = "pre" if is_listing else _AS_HTML.get(element.tag, element.tag)
    return text_of(document.body)


def _drop_furniture(root: HtmlElement) -> None:
    etree.strip_elements(root, *_FURNITURE_TAGS, with_tail=False)
    for element in root.xpath("//body//*[@class or @id or @role]"):
        names = " ".join(element.get(name, "") for name in ("class", "id", "role"))
        if _FURNITURE_NAMES.search(names) and not element.xpath("descendant-or-self::*[self::h1 or self::main]"):
            element.drop_tree()


def _is_prose(block: Block) -> bool:
    return len(block.text.encode()) >= _MIN_PROSE_BYTES and block.linked < 0.6 * len(block.text)


def _without_menus(blocks: list[Block]) -> str:
    """Every block but the links that stand alone, and the headings of lists of those."""
    kept: list[Block] = []
    followed_by_text = False
    for block in reversed(blocks):
        if block.is_heading:
            if followed_by_text or len(blocks) == 1:
                kept.append(block)
        else:
            followed_by_text = block.linked < 0.6 * len(block.text) or len(block.text) - block.linked > 40
            if followed_by_text:
                kept.append(block)
    return "\n".join(block.text for block in reversed(kept))
