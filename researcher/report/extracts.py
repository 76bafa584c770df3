"""The sources' own sentences that best answer a question, chosen without the main model."""

from collections.abc import Iterator, Sequence

from researcher.evidence.check import Quote
from researcher.evidence.check.quotes import quotes_in
from researcher.evidence.passages import ends_sentence
from researcher.evidence.ranking import Ranked
from researcher.evidence.terms import key_terms, terms

_LEAST_TERMS = 6


def best_quotes(question: str, ranked: Sequence[Ranked]) -> Iterator[Quote]:
    """One from each passage, in the passages' order."""
    wanted = set(key_terms(question))
    for item in ranked:
        quotes = quotes_in([item.passage])
        whole = [quote for quote in quotes if ends_sentence(quote.text) and len(terms(quote.text)) >= _LEAST_TERMS]
        if whole:
            yield max(whole, key=lambda quote: len(wanted.intersection(terms(quote.text))))
