"""Plain text and Markdown."""

import re

from markdown_it import MarkdownIt

from scraper.extraction.blocks import text_of
from scraper.extraction.markup import parse, tidy
from scraper.extraction.metadata import iso_date, title_of
from scraper.extraction.wrapping import unwrap
from scraper.records import Page
from scraper.text import visible

_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w[\w-]*:.*?)\n---[ \t]*\n", re.DOTALL)
_FIELD = re.compile(r"^(title|date):[ \t]*(.*)$", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\]:?")


def read_plain_text(text: str, url: str) -> Page:
    return Page(url, "", unwrap(text))


def read_markdown(text: str, url: str) -> Page:
    text = "\n".join(visible(text).replace("\xa0", " ").splitlines()).lstrip("\n")
    fields = {}
    if front_matter := _FRONT_MATTER.match(text):
        fields = {name: value.strip("\"' ") for name, value in _FIELD.findall(front_matter[1])}
        text = text[front_matter.end() :]
    html = MarkdownIt("commonmark").enable("table").render(_FOOTNOTE_MARK.sub("", text))
    root = parse(f"<body>{html}</body>")
    tidy(root)
    return Page(url, fields.get("title") or title_of(root), text_of(root), iso_date(fields.get("date", "")))
