"""Choose the few stored sentences that together say the most of what a sentence says."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from researcher.evidence.check.tokens import Token, tokenise
from researcher.evidence.passages import Passage
from researcher.evidence.small_models.readers import Embedder
from researcher.language import language_of

MOST_QUOTES = 4
_LEAST_GAIN = 0.08  # Of a sentence's weight, for one more quote to be worth the reader's time.


@dataclass(frozen=True)
class Quote:
    passage: Passage
    index: int  # Among the passage's sentences.
    language: str

    @property
    def text(self) -> str:
        return self.passage.sentences[self.index]

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenise(self.text, self.language)

    @cached_property
    def title_tokens(self) -> list[Token]:
        return tokenise(self.passage.title, self.language)

    def has(self, token: Token) -> bool:
        return any(token.agrees(other) for other in self.tokens)


def quotes_in(passages: Iterable[Passage]) -> list[Quote]:
    found = []
    for passage in passages:
        language = language_of(passage.text)
        found += [Quote(passage, index, language) for index in range(len(passage.sentences))]
    return found


class QuoteFinder:
    def __init__(self, passages: Iterable[Passage]) -> None:
        self.quotes = quotes_in(passages)
        self._counts = Counter(key for quote in self.quotes for key in {token.key for token in quote.tokens})

    def by_words(self, claim: Sequence[Token]) -> tuple[list[Quote], float]:
        """The quotes, and the share of the sentence's weight that they and their pages' titles hold."""
        weights = {token: self._weight(token) for token in claim if token.is_content}
        total = sum(weights.values())
        held = {quote: {token for token in weights if quote.has(token)} for quote in self.quotes}
        pairs = _pairs(claim)
        chosen: list[Quote] = []
        missing = set(weights)

        def gain(quote: Quote) -> float:
            new = held[quote] & missing
            # A stray word that an unrelated sentence happens to have is no support.
            near = any(quote.passage.id == other.passage.id for other in chosen)
            if chosen and not near and len(held[quote]) < 2:
                return 0
            in_order = len(pairs & _pairs(quote.tokens)) / (len(pairs) or 1)
            return sum(weights[token] for token in new) / total * (1 + in_order) * (1.3 if near else 1)

        while missing and held and len(chosen) < MOST_QUOTES:
            best = max(held, key=gain)
            essential = any(token.kind != "word" for token in held[best] & missing)
            if not gain(best) or (chosen and gain(best) < _LEAST_GAIN and not essential):
                break
            chosen.append(best)
            missing -= held[best]
        missing = {t for t in missing if not any(t.agrees(word) for quote in chosen for word in quote.title_tokens)}
        return chosen, 1 - sum(weights[token] for token in missing) / total if chosen else 0.0

    def by_meaning(self, sentence: str, claim: Sequence[Token], embedder: Embedder) -> tuple[list[Quote], float]:
        """The quotes closest in meaning in any language, and how close they come."""
        figures = [token for token in claim if token.kind == "figure"]

        def merit(quotes: list[Quote]) -> tuple[int, float]:
            found = sum(any(quote.has(figure) for quote in quotes) for figure in figures)
            return found, embedder.similarity(sentence, " ".join(quote.text for quote in quotes))

        nearest = sorted(self.quotes, key=lambda quote: -embedder.similarity(sentence, quote.text))[:5]
        chosen = nearest[:1]
        while 0 < len(chosen) < MOST_QUOTES - 1:
            wider = max(([*chosen, quote] for quote in nearest if quote not in chosen), key=merit, default=chosen)
            if merit(wider) <= (merit(chosen)[0], merit(chosen)[1] + 0.02):
                break
            chosen = wider
        return chosen, merit(chosen)[1]

    def _weight(self, token: Token) -> float:
        return 1 + 1 / math.sqrt(self._counts[token.key] or 1)


def _pairs(tokens: Sequence[Token]) -> set[tuple[str, str]]:
    return {(first.key, second.key) for first, second in zip(tokens, tokens[1:], strict=False)}
