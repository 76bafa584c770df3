"""The templates of the page's parts. All that enters them is escaped, so it stays text."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urldefrag, urlencode
from zlib import crc32

from jinja2 import Environment
from markupsafe import Markup

from researcher.apps.visit import transcript
from researcher.apps.web import files
from researcher.apps.web.words import in_controls
from researcher.export import wording
from researcher.export.html import context_of, environment_of
from researcher.export.links import is_file, safe_href
from researcher.records import Report, Section, Sentence, Source, Usage
from researcher.text.language import language_of

RUN_PAGE = "research"

_ANCHOR = re.compile(r'(="#?)(?=(?:sentence|source|quote)-\d)')  # Only in tags, since quotes in text are escaped.


def run_address(name: str) -> str:
    return f"/{RUN_PAGE}?{urlencode({'run': name})}"


def part(macro: str, *values: object) -> str:
    return str(getattr(_environment().get_template("parts.html").module, macro)(*values))


def head() -> str:
    return _environment().get_template("head.html").render()


@lru_cache(maxsize=256)
def _answer(report: Report, name: str) -> Markup:
    """Several share a page, so the anchors of each begin with its name."""
    numbers = count(1)
    uses = SimpleNamespace(anchor=lambda sentence, heading: f"sentence-{next(numbers)}")
    html = _environment().get_template("writing.html").render(**context_of(report), uses=uses)
    return Markup(_ANCHOR.sub(rf"\1{name}-", html))


def _draft(sections: Sequence[Section], name: str) -> str:
    """Until the writing is whole, a source is known only by the links to it."""
    sentences = [sentence for section in sections for sentence in section.sentences]
    cited = wording.by_source(sentences).items()
    so_far = Report(
        question="",
        folder=Path(),
        stop_reason="",
        sections=tuple(sections),
        not_found=(),
        sources=tuple(Source(number=number, url=urldefrag(quotes[0].link).url, title="") for number, quotes in cited),
        focuses=(),
        usage=Usage(),
        model="",
        written="",
        language=language_of(" ".join(sentence.text for sentence in sentences)),
    )
    return _answer(so_far, name) if sentences else ""


def _prose(sentences: tuple[Sentence, ...], name: str) -> str:
    return _draft([Section(heading="", kind="answer", sentences=sentences)], name)


def _followable(url: str) -> str:
    """Browsers refuse to open a file from a served page."""
    return "" if is_file(url) else safe_href(url)


@cache
def _environment() -> Environment:
    environment = environment_of("researcher.apps.web")
    environment.filters.update(in_controls=in_controls, fingerprint=lambda value: crc32(ascii(value).encode()))
    environment.globals.update(transcript=transcript, files=files, run_address=run_address)
    environment.globals.update(answer=_answer, draft=_draft, prose=_prose, safe_href=_followable)
    return environment
