"""Decide what a sentence is, and whether stored passages support it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from researcher.check import kinds
from researcher.check.appeal import Case, Hearing
from researcher.check.assessments import Grounds, judged, objection, reads_as_assessment
from researcher.check.dates import is_implied, with_datelines
from researcher.check.disputes import dispute_of
from researcher.check.quotes import TITLE, Quote, Sources
from researcher.check.statements import Statement, language_in, statements_in
from researcher.check.support import CLOSE_SHARE, CONTRADICTED, SURE, UNSUPPORTED, Support, examined
from researcher.check.ties import other_subject
from researcher.check.unknowns import answer_to
from researcher.check.verdicts import Claim, Finding, Kind, Verdict
from researcher.models.small import SmallModels
from researcher.text.language import language_of
from researcher.text.passages import Passage, ends_sentence, is_question
from researcher.text.tokens import Token, tokenise
from scraper.urls import urls_in

LONGEST_CLAIM = 1500
_FOREIGN_SHARE = 0.25  # One stray foreign passage is not worth downloading the largest of the small models.
_MOST_CITED = 6
_HEADING_DATE = re.compile(r" \(\d{4}-\d\d-\d\d\)$")
_TITLE_WORDS = 5  # Fewer may be the answer itself, such as a film's name.
_PASSAGES_HEARD, _FINDINGS_HEARD = (8, 30), (40, 150)  # At first, and before a refusal stands.


class Checker:
    """Checks a model's sentences against the passages that it was shown."""

    def __init__(
        self,
        passages: Iterable[Passage],
        small_models: SmallModels,
        question: str = "",
        search: Callable[[str], Sequence[Passage]] | None = None,
    ) -> None:
        passages = list(passages)
        self._sources, self._small_models, self._question = Sources(passages), small_models, question
        self._asked = tokenise(question, language_of(question))
        self._search = search or (lambda query: passages)

    def check(self, claim: Claim, findings: Sequence[Finding] = ()) -> Verdict:
        text, quotes = claim.text.strip(), self._sources.quotes
        if len(text) > LONGEST_CLAIM:
            return Verdict("refused", reason="it is too long to check", is_final=True)
        if any(all(url not in quote.text for quote in quotes) for url in urls_in(text)):
            return Verdict("refused", reason="its link is not in the sources", is_final=True)
        if not claim.headings and self._is_filler(text):
            return Verdict("filler")
        language, grounds = language_in(claim, self._question), Grounds(findings)
        opening = None if claim.headings else kinds.VERDICT.match(text)
        if opening and not text[opening.end() :]:
            return self._bare_verdict(opening["firm"], grounds, language)
        statements = statements_in(text[opening.end() :] if opening else text, claim, self._question, language)
        unknowns = _unknowns_among(statements, tagged=claim.marked == "unknown")
        verdicts = [self._unknown(statement, claim.section) for statement in unknowns]
        lacking = tuple(s.text for s, verdict in zip(unknowns, verdicts, strict=True) if verdict.kind == "unknown")
        verdicts += self._stated([s for s in statements if s not in unknowns], claim, grounds)
        verdict = replace(_joined(verdicts, text, hedged=bool(opening and not opening["firm"])), unknowns=lacking)
        if verdict.kind == "assessment" and not (claim.marked or claim.restates or opening):
            verdict = replace(verdict, is_presumed=True)
        leads_on = is_question(text) or text.endswith((":", "："))
        return Verdict("filler") if verdict.kind == "assessment" and leads_on else verdict

    def appeal(self, claim: Claim, first: Verdict, findings: Sequence[Finding], ask: Hearing) -> Verdict:
        """The referee may vouch for a meaning. Figures, and whose document they are in, stay for code to decide."""
        statement, sources, is_reading = self._as_heard(claim, findings)
        figures = statement.own_numerals if is_reading else statement.numerals

        def hold_the_figures(quotes: list[Quote]) -> bool:
            lacking = (figure for figure in figures if not any(quote.knows(figure) for quote in quotes))
            return bool(quotes) and all(is_implied(figure, statement.tokens, quotes) for figure in lacking)

        if not hold_the_figures(sources.quotes):
            return first
        quotes: list[Quote] | None = None
        for offered in _offers(statement, sources, claim.pointed_at):
            ruling = ask(Case(statement.in_full, offered, statement.earlier, is_reading))
            if ruling is not None:  # Silence at the second hearing leaves the first one's refusal.
                quotes = ruling
            if quotes != []:
                break
        if quotes == []:
            refusal = Verdict("refused", first.quotes, UNSUPPORTED, unknowns=first.unknowns)
            return first if first.reason or first.is_presumed else refusal
        quotes = with_datelines(figures, quotes or [], sources)
        if not hold_the_figures(quotes):
            return first
        # The first quote is the one that the citation links to, and a footer with only its year must not be.
        quotes.sort(key=lambda q: -sources.weight(t for t in statement.content if t in q.words and not t.is_date))
        if isinstance(sources, Grounds):
            if not sources.behind(quotes):  # The referee named only unknowns, which cite nothing.
                quotes, is_reading = sources.told_of(quotes), True
            cited = tuple(dict.fromkeys(sources.behind(quotes)))
            return Verdict("assessment" if is_reading else "finding", cited) if cited else Verdict("unknown")
        _, is_anothers = other_subject(statement, quotes, sources) or ("", False)
        return first if is_anothers else Verdict("finding", tuple(quotes))

    def case_for(self, claim: Claim, findings: Sequence[Finding]) -> Case:
        """The claim with its closest quotes, as its first hearing has it."""
        statement, sources, is_reading = self._as_heard(claim, findings)
        return Case(claim.text, next(_offers(statement, sources, claim.pointed_at)), statement.earlier, is_reading)

    def knows(self, heading: str) -> bool:
        """Whether every figure in a heading is in the passages or the question."""
        figures = [token for token in tokenise(heading, language_of(heading)) if token.kind == "figure"]
        return all(self._is_given(figure) for figure in figures if not figure.text.isalpha())

    def disputes(self, quote: Quote) -> Quote | None:
        return dispute_of(quote, self._sources.quotes)

    def _as_heard(self, claim: Claim, findings: Sequence[Finding]) -> tuple[Statement, Sources, bool]:
        """The whole claim, what it is heard against, and whether it is the model's own reading."""
        before, language = " ".join(claim.before[-1:]), language_in(claim, self._question)
        statement = Statement(claim.text, language, before, headings=claim.headings, question=self._question)
        is_reading = claim.marked == "assessment" and not claim.headings
        sources = Grounds(findings, claim.left_open) if is_reading or claim.restates else self._sources
        return statement, sources, is_reading

    def _is_given(self, token: Token) -> bool:
        return self._sources.mentions(token) or any(map(token.agrees, self._asked))

    def _is_filler(self, text: str) -> bool:
        if kinds.PLEASANTRY.fullmatch(text) or not any(map(str.isalnum, text)):
            return True
        titles = (quote for quote in self._sources.quotes if quote.index == TITLE)
        if not ends_sentence(text) and any(title.text.startswith(_HEADING_DATE.sub("", text)) for title in titles):
            return len(text.split()) >= _TITLE_WORDS  # The model is listing its sources.
        if not kinds.LEAD_IN.search(text) or "," in text:
            return False
        figures = [token for token in tokenise(text, "en") if token.kind == "figure" and not token.text.isalpha()]
        return all(any(map(figure.agrees, self._asked)) for figure in figures)

    def _bare_verdict(self, firm: str | None, grounds: Grounds, language: str) -> Verdict:
        if not grounds.quotes:
            return Verdict("refused", reason="it is a verdict that rests on no finding", awaits_findings=True)
        closest = grounds.closest(Statement(self._question, language))
        if firm and self._question and (judge := self._small_models.judge(language)):
            odds = judged(self._question, closest, judge)
            if odds.contradiction >= CONTRADICTED if firm.lower() == "yes" else odds.entailment >= SURE:
                return Verdict("refused", tuple(grounds.behind(closest)), "it contradicts the findings")
        return Verdict("assessment", tuple(grounds.behind(closest))[:_MOST_CITED])

    def _unknown(self, statement: Statement, section: str) -> Verdict:
        if figure := next((t for t in statement.content if t.kind == "figure" and not self._is_given(t)), None):
            return Verdict("refused", reason=f"{figure.text} is not in the sources", is_final=True)
        if answer := answer_to(statement, section, self._search, self._small_models):
            return Verdict("refused", (answer,), "a source does say this", is_final=True)
        return Verdict("unknown")

    def _stated(self, statements: list[Statement], claim: Claim, grounds: Grounds) -> list[Verdict]:
        """Each is a finding if the passages support it, or else the findings so far; it may yet be an assessment."""
        verdicts: list[Verdict] = []
        for statement, (support, reason) in zip(statements, self._weighed(statements, self._sources), strict=True):
            opinions = {word for match in kinds.OPINION.finditer(statement.text) for word in match[0].split()}
            judges = any(claim.marked == "assessment" or token.text in opinions for token in support.unsaid)
            kind: Kind = "refused" if reason else "finding"
            verdict = Verdict(kind, support.cited, reason, is_narrow=support.is_narrow)
            # A source's sentence with something changed is a statement of fact, whatever its words.
            is_own = not (claim.headings or support.is_near_copy)
            if reason and grounds.quotes and is_own:
                ((again, still),) = self._weighed([statement], grounds)
                verdict = verdict if still else Verdict("finding", tuple(grounds.behind(again.cited)))
            if judges and not (verdict.reason or claim.headings):
                verdict = replace(verdict, kind="assessment")
            elif verdict.reason and is_own:
                own = [
                    Finding(s.text, v.quotes) for s, v in zip(statements, verdicts, strict=False) if v.kind == "finding"
                ]
                wider = Grounds([*grounds.findings, *own])
                verdict = self._assessed(support, wider, tagged=claim.marked == "assessment") or verdict
            verdicts.append(verdict)
        return verdicts

    def _assessed(self, failed: Support, grounds: Grounds, *, tagged: bool) -> Verdict | None:
        statement = failed.statement
        judge = self._small_models.judge(statement.language)
        if not (grounds.sums_for(statement) or reads_as_assessment(statement, failed.quotes, judge, tagged=tagged)):
            return None
        asked = [token for token in self._asked if self._sources.mentions(token)]
        if reason := objection(statement, grounds, asked, judge):
            return Verdict("refused", reason=reason, awaits_findings=True)
        return Verdict("assessment", tuple(grounds.behind(grounds.closest(statement))))

    def _weighed(self, statements: list[Statement], sources: Sources) -> list[tuple[Support, str]]:
        """Each statement's support and the objection to it."""
        tries = [
            [examined(s, quotes, sources) for quotes in sources.by_words(s.tokens, s.topic, s.pages)]
            for s in statements
        ]
        reasons = self._objections([own[0] for own in tries])
        return [
            self._reconsidered(own, reason, sources) if reason else (own[0], "")
            for own, reason in zip(tries, reasons, strict=True)
        ]

    def _reconsidered(self, tries: list[Support], reason: str, sources: Sources) -> tuple[Support, str]:
        """Before a refusal, try quotes from several pages, and in other languages."""
        for wider in tries[1:]:
            if not (still := self._objections([wider])[0]):
                return wider, ""
            if tries[0].faults:  # A figure that one page lacks says less than what is wrong with them all.
                reason = still
        return self._by_meaning(tries[0], sources) or (tries[0], reason)

    def _objections(self, supports: list[Support]) -> list[str]:
        asking = [support for support in supports if support.needs_judge]
        languages = [q.language if s.translated else s.statement.language for s in asking for q in s.quotes]
        languages += [support.statement.language for support in asking]
        judge = self._small_models.judge(min(set(languages) - {"en"}, default="en")) if asking else None
        judgements = judge.judgements([support.pair for support in asking]) if judge else []
        for support, judgement in zip(asking, judgements, strict=False):
            support.judgement = judgement
        return [support.objection for support in supports]

    def _by_meaning(self, failed: Support, sources: Sources) -> tuple[Support, str] | None:
        statement = failed.statement
        foreign = sum(quote.language != statement.language for quote in sources.quotes)
        if foreign <= _FOREIGN_SHARE * len(sources.quotes) or not (embedder := self._small_models.embedder()):
            return None
        if failed.share >= CLOSE_SHARE and failed.quotes[0].language == statement.language:
            return None
        quotes = sources.by_meaning(failed.pair[1], statement.tokens, statement.pages, embedder)
        support = examined(statement, quotes, sources, translated=True)
        return support, self._objections([support])[0]


def _offers(statement: Statement, sources: Sources, cited: frozenset[int]) -> Iterator[list[Quote]]:
    """For a referee: the closest quotes, then more, since a free rewording's words may not lead to its own."""
    on_findings = isinstance(sources, Grounds)
    pages, (few, many) = (frozenset[int](), _FINDINGS_HEARD) if on_findings else (cited, _PASSAGES_HEARD)
    yield (closest := sources.around(statement.tokens, pages, few))
    wider = [q for q in sources.around(statement.tokens, pages, many) if on_findings or q.page in pages or q in closest]
    figures = [token for token in statement.tokens if token.is_date or token in statement.numerals]
    if lacking := [figure for figure in figures if not any(quote.knows(figure) for quote in wider)]:
        wider += sources.with_figures(lacking, statement.tokens)
    if len(wider) > len(closest):
        yield wider


def _unknowns_among(statements: list[Statement], *, tagged: bool) -> list[Statement]:
    """The model's tag widens what counts, but can't pass a plain statement of fact."""
    unknowns = [statement for statement in statements if kinds.UNKNOWN.search(statement.text)]
    if tagged and not unknowns and any(s.language != "en" or kinds.LACK.search(s.text) for s in statements):
        return statements
    return [s for s in statements if s in unknowns or (tagged and kinds.TOO_EARLY.search(s.text))]


def _joined(verdicts: list[Verdict], text: str, *, hedged: bool) -> Verdict:
    """A sentence is as weak as its weakest part."""
    if refusals := [verdict for verdict in verdicts if verdict.kind == "refused"]:
        refusal = min(refusals, key=lambda verdict: (not verdict.is_final, verdict.awaits_findings))
        is_lead_in = text.endswith((":", "：")) and refusal.reason == UNSUPPORTED
        return Verdict("filler") if is_lead_in else replace(refusal, quotes=refusal.quotes[:_MOST_CITED])
    quotes = tuple(dict.fromkeys(quote for verdict in verdicts for quote in verdict.quotes))
    if not quotes:
        return Verdict("unknown")
    is_narrow = any(verdict.is_narrow for verdict in verdicts)
    if hedged or any(verdict.kind == "assessment" for verdict in verdicts):
        return Verdict("assessment", quotes[:_MOST_CITED], is_narrow=is_narrow)
    return Verdict("finding", quotes, is_narrow=is_narrow)
