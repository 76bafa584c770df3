"""Score how well quotes support one statement: the judge's view, the words that they share, and each doubt."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from researcher.check import ties
from researcher.check.figures import is_worked_out
from researcher.check.quotes import Quote, Sources, premise_of
from researcher.check.statements import Statement
from researcher.models.small.readers import Judgement
from researcher.text.tokens import Token

UNSUPPORTED = "the sources do not say this"
SURE, CONTRADICTED = 4.0, 3.5  # The judge's log-odds.
CLOSE_SHARE = 0.7  # Of a statement's weighted words, in its quotes, for it to pass with no judge.
_LEAST_SHARE = 0.15
_CLAUSE_WORDS = 3

# The score is in the judge's log-odds, and a statement is kept from zero up.
Doubt = Literal["rival", "hedge", "force", "stray", "name", "invented"]
COSTS: dict[Doubt, float] = {"rival": 5, "hedge": 9, "force": 2, "stray": 5, "name": 1, "invented": 11}
_BASE, _SHARE_WEIGHT, _CONTRADICTION_WEIGHT, _OTHER_PAGE_COST = 2, 7, 5, 2
_NEW_WORD_COST, _FREE_WORDS = 8, 3
_NEAR_COPY, _FOLLOWS_ITS_QUOTE = 0.6, 0.3  # Likenesses.
_SURE_OF_A_COPY, _SURE_OF_A_COPY_ABROAD = 3.5, 6.8  # The multilingual judge is sure of almost any near copy.


@dataclass
class Support:
    statement: Statement
    quotes: list[Quote]
    translated: bool = False  # No words line up, so only figures, documents and the judge count.
    faults: list[str] = field(default_factory=list)  # These refuse it, whatever the judge says.
    doubts: dict[Doubt, str] = field(default_factory=dict)
    unsaid: list[Token] = field(default_factory=list)
    worked_out: list[Token] = field(default_factory=list)
    share: float = 0.0
    new_words: int = 0  # That neither the question nor any source has.
    judgement: Judgement | None = None

    @property
    def pair(self) -> tuple[str, str]:
        """What the judge reads. It can't convert amounts, so it gets each as the quotes write it."""
        statement, claim = self.statement, self.statement.in_full
        for figure in (token for token in statement.tokens if token.unit and not token.is_date):
            same = [t.text for quote in self.quotes for t in quote.tokens if t.unit and figure.agrees(t)]
            if same and _digits(figure.text) not in map(_digits, same):
                claim = claim.replace(figure.text, same[0])
        quoted = premise_of(self.quotes, dated=any(token.is_date for token in statement.tokens))
        return quoted, claim

    @property
    def likeness(self) -> float:
        """The share of the statement's pairs of adjacent words that its main quote has."""
        return self.quotes[0].likeness_to(self.statement.tokens) if self.quotes else 0

    @property
    def is_near_copy(self) -> bool:
        return self.likeness >= _NEAR_COPY

    @property
    def needs_judge(self) -> bool:
        """A copy needs none, and the judge can't do sums."""
        if self.faults:
            return False
        copied = self.statement.in_full.split() == self.quotes[0].text.split()
        return not ((copied or self.worked_out) and not self.objection)

    def object(self, doubt: Doubt, reason: str, *, certain: bool = False) -> None:
        if certain:
            self.faults.append(reason)
        else:
            self.doubts.setdefault(doubt, reason)

    @property
    def is_narrow(self) -> bool:
        return self.judgement is not None and self.judgement.entailment < (SURE if self.doubts else 0)

    @property
    def cited(self) -> tuple[Quote, ...]:
        """A quote that shares a single ordinary word with the statement shows the reader nothing."""

        def shows_a_part(quote: Quote) -> bool:
            held = {token for token in self.statement.content if token in quote.words}
            is_prose = len(quote.tokens) > _CLAUSE_WORDS
            return len(held) > 1 or any(token.values or (token.is_capitalised and is_prose) for token in held)

        if self.worked_out:
            return tuple(q for q in self.quotes if shows_a_part(q) or any(token.values for token in q.tokens))
        return tuple(self.quotes if self.translated else [*self.quotes[:1], *filter(shows_a_part, self.quotes[1:])])

    @property
    def objection(self) -> str:
        """Why the statement is refused, or "" if it is kept."""
        if self.faults:
            return self.faults[0]
        judgement = self.judgement
        doubt = next((self.doubts[kind] for kind in COSTS if kind in self.doubts), "")
        if judgement is None:
            return doubt or ("" if self.share >= CLOSE_SHARE else UNSUPPORTED)
        if self._score(judgement) >= 0:
            return ""
        if self.share < CLOSE_SHARE and not self.translated:  # One word is not why it failed.
            doubt = ""
        return doubt or ("the quotes say otherwise" if judgement.contradiction >= CONTRADICTED else UNSUPPORTED)

    def _score(self, judgement: Judgement) -> float:
        """Shared words speak for a rewording, but not for a copy with something changed, nor in another language."""
        judged = judgement.entailment - _CONTRADICTION_WEIGHT * max(judgement.contradiction, 0)
        in_english = self.statement.language == "en" and not self.translated
        if self.is_near_copy and self.doubts:
            return judged - (_SURE_OF_A_COPY if in_english else _SURE_OF_A_COPY_ABROAD)
        score = judged if judged >= SURE else judged - sum(COSTS[kind] for kind in self.doubts)
        if not in_english:
            return score
        other_pages = len({quote.page for quote in self.quotes}) - 1
        if len(self.quotes) > 1 and self.share == 1 and not (other_pages or self.doubts):
            return CONTRADICTED - judgement.contradiction  # The judge loses track of who is who between sentences.
        # A free rewording needs words of its own. One that follows its quote and still has many is embellishing it.
        embellishment = max(self.new_words - _FREE_WORDS, 0) * min(self.likeness / _FOLLOWS_ITS_QUOTE, 1)
        score += _BASE + _SHARE_WEIGHT * self.share
        return score - _OTHER_PAGE_COST * other_pages - _NEW_WORD_COST * embellishment


def examined(statement: Statement, quotes: list[Quote], sources: Sources, *, translated: bool = False) -> Support:
    if statement.labels and quotes:
        quotes = _for_cell(statement, quotes, sources)
    support = Support(statement, _with_dateline(statement, quotes, sources), translated)
    if not quotes:
        support.faults.append(UNSUPPORTED)
        return support
    for place, token in enumerate(statement.tokens):
        if token.kind == "figure":
            _examine_figure(support, place, sources)
    for place, token in enumerate(statement.tokens):  # After the figures, since a sum may bring another quote.
        if token.kind in ("word", "name") and not translated:
            _examine_word(support, place, sources)
    if stranger := ties.other_subject(statement, support.quotes, sources):
        name, certain = stranger
        support.object("stray", f"the quote's source does not mention {name}", certain=certain)
    years = {token.text for quote in quotes for token in quote.tokens if token.is_year}
    if statement.year and statement.year not in years and years - {token.text for token in statement.tokens}:
        support.faults.append(f"the quotes do not put it in {statement.year}")
    if not translated:
        _examine_wording(support, sources)
    return support


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _with_dateline(statement: Statement, quotes: list[Quote], sources: Sources) -> list[Quote]:
    """A page often gives its month and year once, far from what it reports."""
    for date in (token for token in statement.tokens if token.is_date):
        if quotes and not any(quote.knows(date) for quote in quotes):
            dated = [quote for quote in sources.pages[quotes[0].page] if date in quote.words]
            quotes = quotes + sorted(dated, key=lambda quote: len(quote.text))[:1]
    return quotes


def _for_cell(statement: Statement, quotes: list[Quote], sources: Sources) -> list[Quote]:
    """The main quote is the one with the cell's own words. One with only its headings must not lend it a subject."""
    cell = [token for token in statement.content if token not in statement.labels]
    held = {quote: sources.weight(token for token in cell if token in quote.words) for quote in quotes}
    quotes = sorted(quotes, key=lambda quote: -held[quote])
    if ties.names_another(statement.tokens, quotes[0], sources):
        return [quote for quote in quotes if held[quote]]
    return quotes


def _examine_figure(support: Support, place: int, sources: Sources) -> None:
    tokens, quotes = support.statement.tokens, support.quotes
    figure = tokens[place]
    known = any(quote.knows(figure) for quote in quotes)
    around = [quote for page in dict.fromkeys(quote.page for quote in quotes) for quote in sources.pages[page]]
    other = None if support.translated else ties.rival(tokens, place, around)
    if not known and (inputs := _inputs(figure, support.statement, quotes, sources)):
        support.quotes = inputs
        support.worked_out.append(figure)
    elif other:
        support.object("rival", f"it says {figure.text} where the source says {other.text}", certain=not known)
    elif not known:
        is_count = figure.text.isalpha() and not figure.is_date  # "Two" things that the page lists.
        support.object("name", f"{figure.text} is not in the quotes", certain=not is_count)
    elif not support.translated and ties.is_stray(tokens, place, quotes):
        borrowed = figure.is_year and not sources.mentions(figure, quotes[0].page)
        support.object("stray", f"the quotes give {figure.text} for something else", certain=borrowed)


def _examine_word(support: Support, place: int, sources: Sources) -> None:
    tokens, quotes = support.statement.tokens, support.quotes
    word, other = tokens[place], ties.rival(tokens, place, quotes)
    known = any(quote.knows(word) for quote in quotes)
    is_label = place < len(support.statement.labels)
    is_name = word.kind == "name"
    if not is_name and word.is_capitalised and sources.has_name(word) and support.statement.language != "de":
        is_name = sources.mentions(word) or ties.names_another(tokens, quotes[0], sources)
    if is_label and not (is_name and sources.mentions(word)):  # Such as "Fee" or "Launch Date".
        return
    if not known:
        support.unsaid.append(word)
    if is_label and word not in quotes[0].words and ties.names_another(tokens, quotes[0], sources):
        certain = ties.has_own_amount(word, tokens, sources)
        support.object("stray", f"the quote is not about {word.text}", certain=certain)
    elif other:
        support.object("rival", f"it says {word.text} where the quote says {other.text}")
    elif is_name and not known:
        support.object("name", f"{word.text} is not in the quotes")


def _examine_wording(support: Support, sources: Sources) -> None:
    statement, quotes = support.statement, support.quotes
    if ties.drops_hedge(statement.tokens, quotes[0]):
        support.object("hedge", "it states as certain what the quote only suggests")
    if change := ties.changed_force(statement.tokens, quotes[0]):
        support.object("force", change)
    # A rewording changes a word here and there. An invention adds several in a row, and not the user's own.
    added = [token for token in support.unsaid if not any(map(token.agrees, statement.asked))]
    support.new_words = sum(not sources.mentions(token) for token in added)
    if any(new and len(list(run)) >= _CLAUSE_WORDS for new, run in groupby(statement.content, added.__contains__)):
        support.object("invented", UNSUPPORTED)
    said = [token for token in statement.content if token not in statement.labels or token in support.unsaid]
    asked = [token for token in statement.topic if statement.frame and token not in statement.content]
    lacking = [*support.unsaid, *(token for token in asked if not any(quote.knows(token) for quote in quotes))]
    support.share = 1 - sources.weight(lacking) / (sources.weight([*said, *asked]) or 1)
    if support.share < _LEAST_SHARE:
        support.faults.append(UNSUPPORTED)


def _inputs(figure: Token, statement: Statement, quotes: list[Quote], sources: Sources) -> list[Quote] | None:
    """The quotes from which code can work the figure out. The second input may be in one that adds no words."""
    words = [token for token in statement.content if token.kind != "figure"]
    others = [q for q in sources.quotes if q not in quotes and any(t.kind == "figure" for t in q.tokens)]
    others.sort(key=lambda quote: -sources.weight(token for token in words if token in quote.words))
    for own in (quotes, *([*quotes, other] for other in others[:2] if any(token in other.words for token in words))):
        if is_worked_out(figure, statement.text, statement.tokens, [token for quote in own for token in quote.tokens]):
            return own
    return None
