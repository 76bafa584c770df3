"""Tie each of a statement's details to the same subject in the same document.

Having all its words somewhere in the quotes is not enough. A token is out of place when a quote has something else
of its sort among the same neighbours, and has it there more firmly than any quote has the token itself.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise, product, takewhile

from researcher.check.quotes import Quote, Sources
from researcher.check.statements import Statement
from researcher.text import vocabulary
from researcher.text.passages import ends_sentence
from researcher.text.terms import UNSPACED, stem
from researcher.text.tokens import Token, qualifier

Tokens = Sequence[Token]
Name = tuple[Token, ...]
_REACH = 3
_CLEARLY = 0.5
_ASIDE_WORDS = 6
_PROOF = {stem("evidence"), stem("proof"), stem("true")}
_DENYING = {"deny", "denies", "denied", "denying"}
_SEPARATORS = {",", ";", *vocabulary.LIST_WORDS}


def rival(tokens: Tokens, place: int, quotes: Sequence[Quote]) -> Token | None:
    """What the quotes have where the statement has this token, if that fits there clearly better."""
    token, own, best, found = tokens[place], 0.0, 0.0, None
    near = neighbours(tokens, place)
    for quote in quotes:
        shared = 2 * sum(other in quote.words for other in near) / (len(near) or 1)
        for index, other in enumerate(quote.tokens):
            if token.agrees(other):
                own = max(own, sum(_runs(tokens, place, quote.tokens, index)) + shared)
            elif (fit := _fit_instead(tokens, place, quote.tokens, index)) and fit + shared > best:
                best, found = fit + shared, other
    return found if best - own > _CLEARLY else None


def _fit_instead(tokens: Tokens, place: int, quoted: Tokens, index: int) -> float:
    token, other = tokens[place], quoted[index]
    if _sort(token) != _sort(other):
        return 0
    left, right = _runs(tokens, place, quoted, index)
    uses = [sum(_runs(tokens, n, quoted, index)) for n, own in enumerate(tokens) if own.agrees(other)]
    if token.kind == "figure":
        alike = (token.is_year, token.unit) == (other.is_year, other.unit)
        counts = left + right > max(uses, default=0) and (alike or left + right >= 2)
    elif token.is_capitalised:
        passive = any(t.key == "by" for t in tokens[:place][-2:]) != any(t.key == "by" for t in quoted[:index][-2:])
        counts = (left + right >= 1 and not (uses and passive)) or not (uses or any(map(token.agrees, quoted)))
    elif re.match(
        f"[{UNSPACED}]", token.text
    ):  # Its tokens are overlapping pairs, so one changed word makes three new ones.
        counts = _is_replaced(tokens, place, quoted, index)
    else:  # Any rewording changes words, so one is out of place only between the same neighbours.
        between = min(left, right) > 0 or place in (0, len(tokens) - 1)
        counts = between and left + right >= 2 and not any(map(token.agrees, quoted))
    return left + right if counts else 0


def _is_replaced(tokens: Tokens, place: int, quoted: Tokens, index: int) -> bool:
    """Whether the two texts run alike up to here, and again a few tokens on."""
    if _runs(tokens, place, quoted, index)[0] < 2 or any(map(tokens[place].agrees, quoted)):
        return False
    ends = product(range(place, min(place + _REACH, len(tokens))), range(index, min(index + _REACH, len(quoted))))
    return any(_runs(tokens, ours, quoted, theirs)[1] >= min(2, len(tokens) - ours - 1) for ours, theirs in ends)


def neighbours(tokens: Tokens, place: int) -> list[Token]:
    """The nearest words of another sort. The other parts of a date or a name say nothing of where it belongs."""
    own = tokens[place]
    others = [(n, t) for n, t in enumerate(tokens) if t.is_content and (_sort(t) == "word" or _sort(t) != _sort(own))]
    return [t for n, t in others if n < place][-_REACH:] + [t for n, t in others if n > place][:_REACH]


def _sort(token: Token) -> str:
    return "name" if token.is_capitalised else token.kind


def _runs(tokens: Tokens, place: int, quoted: Tokens, index: int) -> tuple[float, float]:
    """How far the two texts run alike on each side. Little words count for less, and a list has no order."""

    def run(ours: Tokens, theirs: Tokens) -> float:
        pairs = takewhile(lambda pair: pair[0].key == pair[1].key, zip(ours[:_REACH], theirs, strict=False))
        return sum(1 if t.is_content else 0 if t.key in _SEPARATORS else 0.4 for t, _ in pairs)

    return run(tokens[:place][::-1], quoted[:index][::-1]), run(tokens[place + 1 :], quoted[index + 1 :])


def other_subject(statement: Statement, quotes: Sequence[Quote], sources: Sources) -> tuple[str, bool] | None:
    """A name that the statement is about, when another document has it and the one with the detail does not.

    Also whether that is beyond doubt: the user's files, and pages from one template, never lend each other details.
    """
    for names, holders in _subjects(statement, quotes, sources):
        known = {page: {n for n in names if all(sources.mentions(t, page) for t in n)} for page in sources.pages}
        holder = max(holders, key=lambda quote: len(known[quote.page]))
        for page in (page for page in sources.pages if known[page] > known[holder.page]):
            certain = holder.passage.is_document or any(_is_twin(holder, q) for q in sources.pages[page])
            if certain or not known[holder.page]:
                name = next(name for name in names if name in known[page] - known[holder.page])
                return " ".join(token.text for token in name), certain
    return None


def _subjects(
    statement: Statement, quotes: Sequence[Quote], sources: Sources
) -> Iterator[tuple[list[Name], list[Quote]]]:
    """The names that lead up to each amount, with the quotes that hold it; or else all, with the main quote."""

    def names(span: Tokens) -> list[Name]:
        runs = groupby(span, lambda token: token.is_capitalised and sources.has_name(token))
        return [tuple(run) for named, run in runs if named]

    tokens, meant = statement.tokens, names(statement.context)
    places = [
        n for n, t in enumerate(tokens) if t.kind == "figure" and not t.is_date and any(t in q.words for q in quotes)
    ]
    for start, place in pairwise([0, *places]):
        own = names(tokens if len(places) == 1 else tokens[start:place])
        yield own or meant, [quote for quote in quotes if tokens[place] in quote.words]
    if not places:
        yield names(tokens) or meant, [quotes[0]]


def _is_twin(quote: Quote, other: Quote) -> bool:
    """Whether two sentences come from one template, filled in with different figures."""
    ours, theirs = ([t.key for t in q.tokens if _sort(t) == "word"] for q in (quote, other))
    return len(ours) > 1 and ours == theirs and any(t.kind == "figure" and t not in other.words for t in quote.tokens)


def changed_force(tokens: Tokens, main: Quote) -> str | None:
    """Whether the statement denies or bounds something otherwise than its main quote does."""
    keys, lowered = {token.key for token in tokens}, {token.text.lower() for token in tokens}
    if negates_otherwise(tokens, main.tokens):
        return "its negation differs from the quote's"
    unproven = _following(main.tokens, _is_negation) & _PROOF - keys
    if unproven or vocabulary.DENIALS & {token.text.lower() for token in main.tokens} - lowered:
        return "the quote denies it"
    for figure in (token for token in tokens if token.kind == "figure"):
        bounds = {qualifier(main.tokens, token) for token in main.tokens if figure.agrees(token)}
        if len(bounds) == 1 and {qualifier(tokens, figure), *bounds} == {"above", "below"}:
            return f"it is on the wrong side of {figure.text}"
    return None


def limits_in(tokens: Tokens) -> tuple[set[str], ...]:
    """What a text negates, what it hedges, and its words that call something untrue."""
    denials = {token.text.lower() for token in tokens} & (vocabulary.DENIALS | _DENYING)
    return _following(tokens, _is_negation), _following(tokens, _is_hedge), denials


def drops_hedge(tokens: Tokens, main: Quote) -> bool:
    return bool(_following(main.tokens, _is_hedge) & {t.key for t in tokens}) and not any(map(_is_hedge, tokens))


def has_other_year(tokens: Tokens, quote: Quote) -> bool:
    return any(year.is_year and not any(map(year.agrees, tokens)) for year in quote.tokens)


def has_own_amount(subject: Token, tokens: Tokens, sources: Sources) -> bool:
    """Whether a quote that names the subject gives it another amount of the statement's sort."""
    units = {token.unit for token in tokens if token.unit and not token.is_date}
    own = [t for quote in sources.quotes if subject in quote.words for t in quote.tokens if t.unit in units]
    return bool(own) and not any(amount.agrees(token) for amount in own for token in tokens)


def names_another(tokens: Tokens, quote: Quote, sources: Sources) -> bool:
    """Whether the quote has a subject of its own, which the statement lacks."""
    names = (token for token in quote.tokens if token.is_capitalised and sources.has_name(token))
    return any(not any(map(name.agrees, tokens)) for name in names)


def negates_otherwise(tokens: Tokens, quoted: Tokens) -> bool:
    ours, theirs = _following(tokens, _is_negation), _following(quoted, _is_negation)
    dropped = (place for place, token in enumerate(tokens) if token.key in theirs - ours)
    return bool(ours - theirs) or any(_is_denied_there(tokens, place, quoted) for place in dropped)


def _is_denied_there(tokens: Tokens, place: int, quoted: Tokens) -> bool:
    """A quote may affirm a word in one clause and deny it in another. Its neighbours say which is meant."""
    plain, fits, denied = [token for token in quoted if not _is_negation(token)], [], False
    index = 0
    for token in quoted:
        if _is_negation(token):
            denied = True
            continue
        if token.key == tokens[place].key:
            fits.append((sum(_runs(tokens, place, plain, index)), denied))
        index, denied = index + 1, denied and not token.is_content
    return max(fits, default=(0, True))[1]


def is_stray(tokens: Tokens, place: int, quotes: Sequence[Quote]) -> bool:
    """Whether a figure is only in quotes about something else. A title or a dateline speaks for its whole page."""
    token, main = tokens[place], quotes[0]
    holders = [quote for quote in quotes if token in quote.words]
    near = [other for other in neighbours(tokens, place) if _sort(other) == "word"]
    if main in holders or any(other in quote.words for quote in holders for other in near):
        return False
    if token.is_year and has_other_year(tokens, main):
        return True
    return token not in main.heading and not any(
        not ends_sentence(quote.text) or len(quote.tokens) <= _ASIDE_WORDS
        for quote in holders
        if quote.page == main.page
    )


def _is_hedge(token: Token) -> bool:
    return token.text.lower() in vocabulary.HEDGES and token.kind != "figure"


def _is_negation(token: Token) -> bool:
    return token.kind == "negation"


def _following(tokens: Tokens, is_mark: Callable[[Token], bool]) -> set[str]:
    """The first word after each mark."""
    after = ([t.key for t in tokens[n + 1 :] if t.is_content][:1] for n, token in enumerate(tokens) if is_mark(token))
    return {key for keys in after for key in keys}
