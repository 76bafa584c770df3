"""Test "the sources do not say" against the whole store."""

import re
from collections.abc import Callable, Sequence

from researcher.check import kinds
from researcher.check.quotes import Quote, Sources, premise_of
from researcher.check.statements import Statement
from researcher.models.small import SmallModels
from researcher.text.passages import Passage
from researcher.text.tokens import Token, tokenise

_ASKING = re.compile(
    r"\b(?:how (?:many|much)|how|what|which|who|when|where|why|whether|if|any|about|amount|number|date|exact\w*"
    r"|specific\w*|information|details?|sources?|passages?|provided|given)\b|[?.]",
    re.IGNORECASE,
)
_ANSWERS: list[tuple[str, Callable[[Token], bool]]] = [
    (r"\b(when|date|wh\w+ year)\b", lambda token: token.is_date),
    (
        r"\b(how (many|much|long|old|far|deep|high|tall|big|large)|amount|number|size|cost|price|fee)\b",
        lambda token: token.kind == "figure" and not token.is_date,
    ),
    (r"\b(who|where|which|what|name)\b", lambda token: token.kind in ("name", "figure")),
    (r"\b(why|reasons?)\b", lambda token: token.text.lower() in ("because", "due", "reason", "citing")),
]
_CAME_BEFORE = re.compile(r"\b(?:the )?sources (?:\w+ ){0,2}?(?:before|predate)\b", re.IGNORECASE)
_LEAST_SHARE, _SURE = 0.6, 2.0
_JUDGED = 3


def subject_of_unknown(text: str) -> str:
    """Without "The sources do not say"."""
    return _CAME_BEFORE.sub("", kinds.UNKNOWN.sub("", text)).strip(" .:")


def answer_to(
    statement: Statement, section: str, search: Callable[[str], Sequence[Passage]], small_models: SmallModels
) -> Quote | None:
    """A sentence that says what the statement calls unknown. Being on its subject is not enough."""
    if kinds.TOO_EARLY.search(statement.text) and not kinds.UNKNOWN.search(statement.text):
        return None  # The sentences that share its words are the very ones that came too early.
    question = statement.question
    asked = subject_of_unknown(statement.text)
    if not any(token.is_content for token in tokenise(asked, statement.language)):
        asked = question
    topic = " ".join(_ASKING.sub("", asked).split())
    wanted = Statement(topic, statement.language)
    # "That case" is the one just named, and otherwise the question's.
    names = [t for t in wanted.content if t.is_capitalised or t.is_date]
    names = names or [t for t in tokenise(statement.earlier or question, statement.language) if t.kind == "name"]
    if not wanted.content:
        return None
    subject = [t for t in tokenise(section, statement.language) if t.is_content and t not in statement.asked]
    sources = Sources(search(" ".join([topic, section, *(name.text for name in names)])))
    sought = [token for token in wanted.content if token not in names] or wanted.content
    is_answer = next((test for pattern, test in _ANSWERS if re.search(pattern, asked, re.IGNORECASE)), None)

    def share(quote: Quote) -> float:
        return sources.weight(filter(quote.knows, sought)) / sources.weight(sought)

    def fits(quote: Quote) -> bool:
        news = [token for token in quote.tokens if not any(map(token.agrees, [*wanted.tokens, *names]))]
        on_subject = 2 * sum(sources.mentions(token, quote.page) for token in subject) >= len(subject)
        return on_subject and all(map(quote.knows, names)) and (not is_answer or any(map(is_answer, news)))

    fitting = (quote for quote in sources.quotes if share(quote) >= _LEAST_SHARE and fits(quote))
    close = sorted(fitting, key=share, reverse=True)[:_JUDGED]
    if close and (judge := small_models.judge(statement.language)):
        odds = judge.judgements([(premise_of([quote]), topic) for quote in close])
        return next((quote for quote, own in zip(close, odds, strict=True) if own.entailment >= _SURE), None)
    return next((quote for quote in close if is_answer and share(quote) == 1), None)
