"""Parse HTML within limits, and leave in the tree only what a reader would see."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from scraper import limits
from scraper.errors import PageError
from scraper.extraction.raised_text import subscript, superscript
from scraper.extraction.tables import label_tables
from scraper.text import visible

_CONTROL_REFERENCE = re.compile(
    r"&#0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d);?|&#x0*(?:1?[\da-f]|fff[ef])(?![\da-f]);?", re.I
)
_NEVER_SHOWN = ("style", "template", "svg", "iframe", "select", "textarea", "rp", "rt", "annotation", "annotation-xml")
_HIDING_STYLE = re.compile(
    r"""(?:^|;)\s*(?: display\s*:\s*none | visibility\s*:\s*(?:hidden|collapse)
    | (?:left|top|text-indent)\s*:\s*-\d{4,} | color\s*:\s*transparent )""",
    re.IGNORECASE | re.VERBOSE,
)
# Layouts and animations set these on containers, and undo them further in.
_HIDING_LEAF_STYLE = re.compile(r"(?:^|;)\s*(?:font-size|opacity)\s*:\s*0(?:\.0+)?[a-z%]*\s*(?:;|!|$)", re.IGNORECASE)
_SIMPLE_SELECTOR = re.compile(r"[.#][\w-]+")
_HIDING_CLASSES = {".sr-only", ".visually-hidden", ".screen-reader-text", ".mw-editsection"}
_WORD_END = re.compile(r"[\w.,;)”%]$")


def parse(html: str) -> HtmlElement:
    html = _CONTROL_REFERENCE.sub(" ", visible(html).replace("\f", " ").replace("\v", " "))
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = document_fromstring(html.encode(), parser=parser)
    except etree.ParserError:
        raise PageError("holds no text") from None
    depth = 0
    for steps, (event, _) in enumerate(etree.iterwalk(root, events=("start", "end"))):
        depth += 1 if event == "start" else -1
        if depth > limits.MAX_NESTING:
            raise PageError(f"nested more than {limits.MAX_NESTING:,} levels deep")
        if steps > 2 * limits.MAX_ELEMENTS:
            raise PageError(f"has more than {limits.MAX_ELEMENTS:,} elements")
    return root


def tidy(root: HtmlElement) -> None:
    _drop_hidden(root)
    _flatten_formulas(root)
    _spell_out_raised_text(root)
    _drop_footnote_links(root)
    label_tables(root)


def _drop_hidden(root: HtmlElement) -> None:
    selectors = _HIDING_CLASSES | _hiding_selectors(root)
    etree.strip_elements(root, "script", *_NEVER_SHOWN, with_tail=False)
    for element in root.xpath("//body//*[@hidden or @style or @class or @id]"):
        if _is_hidden(element, selectors) and not _is_revealed_by_script(element):
            element.drop_tree()


def _hiding_selectors(root: HtmlElement) -> set[str]:
    """Classes and ids that the page's own style sheets hide, and that no other rule shows again."""
    hidden: set[str] = set()
    shown: set[str] = set()
    for sheet in root.xpath("//style[not(@media) or @media='all' or @media='screen']"):
        depth = 0
        for rule in (sheet.text or "").split("}"):
            *openers, declarations = rule.split("{")
            depth = max(depth + len(openers) - 1, 0)
            selectors = [name.strip() for name in openers[-1].rpartition("*/")[2].split(",")] if openers else []
            if _HIDING_STYLE.search(declarations):
                hidden.update(name for name in selectors if depth == 0 and _SIMPLE_SELECTOR.fullmatch(name))
            elif "display" in declarations or "visibility" in declarations:
                shown.update(_SIMPLE_SELECTOR.findall(" ".join(selectors)))
    return hidden - shown


def _is_hidden(element: HtmlElement, selectors: set[str]) -> bool:
    style = element.get("style", "")
    names = {"#" + element.get("id", ""), *("." + name for name in element.get("class", "").split())}
    return bool(
        element.get("hidden") not in (None, "until-found")
        or _HIDING_STYLE.search(style)
        or names & selectors
        or (_HIDING_LEAF_STYLE.search(style) and not element.xpath(".//*[@style or @class]"))
    )


def _is_revealed_by_script(element: HtmlElement) -> bool:
    """Sites hide the whole article until their scripts have loaded."""
    return bool(element.xpath("descendant-or-self::main | self::*[.//h1 and count(.//p) > 2]"))


def _drop_footnote_links(root: HtmlElement) -> None:
    for link in root.xpath("//a[contains(@href, '#')][string-length(normalize-space()) < 8]"):
        text = link.text_content().strip()
        touches_a_word = text.isdecimal() and _WORD_END.search(_text_before(link))
        if touches_a_word or not text or re.fullmatch(r"\[\w+\]", text):
            if re.fullmatch(r"[,–-]", link.tail or ""):  # The next mark follows.
                link.tail = None
            link.drop_tree()


def _flatten_formulas(root: HtmlElement) -> None:
    """trafilatura deletes MathML, and its bare text would turn a half into 12."""
    for formula in list(root.iter("math")):
        for pair in formula.xpath(".//*[self::msup or self::msub or self::mfrac][count(*) = 2]"):
            if pair.tag == "mfrac":
                pair.text, pair[0].tail, pair[1].tail = "(", ")/(", ")"
            else:
                pair[0].tail, pair[1].tag = None, pair.tag[1:]
        for square_root in formula.iter("msqrt"):
            square_root.text, square_root.tail = "√(", ")"
        for part in formula.iter():
            if part.tag not in ("sup", "sub"):
                part.tag = "span"


def _spell_out_raised_text(root: HtmlElement) -> None:
    for element in list(root.iter("sup", "sub")):
        text, before = element.text_content(), _text_before(element)
        if element.xpath(".//a | parent::a[not(text()) and count(*) = 1]"):
            text = ""
        elif element.tag == "sub":
            text = subscript(text, before)
        else:
            text = superscript(text, before) + " " * text[-1:].isspace()
        element[:], element.text, element.tag = [], text, "raised"
    etree.strip_tags(root, "raised")


def _text_before(element: HtmlElement) -> str:
    previous, parent = element.getprevious(), element.getparent()
    if previous is not None:
        return (previous.tail or previous.text_content())[-8:]
    if parent is None:
        return ""
    return (parent.text or "")[-8:] or (_text_before(parent) if parent.tag in ("span", "b", "i", "font") else "")
