"""Decide whether stored passages support a sentence."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from researcher.evidence.check.conflicts import departure, is_hedged, negation_fault, translated_negation_fault
from researcher.evidence.check.details import (
    is_rounded,
    is_worked_out,
    misplaced_figure,
    missing_figures,
    missing_name,
    missing_translated_name,
)
from researcher.evidence.check.quotes import Quote, QuoteFinder
from researcher.evidence.check.tokens import Token, tokenise
from researcher.evidence.check.vocabulary import CERTAINTIES, CONJUNCTIONS
from researcher.evidence.passages import Passage, ends_sentence
from researcher.evidence.small_models import SmallModels
from researcher.evidence.small_models.readers import Embedder, Entailment, Judgement
from researcher.evidence.terms import terms
from researcher.language import language_of
from scraper.urls import urls_in

# The share of a sentence's weighted words that its quotes must hold...
WORDS_ALONE = 0.75  # ...when no model can judge its meaning,
WORDS_UNCONTRADICTED = 0.8  # ...when the entailment model merely finds no contradiction,
WORDS_SCATTERED = 0.65  # ...the same, in a long sentence whose own words never run to a clause,
WORDS_WORKED_OUT = 0.5  # ...when it rounds, adds or subtracts their figures,
WORDS_ENTAILED = 0.2  # ...and when the model finds that the sentence follows.
ENTAILED, CONTRADICTED = 0.5, 0.5
SAME_MEANING = 0.63  # The cosine between a translation and its quotes.
LONG_CLAIM_WORDS, CLAUSE_WORDS, ECHOED_WORDS = 10, 3, 2
FOREIGN_SHARE = 0.25
LONGEST_CLAIM = 1500
_CLAUSE_BREAK = re.compile(r", (?:and|but) |; ")
_UNSUPPORTED = "the quotes do not say this"


@dataclass(frozen=True)
class Verdict:
    quotes: tuple[Quote, ...]  # The closest ones, even when there is a fault.
    fault: str | None
    closeness: float = 0.0


class Checker:
    """Checks sentences against one set of passages."""

    def __init__(self, passages: Iterable[Passage], small_models: SmallModels, question: str = "") -> None:
        self._asked = frozenset(terms(question))
        self._finder = QuoteFinder(passages)
        self._small_models = small_models

    def check(self, sentence: str) -> Verdict:
        if len(sentence) > LONGEST_CLAIM:
            return Verdict((), "it is too long to check")
        if copied := next((quote for quote in self._finder.quotes if quote.text.split() == sentence.split()), None):
            return Verdict((copied,), None, 1.0)
        if any(all(url not in quote.text for quote in self._finder.quotes) for url in urls_in(sentence)):
            return Verdict((), "its link is not in the quotes")
        language = language_of(sentence)
        claim = tokenise(sentence, language)
        quotes, share = self._finder.by_words(claim)
        verdict = self._by_words(sentence, language, claim, quotes, share)
        # One stray foreign passage is not worth loading, or downloading, the largest of the small models.
        foreign = sum(quote.language != language for quote in self._finder.quotes)
        translated = foreign > FOREIGN_SHARE * len(self._finder.quotes) and share < WORDS_ALONE
        reworded = language != "en" and verdict.fault == _UNSUPPORTED
        if verdict.fault and (translated or reworded) and (embedder := self._small_models.embedder()):
            return self._by_meaning(sentence, language, claim, embedder)
        return verdict

    def _by_words(self, sentence: str, language: str, claim: list[Token], quotes: list[Quote], share: float) -> Verdict:
        if not quotes:
            return Verdict((), _UNSUPPORTED)
        worded = [quote.tokens for quote in quotes]
        unquoted = missing_figures(claim, quotes)
        rounded = [figure for figure in unquoted if is_rounded(figure, claim, quotes)]
        worked_out = [figure for figure in unquoted if figure not in rounded and is_worked_out(figure, claim, quotes)]
        absent = next((f for f in unquoted if f not in rounded + worked_out), None) or missing_name(claim, quotes)
        claim = [token for token in claim if token not in unquoted]
        if fault := _absence(absent) or departure(claim, worded) or negation_fault(claim, worded):
            return Verdict(tuple(quotes), fault, share)
        if figure := misplaced_figure(claim, quotes):
            return Verdict(tuple(quotes), f"the quotes give {figure.text} for something else", share)
        if any(_is_namesake(quote, claim, quotes) for quote in quotes[1:]):
            return Verdict(tuple(quotes), "it takes a name from a page about something else", share)
        if worked_out:  # The entailment model can't add up.
            close = share >= WORDS_WORKED_OUT and self._follows_wording(claim, quotes)
            return Verdict(tuple(quotes), None if close else _UNSUPPORTED, share)
        english = language == "en" and all(quote.language == "en" for quote in quotes)
        if not (english and share >= WORDS_ENTAILED and (entailment := self._small_models.entailment())):
            close = share >= (WORDS_WORKED_OUT if rounded else WORDS_ALONE) and self._follows_wording(claim, quotes)
            return Verdict(tuple(quotes), None if close else _UNSUPPORTED, share)
        quotes, judgement = _judged(sentence, quotes, entailment)
        if judgement.contradicts >= CONTRADICTED:
            fault = "the quotes say otherwise"
        elif len(quotes) > 1 and not all(
            _clause_holds(c, quotes, entailment) for c in _CLAUSE_BREAK.split(sentence)[1:]
        ):
            fault = _UNSUPPORTED
        elif judgement.entails < ENTAILED:
            least = WORDS_SCATTERED if sum(t.is_content for t in claim) >= LONG_CLAIM_WORDS else WORDS_UNCONTRADICTED
            if share < least or _is_stitched(claim, quotes) or not self._follows_wording(claim, quotes):
                fault = _UNSUPPORTED
        else:
            quotes = _pruned(sentence, claim, quotes, entailment)
        return Verdict(tuple(quotes), fault, share)

    def _follows_wording(self, claim: Sequence[Token], quotes: Sequence[Quote]) -> bool:
        """What a sentence must satisfy when no model vouches for its meaning."""
        content = [token for token in claim if token.is_content]
        # A rewording changes a word here and there. An invention adds several in a row, often from the question.
        for found, run in groupby(content, lambda token: any(quote.knows(token) for quote in quotes)):
            gap = [token.key for token in run]
            if not found and quotes[0].language not in ("zh", "ja"):
                echoed = sum(key in self._asked for key in gap)
                if len(gap) >= CLAUSE_WORDS or echoed >= ECHOED_WORDS:
                    return False
        return not _overstates(claim, quotes) and all(_is_attached(quote, content, quotes) for quote in quotes[1:])

    def _by_meaning(self, sentence: str, language: str, claim: list[Token], embedder: Embedder) -> Verdict:
        quotes, similarity = self._finder.by_meaning(sentence, claim, embedder)
        if similarity < SAME_MEANING:
            return Verdict(tuple(quotes), _UNSUPPORTED, similarity / 2)
        absent = next(iter(missing_figures(claim, quotes)), None) or missing_translated_name(claim, quotes, embedder)
        fault = _absence(absent)
        # Chinese has its "not" inside many words that deny nothing.
        if not fault and "zh" not in {language, *(quote.language for quote in quotes)}:
            fault = translated_negation_fault(claim, [quote.tokens for quote in quotes])
        return Verdict(tuple(quotes), fault, similarity)


def _absence(token: Token | None) -> str | None:
    return f"{token.text} is not in the quotes" if token else None


def _judged(sentence: str, quotes: list[Quote], entailment: Entailment) -> tuple[list[Quote], Judgement]:
    """Tries the quotes as chosen, then with a neighbour of the first, which may say what its "it" is."""
    judgement = entailment.judge(_premise(quotes), sentence)
    if judgement.entails < ENTAILED and judgement.contradicts < CONTRADICTED:
        for neighbour in quotes[0].neighbours():
            if neighbour not in quotes:
                wider = entailment.judge(_premise([*quotes, neighbour]), sentence)
                if wider.entails >= ENTAILED:
                    return [*quotes, neighbour], wider
    return quotes, judgement


def _clause_holds(clause: str, quotes: Sequence[Quote], entailment: Entailment) -> bool:
    """A true first half can carry a false second half past the entailment model, so later clauses stand alone."""
    content = [token for token in tokenise(clause, "en") if token.is_content]
    in_one_quote = any(sum(map(quote.knows, content)) >= WORDS_ALONE * len(content) for quote in quotes)
    return in_one_quote or any(entailment.judge(quote.text, clause).entails >= ENTAILED for quote in quotes)


def _pruned(sentence: str, claim: Sequence[Token], quotes: list[Quote], entailment: Entailment) -> list[Quote]:
    """Without the quotes that only happened to share a word."""
    for quote in quotes[:0:-1]:
        rest = [other for other in quotes if other != quote]
        details_kept = not (missing_figures(claim, rest) or missing_name(claim, rest))
        if details_kept and entailment.judge(_premise(rest), sentence).entails >= ENTAILED:
            quotes = rest
    return quotes


def _premise(quotes: Sequence[Quote]) -> str:
    return " ".join(quote.text for quote in sorted(quotes, key=lambda quote: (quote.passage.id, quote.index)))


def _is_stitched(claim: Sequence[Token], quotes: Sequence[Quote]) -> bool:
    """One statement made from several pages' words, rather than several statements side by side."""
    pages = {quote.passage.original_id or quote.passage.page_id for quote in quotes}
    return len(pages) > 1 + sum(token.text.lower() in CONJUNCTIONS for token in claim)


def _is_attached(quote: Quote, claim: Sequence[Token], quotes: Sequence[Quote]) -> bool:
    """A quote that lends only a name, as a line-up or a menu can, says nothing about what that name did."""
    lent = [token for token in claim if quote.has(token)]
    if any(token.kind == "word" for token in lent) or all(token.kind == "figure" for token in lent):
        return True
    return ends_sentence(quote.text) and any(o.passage.id == quote.passage.id and o != quote for o in quotes)


def _is_namesake(quote: Quote, claim: Sequence[Token], quotes: Sequence[Quote]) -> bool:
    """Another page lends nothing but names, and the other quotes never mention what that page is about."""
    others = [other for other in quotes if other.passage.page_id != quote.passage.page_id]
    if quotes[0] not in others or any(token.kind == "word" and quote.has(token) for token in claim):
        return False
    subject = [token for token in tokenise(quote.passage.title, quote.language) if token.is_content]
    return not all(any(other.knows(token) for other in others) for token in subject)


def _overstates(claim: Sequence[Token], quotes: Sequence[Quote]) -> bool:
    said = {token.key for quote in quotes for token in quote.tokens}
    certain = any(token.text.lower() in CERTAINTIES and token.key not in said for token in claim)
    return certain and any(is_hedged(quote.tokens) for quote in quotes)
