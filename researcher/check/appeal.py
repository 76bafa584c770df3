"""Ask the user's own model, afresh, about a sentence that the check doubts. It must first pass some known cases."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from researcher import prompts
from researcher.check.quotes import MOST_QUOTES, Quote, quotes_in
from researcher.models.model import Model
from researcher.text.passages import Passage
from scraper.text import one_line

_REPLY_TOKENS = 90
_KNOWN_PAGE = Passage(
    0,
    0,
    "The council fined Norvik $40,000 in May. Norvik says that its new filter will halve emissions. "
    "The mill has 300 staff, and the quarry has 90. Its appeal was thrown out in June.",
    title="Norvik's mill",
)
_KNOWN_CASES = {
    "Norvik lost its challenge to the $40,000 fine.": True,
    "Norvik's mill employs 90 people.": False,
    "Norvik's new filter has halved emissions.": False,
    "The council fined Norvik $40,000 for polluting the river.": False,
}


@dataclass(frozen=True)
class Case:
    claim: str
    quotes: Sequence[Quote]  # To choose from, those of a page together.
    before: str = ""
    is_reading: bool = False


# Gives the quotes that bear a case out, which may be none, or None if it could not be heard.
Hearing = Callable[[Case], list[Quote] | None]


class _Ruling(BaseModel):
    quotes: Annotated[list[int], Field(json_schema_extra={"maxItems": MOST_QUOTES + 2})] = []
    lacking: str = ""
    supported: bool

    model_config = ConfigDict(json_schema_extra={"required": ["quotes", "lacking", "supported"]})


class _Trimmed(BaseModel):
    sentence: str


class Referee:
    def __init__(self) -> None:
        self.is_fit: bool | None = None  # Until it has been tried.

    def support_for(self, case: Case, model: Model, cancel: threading.Event) -> list[Quote] | None:
        return _asked(case, model, cancel) if self._proves_fit(model, cancel) else None

    def trimmed(self, case: Case, fault: str, model: Model, cancel: threading.Event) -> str:
        """The claim without the words that its quotes do not support, or "". It has yet to be checked."""
        prompt = prompts.render("trim", quotes=_listed(case.quotes), before=case.before, fault=fault, claim=case.claim)
        reply = _REPLY_TOKENS + model.count_tokens(case.claim)
        if model.room(prompt, reply) < 0 or not self._proves_fit(model, cancel):
            return ""
        trimmed = model.structured(prompt, _Trimmed, max_tokens=reply, cancel=cancel)
        return one_line(trimmed.sentence) if trimmed else ""

    def _proves_fit(self, model: Model, cancel: threading.Event) -> bool:
        if self.is_fit is None:
            known = quotes_in([_KNOWN_PAGE])
            self.is_fit = all(
                bool(_asked(Case(claim, known), model, cancel)) == is_true for claim, is_true in _KNOWN_CASES.items()
            )
        return self.is_fit


def _listed(quotes: Sequence[Quote]) -> str:
    numbered, lines = dict(enumerate(quotes, 1)), []
    for _, own in groupby(numbered, lambda number: numbered[number].page):
        for place, number in enumerate(own):
            quote = numbered[number]
            heading = " ".join(filter(None, [quote.passage.title[:120], quote.passage.site, quote.passage.published]))
            lines += [f"\nPage: {heading}"] * (place == 0 and bool(heading))
            lines.append(f"{number}. {quote.text}")
    return "\n".join(lines)


def _asked(case: Case, model: Model, cancel: threading.Event) -> list[Quote] | None:
    numbered = dict(enumerate(case.quotes, 1))
    prompt = prompts.render(
        "appeal", quotes=_listed(case.quotes), before=case.before, reading=case.is_reading, claim=case.claim
    )
    if model.room(prompt, _REPLY_TOKENS) < 0:
        return None
    ruling = model.structured(prompt, _Ruling, max_tokens=_REPLY_TOKENS, cancel=cancel)
    if ruling is None:
        return None
    return [numbered[n] for n in dict.fromkeys(ruling.quotes) if n in numbered] if ruling.supported else []
