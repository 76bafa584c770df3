"""Judge search hits before their pages are fetched."""

from collections.abc import Sequence

from researcher.text.language import language_of
from researcher.text.names import names_in
from researcher.text.terms import key_terms, terms
from scraper.records import Hit

_LEAST_SNIPPET_TERMS = 12  # A shorter snippet proves nothing.
_MOST_OF_THE_QUERY = 0.5
_TRUSTED_RANKS = 3  # A snippet can miss the page's best part, or name the subject in another form.


def by_promise(hits: Sequence[Hit], query: str, question: str, first_rank: int) -> list[tuple[int, Hit]]:
    """Each with its rank, best first: by that rank, and by how much of the query its snippet holds.

    The web's first hits are kept whatever their snippets say. Not so a planned query's, which may have drifted and
    whose ranks start lower, nor a scholarly engine's, which answers even what no paper is about.
    """
    wanted = set(key_terms(query))

    def promise(ranked: tuple[int, Hit]) -> float:
        rank, hit = ranked
        held = len(wanted.intersection(terms(f"{hit.title} {hit.snippet}"))) / (len(wanted) or 1)
        return held + 1 / (1 + (rank - first_rank) / 3)

    relevant = (
        (rank, hit)
        for rank, hit in enumerate(hits, first_rank)
        if (rank < _TRUSTED_RANKS and not hit.paper) or not is_beside_the_point(hit, query, question)
    )
    return sorted(relevant, key=promise, reverse=True)


def is_beside_the_point(hit: Hit, query: str, question: str) -> bool:
    """Whether it has none of the names being researched, and little else of the query."""
    shown = terms(f"{hit.title} {hit.snippet}")
    if len(shown) < _LEAST_SNIPPET_TERMS or language_of(hit.snippet) != language_of(query):
        return False
    wanted, said = set(key_terms(query)), {*shown, *terms(hit.url)}
    names = [*names_in(question), *(word for word in query.split() if word[0].isupper())]
    subject = key_terms(" ".join(names)) if names_in(question) else [*wanted, *key_terms(question)]
    return said.isdisjoint(subject) and len(wanted & said) < _MOST_OF_THE_QUERY * len(wanted)
