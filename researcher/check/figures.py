"""Figures by value: what a text states, and what code can work out from it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations

from researcher.text.language import language_of
from researcher.text.tokens import CALENDAR_MONTH, Token, qualifier, tokenise

_ROUNDING = {"about": (0.95, 1.05), "above": (1, 1.2), "below": (0.85, 1)}  # The true figure over the stated one.
_CONVERSIONS: dict[tuple[str | None, str | None], Decimal] = {
    ("year", "month"): Decimal(12),
    ("week", "day"): Decimal(7),
    ("day", "hour"): Decimal(24),
    ("hour", "minute"): Decimal(60),
    ("km", "metre"): Decimal(1000),
    ("mile", "km"): Decimal("1.609344"),
    ("foot", "metre"): Decimal("0.3048"),
}
_TOTAL = re.compile(r"\b(total\w*|combined|together|altogether|in all|between them)\b", re.I)
_DIFFERENCE = re.compile(r"\b(\w+er than|more|fewer|less|earlier|later|after|before|apart|difference|gap|by)\b", re.I)
_SHARE = re.compile(r"(%|per ?cent) of\b|\bshare\b", re.I)


def stated_values(text: str) -> set[Decimal]:
    """Every value that a text's figures can be read as: "8.2 billion" is also 8.2, and "5%" is also 0.05."""
    language, values = language_of(text), set()
    for figure in tokenise(text, language):
        if figure.values:
            bare = tokenise(re.sub(r"[^\d\s.,−-].*", "", figure.text.lstrip("$€£¥")), language)
            values |= figure.amounts | {amount for token in bare for amount in token.amounts}
            values |= {amount / 100 for amount in figure.amounts if figure.unit == "percent"}
    return values


def date_in(text: str) -> tuple[int, int, int] | None:
    """The first date, as year, month and day, with 0 for a part that is not given."""
    tokens = [token for token in tokenise(text, language_of(text)) if token.is_content]
    year = next((place for place, token in enumerate(tokens) if token.is_year), None)
    if year is None:
        return None
    months = [n for n, token in enumerate(tokens) if token.unit == CALENDAR_MONTH and -3 <= n - year <= 2]
    if not months:
        return int(tokens[year].text), 0, 0
    month = tokens[months[0]]
    beside = [*tokens[months[0] + 1 :][:1], *tokens[: months[0]][-1:]]
    day = next((int(token.text) for token in beside if re.fullmatch(r"[0-2]?\d|3[01]", token.text)), 0)
    written = re.match(r"\d+", month.text)
    return int(tokens[year].text), int(written[0] if written else min(month.amounts)), day


def is_worked_out(figure: Token, text: str, tokens: Sequence[Token], given: Sequence[Token]) -> bool:
    """Whether it rounds a given figure, or is the total, difference, share or ratio that the text calls it."""
    if figure.is_date:
        return False
    low, high = _ROUNDING.get(qualifier(tokens, figure) or "", (1, 1))
    return any(
        said and (low <= result / said <= high or _rounds_to(result, said))
        for result in _results(figure, text, [token for token in given if token.kind == "figure"])
        for said in figure.amounts
    )


def _results(figure: Token, text: str, given: Sequence[Token]) -> Iterator[Decimal]:
    yield from (a for t in given if t.unit == figure.unit and not t.is_date for a in t.amounts)
    for token in given:
        if factor := _CONVERSIONS.get((token.unit, figure.unit)):
            yield from (a * factor for a in token.amounts)
        elif factor := _CONVERSIONS.get((figure.unit, token.unit)):
            yield from (a / factor for a in token.amounts)
    for first, second in permutations(dict.fromkeys(given), 2):
        if (first.unit, first.is_year) != (second.unit, second.is_year) or first.unit == CALENDAR_MONTH:
            continue
        for a, b in ((a, b) for a in first.amounts for b in second.amounts if b > 0):
            if first.is_year:
                yield from [a - b] * (figure.unit == "year")
            elif figure.unit == first.unit or figure.unit == "point":
                yield from [a + b] * bool(_TOTAL.search(text)) + [a - b] * bool(_DIFFERENCE.search(text))
            elif figure.unit == "percent":
                yield from [100 * a / b] * bool(_SHARE.search(text))
                yield from [100 * abs(a - b) / b] * bool(_DIFFERENCE.search(text))
            if not first.is_year and f"{figure.text} times" in text:
                yield a / b


def _rounds_to(exact: Decimal, said: Decimal) -> bool:
    """To two digits or more, and by dropping decimals or using a word such as "million": 412 does not give 410."""
    _, digits, exponent = said.normalize().as_tuple()
    step = Decimal(1).scaleb(int(exponent))
    return len(digits) > 1 and (step <= 1 or said >= 10**6) and abs(exact - said) * 2 <= step
