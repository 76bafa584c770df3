"""The main text of a web page: trafilatura's choice, unless that leaves out much of the page's prose."""

import re

import trafilatura
from lxml import etree
from lxml.html import HtmlElement

from scraper.errors import PageError
from scraper.extraction.blocks import Block, blocks_of
from scraper.extraction.markup import parse, tidy
from scraper.extraction.metadata import published_date, title_of
from scraper.records import Page

_MIN_PROSE_BYTES = 80  # Bytes, because a Chinese sentence says as much in a third of the characters.
_MIN_SHARE_OF_MARKED_PAGE = 0.3
_MIN_SHARE_OF_BARE_PAGE = 0.9
_MIN_ARTICLE = 250  # Below this, trafilatura gives up choosing and runs the whole page together.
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
    headline, _, rest = text.partition("\n")
    repeats_title = headline in title and len(rest) >= _MIN_ARTICLE
    return Page(url, title, rest if repeats_title else text, published)


def _main_text(root: HtmlElement) -> str:
    # What lies outside a marked article is mostly not the article. With no containers at all, it probably is.
    has_containers = root.xpath("boolean(//div | //article | //main | //section | //td//p)")
    article = _article(root)
    _drop_furniture(root)
    blocks = blocks_of(root)
    teasers = {block.text for block in blocks if _is_teaser(block)}
    text = "\n".join(line for line in article if line not in teasers)
    prose = [block.text for block in blocks if _is_prose(block)]
    if has_containers:
        enough = len(text) >= _MIN_SHARE_OF_MARKED_PAGE * sum(map(len, prose))
    else:
        kept = set(article)
        enough = sum(len(line) for line in prose if line in kept) >= _MIN_SHARE_OF_BARE_PAGE * sum(map(len, prose))
    if enough and len(text) >= _MIN_ARTICLE:
        return text
    return _without_menus(blocks) or text


def _article(root: HtmlElement) -> list[str]:
    document = trafilatura.bare_extraction(root, include_comments=False)
    if document is None or isinstance(document, dict):
        return []
    for element in document.body.iter(etree.Element):
        is_listing = element.tag == "code" and "\n" in (element.text or "")
        element.tag = "pre" if is_listing else _AS_HTML.get(str(element.tag), element.tag)
    return [block.text for block in blocks_of(document.body)]


def _drop_furniture(root: HtmlElement) -> None:
    etree.strip_elements(root, *_FURNITURE_TAGS, with_tail=False)
    for element in root.xpath("//body//*[@class or @id or @role]"):
        names = " ".join(element.get(name, "") for name in ("class", "id", "role"))
        if _FURNITURE_NAMES.search(names) and not element.xpath("descendant-or-self::*[self::h1 or self::main]"):
            element.drop_tree()


def _is_teaser(block: Block) -> bool:
    """A link to another page, alone or after a label such as "Read more:"."""
    label, colon, _ = block.text[:20].partition(":")
    return not block.is_heading and block.linked >= 0.9 * (len(block.text) - (len(label) + 2 if colon else 0)) > 20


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
