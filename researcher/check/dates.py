"""Dates that a page gives without writing them beside what it reports. Only an appeal may rely on these."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise

from researcher.check.quotes import Quote, Sources
from researcher.text.passages import ends_sentence
from researcher.text.tokens import CALENDAR_MONTH, Token, tokenise

_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTHS_ON = re.compile(r"\b(?:(?:following|next) month|months? (?:later|earlier))\b")
_YEARS_ON = {"last year": -1, "next year": 1}
_DATE_PARTS = 2  # Beside its month: the day and the year.


def with_datelines(figures: Sequence[Token], quotes: list[Quote], sources: Sources) -> list[Quote]:
    """Adds a line of the quotes' own pages, such as a byline, for each part of a date that they lack."""
    lines = [line for quote in quotes for line in sources.pages[quote.page] if not ends_sentence(line.text)]
    for part in (figure for figure in figures if figure.is_date):
        if not any(quote.knows(part) for quote in quotes):
            quotes = quotes + [line for line in lines if part in line.words][:1]
    return quotes


def is_implied(figure: Token, tokens: Sequence[Token], quotes: Sequence[Quote]) -> bool:
    is_named = is_day(figure, tokens) and figure.text in _days_named(quotes)
    return is_named or figure.text in _years_named(quotes) or _is_implied_year(figure, tokens, quotes)


def is_day(figure: Token, tokens: Sequence[Token]) -> bool:
    return any(figure in pair and CALENDAR_MONTH in (token.unit for token in pair) for pair in pairwise(tokens))


def _days_named(quotes: Sequence[Quote]) -> Iterator[str]:
    """News says "on Wednesday": the latest one by the page's own date. One in the month before has no day here."""
    for quote in quotes:
        with suppress(ValueError):
            today = date.fromisoformat(quote.passage.published or "")
            named = (weekday for weekday, name in enumerate(_WEEKDAYS) if name in quote.text)
            yield from (str(today.day - (today.weekday() - weekday) % 7) for weekday in named)


def _years_named(quotes: Sequence[Quote]) -> Iterator[str]:
    for quote in quotes:
        with suppress(ValueError):
            year = date.fromisoformat(quote.passage.published or "").year
            yield from (str(year + step) for words, step in _YEARS_ON.items() if words in quote.text.lower())


def _is_implied_year(year: Token, tokens: Sequence[Token], quotes: Sequence[Quote]) -> bool:
    """As by "last June": a page names the month with no year, and is dated, or speaks, within a year of this one."""
    months = [month for month, its_year in _months(tokens) if its_year == year]
    undated = {
        quote.page
        for quote in quotes
        for named, own in _months(quote.tokens)
        if not own and any(named.agrees(month) or _MONTHS_ON.search(quote.text) for month in months)
    }
    return any(
        abs(int(known.text) - int(year.text)) <= 1
        for quote in quotes
        if quote.page in undated
        for known in (*quote.tokens, *tokenise(quote.passage.published or "", quote.language))
        if known.is_year
    )


def _months(tokens: Sequence[Token]) -> Iterator[tuple[Token, Token | None]]:
    """Each month, and its year if that is written beside it."""
    content = [token for token in tokens if token.is_content]
    for place, month in enumerate(content):
        if month.unit == CALENDAR_MONTH:
            beside = (*content[place + 1 : place + 1 + _DATE_PARTS], *content[max(place - _DATE_PARTS, 0) : place])
            yield month, next((token for token in beside if token.is_year), None)
