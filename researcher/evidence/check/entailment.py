"""Ask the entailment model whether a sentence follows from its quotes, and from how few of them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from researcher.evidence.check.details import missing_figures, missing_name
from researcher.evidence.check.quotes import Quote
from researcher.evidence.check.tokens import Token
from researcher.evidence.small_models.readers import Entailment, Judgement

# How likely the model must find it that the sentence follows...
SURE = 0.9  # ...when a rule of wording speaks against it,
LIKELY = 0.6  # ...as a rule,
POSSIBLE = 0.1  # ...and when it keeps close to one page and is long, since each further detail lowers the figure.
LONG_CLAIM_WORDS = 8


def least_entailment(claim: Sequence[Token], quotes: Sequence[Quote], *, suspect: bool, close: bool) -> float:
    one_page = len({quote.passage.original_id or quote.passage.page_id for quote in quotes}) == 1
    is_long = sum(token.is_content for token in claim) >= LONG_CLAIM_WORDS
    return SURE if suspect else POSSIBLE if close and one_page and is_long else LIKELY


def best_support(
    sentence: str, claim: Sequence[Token], quotes: list[Quote], entailment: Entailment
) -> tuple[list[Quote], Judgement]:
    """The first choice of quotes that leaves no doubt, or else the one that says most, for or against."""
    judged = []
    for choice in _choices(claim, quotes):
        judged.append((choice, entailment.judge(_premise(choice), sentence)))
        if judged[-1][1].entailment >= SURE or (choice == quotes and judged[-1][1].contradiction >= SURE):
            break
    best = max(judged, key=lambda pair: pair[1].entailment)
    return best if best[1].entailment >= LIKELY else min(judged, key=lambda pair: pair[1].neutral)


def _choices(claim: Sequence[Token], quotes: list[Quote]) -> Iterator[list[Quote]]:
    """Those that hold its figures and names; all; and all with the sentences that may say what their "it" is."""
    needed = quotes
    for quote in quotes[:0:-1]:
        rest = [other for other in needed if other != quote]
        if not (missing_figures(claim, rest) or missing_name(claim, rest)):
            needed = rest
    if needed != quotes:
        yield needed
    yield quotes
    if neighbours := [quote for quote in quotes[0].neighbours() if quote not in quotes]:
        yield quotes + neighbours


def _premise(quotes: Sequence[Quote]) -> str:
    """In the pages' own order, each under its title."""
    parts = []
    ordered = sorted(quotes, key=lambda quote: (quote.passage.page_id, quote.passage.id, quote.index))
    for _, group in groupby(ordered, lambda quote: quote.passage.page_id):
        own = list(group)
        title, published = own[0].passage.title[:120], own[0].passage.published
        heading = f"{title} ({published[:4]})" if published else title
        parts += [f"{heading}:"] * bool(heading) + [quote.text for quote in own]
    return " ".join(parts)
