"""What searching and reading produce."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippet: str


@dataclass(frozen=True)
class Page:
    """A page or document. Its text has one block a line, and a form feed between the pages of a PDF or docx."""

    url: str
    title: str
    text: str
    published: str | None = None  # YYYY-MM-DD, only when the page states it.
