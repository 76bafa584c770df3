"""The sources' own sentences that best answer a question, chosen without the main model."""

from collections.abc import Sequence

from researcher.evidence.check import Quote
from researcher.evidence.check.quotes import quotes_in
from researcher.evidence.passages import ends_sentence
from researcher.evidence.ranking import Ranked, Ranker
from researcher.evidence.terms import key_terms, terms

_PASSAGES = 8
_LEAST_TERMS = 6
_SENTENCE_WEIGHT = 0.15


def best_quotes(question: str, ranked: Sequence[Ranked], ranker: Ranker) -> list[Quote]:
    """Whole sentences, by their passage's rank and their own relevance."""
    wanted = set(key_terms(question))
    merits = {}
    for item in ranked[:_PASSAGES]:
        for quote in quotes_in([item.passage]):
            if ends_sentence(quote.text) and len(terms(quote.text)) >= _LEAST_TERMS and "?" not in quote.text[-2:]:
                relevance = ranker.relevance(question, item.passage, quote.text)
                held = len(wanted.intersection(terms(quote.text))) / (len(wanted) or 1)
                merits[quote] = item.score + (held if relevance is None else _SENTENCE_WEIGHT * relevance)
    return sorted(merits, key=lambda quote: -merits[quote])
