"""Decide whether stored passages support a sentence."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from researcher.evidence.check.conflicts import departure, negation_fault
from researcher.evidence.check.quotes import Quote, QuoteFinder
from researcher.evidence.check.tokens import Token, tokenise
from researcher.evidence.passages import Passage
from researcher.evidence.small_models import SmallModels
from researcher.evidence.small_models.readers import Embedder, Entailment, Judgement
from researcher.language import language_of

# The share of a sentence's weighted words that its quotes must hold...
WORDS_ALONE = 0.75  # ...when no model can judge its meaning,
WORDS_UNCONTRADICTED = 0.8  # ...when the entailment model merely finds no contradiction,
WORDS_ENTAILED = 0.25  # ...and when it finds that the sentence follows.
ENTAILED = 0.5
CONTRADICTED = 0.5
SAME_MEANING = 0.7  # The cosine between a translation and its quotes.
LONGEST_CLAIM = 1500
_UNSUPPORTED = "the quotes do not say this"
_CYRILLIC = dict(zip("абвгдеёжзийклмнопрстуфхцчшщыэюя", "abvgdeejziiklmnoprstufhccssieua", strict=True))


@dataclass(frozen=True)
class Verdict:
    quotes: tuple[Quote, ...]  # The closest ones, even when there is a fault.
    fault: str | None
    closeness: float = 0.0


class Checker:
    """Checks sentences against one set of passages."""

    def __init__(self, passages: Iterable[Passage], small_models: SmallModels) -> None:
        self._finder = QuoteFinder(passages)
        self._small_models = small_models

    def check(self, sentence: str) -> Verdict:
        if len(sentence) > LONGEST_CLAIM:
            return Verdict((), "it is too long to check")
        language = language_of(sentence)
        claim = tokenise(sentence, language)
        quotes, share = self._finder.by_words(claim)
        languages = {quote.language for quote in quotes or self._finder.quotes}
        verdict = self._same_language(sentence, claim, quotes, share, languages | {language} == {"en"})
        foreign = any(quote.language != language for quote in self._finder.quotes)
        translated = foreign and (language != "en" or "en" not in languages)
        reworded = language != "en" and verdict.fault == _UNSUPPORTED
        if verdict.fault and (reworded or (translated and share < WORDS_ALONE)):
            if embedder := self._small_models.embedder():
                return self._by_meaning(sentence, language, claim, embedder)
        return verdict

    def _same_language(
        self, sentence: str, claim: list[Token], quotes: list[Quote], share: float, english: bool
    ) -> Verdict:
        if not quotes:
            return Verdict((), _UNSUPPORTED)
        if _is_copied(sentence, quotes[0].text):
            return Verdict((quotes[0],), None, 1.0)
        worded = [quote.tokens for quote in quotes]
        fault = (
            _missing_figure(claim, quotes)
            or _missing_name(claim, quotes)
            or departure(claim, worded)
            or negation_fault(claim, worded)
        )
        if not fault:
            if english and share >= WORDS_ENTAILED and (entailment := self._small_models.entailment()):
                quotes, judgement = self._judged(sentence, quotes, entailment)
                if judgement.contradicts >= CONTRADICTED:
                    fault = "the quotes say otherwise"
                elif judgement.entails < ENTAILED and share < WORDS_UNCONTRADICTED:
                    fault = _UNSUPPORTED
            elif share < WORDS_ALONE:
                fault = _UNSUPPORTED
        return Verdict(tuple(quotes), fault, share)

    def _judged(self, sentence: str, quotes: list[Quote], entailment: Entailment) -> tuple[list[Quote], Judgement]:
        """Tries the quotes alone, then with the sentence before the first, which says what "it" or "they" is."""
        judgement = entailment.judge(_premise(quotes), sentence)
        first = quotes[0]
        lead_in = Quote(first.passage, first.index - 1, first.language)
        if judgement.entails < ENTAILED and first.index and lead_in not in quotes:
            wider = entailment.judge(_premise([*quotes, lead_in]), sentence)
            if wider.entails >= ENTAILED:
                return [*quotes, lead_in], wider
        return quotes, judgement

    def _by_meaning(self, sentence: str, language: str, claim: list[Token], embedder: Embedder) -> Verdict:
        quotes, similarity = self._finder.by_meaning(sentence, claim, embedder)
        if similarity < SAME_MEANING:
            return Verdict(tuple(quotes), _UNSUPPORTED, similarity / 2)
        fault = (
            _missing_figure(claim, quotes)
            or _untranslatable_name(claim, quotes, embedder)
            or _translated_negation(claim, language, quotes)
        )
        return Verdict(tuple(quotes), fault, similarity)


def _is_copied(sentence: str, quote: str) -> bool:
    return sentence.split() == quote.split()


def _premise(quotes: Sequence[Quote]) -> str:
    return " ".join(quote.text for quote in sorted(quotes, key=lambda quote: (quote.passage.id, quote.index)))


def _context(quotes: Sequence[Quote]) -> list[Token]:
    """The quotes' words with their pages' titles, which name what a page's "it" is."""
    return [token for quote in quotes for token in (*quote.tokens, *quote.title_tokens)]


def _missing_figure(claim: Sequence[Token], quotes: Sequence[Quote]) -> str | None:
    context = _context(quotes)
    has_percent = any("%" in quote.passage.text for quote in quotes) or any(t.unit == "percent" for t in context)
    for figure in claim:
        if figure.kind == "figure":
            if not any(figure.agrees(token) for token in context) or (figure.unit == "percent" and not has_percent):
                return f"{figure.text} is not in the quotes"
    return None


def _missing_name(claim: Sequence[Token], quotes: Sequence[Quote]) -> str | None:
    context = _context(quotes)
    theirs, ours = _initials(context), _initials(claim)
    abbreviations = [token.text for token in context if len(token.text) > 1 and token.text.isupper()]
    for name in claim:
        if name.kind == "name" and not any(name.agrees(token) for token in context):
            spelt_out = name.text.isupper() and len(name.text) > 1 and name.text in theirs
            shortened = any(short in ours and name.text[0] in short for short in abbreviations)
            if not (spelt_out or shortened):
                return f"{name.text} is not in the quotes"
    return None


def _initials(tokens: Sequence[Token]) -> str:
    return "".join(token.text[0] if token.text[0].isupper() else " " for token in tokens if token.is_content)


def _untranslatable_name(claim: Sequence[Token], quotes: Sequence[Quote], embedder: Embedder) -> str | None:
    context = _context(quotes)
    theirs = {token.text for token in context if token.text[0].isupper()}
    if not all(any(token.text[0].isupper() for token in quote.tokens) for quote in quotes):
        return None  # A script without capitals shows no names to compare with.
    for name in (token.text for token in claim if token.kind == "name"):
        alike = any(SequenceMatcher(None, _latin(name), _latin(other)).ratio() >= 0.55 for other in theirs)
        if not alike and not any(embedder.similarity(name, t.text) >= SAME_MEANING for t in context if t.is_content):
            return f"{name} is not in the quotes"
    return None


def _latin(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.lower())
    return "".join(_CYRILLIC.get(letter, letter) for letter in letters if letter.isalpha())


def _translated_negation(claim: Sequence[Token], language: str, quotes: Sequence[Quote]) -> str | None:
    if any(token.kind == "negation" for token in claim):
        return None if language == "zh" else negation_fault(claim, [quote.tokens for quote in quotes])
    denied = all(quote.language != "zh" and any(t.kind == "negation" for t in quote.tokens) for quote in quotes)
    return "it leaves out the quote's negation" if denied else None
