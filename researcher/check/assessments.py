"""An assessment rests on findings: it adds no name or figure to them, and contradicts none."""

from collections.abc import Sequence
from dataclasses import replace

from researcher.check import kinds
from researcher.check.figures import is_worked_out
from researcher.check.quotes import Quote, Sources, premise_of
from researcher.check.statements import Statement
from researcher.check.support import CONTRADICTED
from researcher.check.verdicts import Finding
from researcher.models.small.readers import Judge, Judgement
from researcher.text.passages import Passage
from researcher.text.tokens import Token

_IS_OPINION = "This is an opinion."
_OPINION = 0.4  # Log-odds.
_TALLIED_SHARE = 0.5
_MOST_FINDINGS, _AS_CLOSE = 4, 0.4


class Grounds(Sources):
    """Findings as sources, each a page of its own."""

    def __init__(self, findings: Sequence[Finding], left_open: Sequence[str] = ()) -> None:
        self.findings = [finding for finding in findings if finding.quotes] + [Finding(text, ()) for text in left_open]
        super().__init__(Passage(number, number, finding.text) for number, finding in enumerate(self.findings))

    def behind(self, quotes: Sequence[Quote]) -> list[Quote]:
        return [quote for own in quotes for quote in self.findings[own.page].quotes]

    def told_of(self, unknowns: Sequence[Quote]) -> list[Quote]:
        """For each, the finding on the same matter: the one that shares most of its words, if any does."""
        found = [quote for quote in self.quotes if self.findings[quote.page].quotes]
        shares = (
            {q: self.weight(t for t in u.tokens if t.is_content and t in q.words) for q in found} for u in unknowns
        )
        return [max(shared, key=shared.__getitem__) for shared in shares if any(shared.values())]

    def sums_for(self, statement: Statement) -> list[Quote]:
        """Those whose result it gives. A bare sum shares no word with it."""
        sums = [quote for quote in self.quotes if self.findings[quote.page].is_sum]
        return [quote for quote in sums if any(_is_result(f, statement, quote) for f in statement.own_numerals)]

    def closest(self, statement: Statement) -> list[Quote]:
        """Its sums, or those that share most of its words, or the first few for a verdict that shares none."""
        if sums := self.sums_for(statement):
            return sums
        shared = {quote: self.weight(t for t in statement.content if t in quote.words) for quote in self.quotes}
        ranked = sorted(self.quotes, key=lambda quote: -shared[quote])
        return [quote for quote in ranked if shared[quote] >= _AS_CLOSE * shared[ranked[0]]][:_MOST_FINDINGS]


def reads_as_assessment(statement: Statement, closest: Sequence[Quote], judge: Judge | None, *, tagged: bool) -> bool:
    """Words of judgement that it took from its closest quotes are a source's, and not the model's own."""
    text, quoted = statement.text, "" if tagged else " ".join(quote.text for quote in closest).lower()
    tallies, judges = (any(m[0].lower() not in quoted for m in k.finditer(text)) for k in (kinds.TALLY, kinds.OPINION))
    narrates = statement.language == "en" and bool(kinds.EVENT.search(text))
    if tallies or (judges and (tagged or not narrates)):
        return True
    if not tagged or statement.own_numerals or narrates:
        return False
    return not judge or judge.judgements([(statement.text, _IS_OPINION)])[0].entailment >= _OPINION


def objection(statement: Statement, grounds: Grounds, asked: Sequence[Token], judge: Judge | None) -> str:
    """Why the findings do not bear an assessment out, or "" if they do."""
    if not grounds.quotes:
        return "it is a judgement that rests on no finding"
    closest = grounds.closest(statement)
    cited = grounds.behind(grounds.quotes)

    def is_given(token: Token) -> bool:
        return grounds.mentions(token) or any(quote.knows(token) for quote in cited)

    for token in statement.content:
        if is_given(token) or any(map(token.agrees, asked)):
            continue
        if token.kind == "name":
            return f"{token.text} is not in the findings that it rests on"
        if token.kind == "figure":
            counts = token.text.isalpha() and not token.is_date and min(token.amounts) <= len(grounds.quotes)
            inputs = [other for quote in closest for other in quote.tokens]
            is_a_result = any(_is_result(token, statement, quote) for quote in grounds.sums_for(statement))
            if not (counts or is_a_result or is_worked_out(token, statement.text, statement.tokens, inputs)):
                return f"{token.text} is not in the findings that it rests on"
    words = [token for token in statement.content if token.kind == "word"]
    is_tally = kinds.TALLY.search(statement.text) and not kinds.OPINION.search(statement.text)
    compares = sum(any(t.kind == "figure" for t in quote.tokens) for quote in grounds.quotes) > 1
    if is_tally and (len(grounds.quotes) < 2 or sum(map(is_given, words)) + compares < _TALLIED_SHARE * len(words)):
        return "the findings do not say this"
    is_judged = statement.content and not grounds.sums_for(statement)  # The judge can't do sums.
    if judge and is_judged and judged(statement.text, closest, judge).contradiction >= CONTRADICTED:
        return "it contradicts the findings"
    return ""


def _is_result(figure: Token, statement: Statement, worked: Quote) -> bool:
    """A sum's result has no unit of its own."""
    return is_worked_out(figure, "", statement.tokens, [replace(worked.tokens[-1], unit=figure.unit)])


def judged(text: str, findings: Sequence[Quote], judge: Judge) -> Judgement:
    return judge.judgements([(premise_of(findings), text)])[0]
