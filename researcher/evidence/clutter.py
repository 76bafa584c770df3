"""Tell what a page says from what surrounds it: menus, comments, lists of references and keyword stuffing."""

import re
from collections.abc import Sequence
from itertools import accumulate

from researcher.text.passages import Passage, ends_sentence
from researcher.text.terms import terms

# What comment software prints between one reader and the next.
_THREAD_MARK = re.compile(
    r"\d ?(?:minutes?|hours?|days?|weeks?|months?|years?) ago\b|\bat \d\d?:\d\d|\b\d\d?:\d\d ?[ap]m\b"
    r"|\b(?:says|wrote):$|\b\d+ votes?\b"
    r"|(?:^|\bto |[|·•*] )(?:Reply|Like|Permalink|Report|Antworten|Répondre|Responder|Ответить|回复)\b",
    re.M,
)
_QUOTATION = re.compile(r"[\"“][^\"“”\n]*[\"”]?")
_FIRST_PERSON = re.compile(r"(?<!War )\b(?:I|[Mm]y|[Yy]ou)\b")
_LEAST_MARKS = 3
# What tells a reader where to find a work. "Smith et al. (2020)" is not here, since prose says that too.
_LOCATOR = re.compile(
    r"\bdoi(?::|\.org/)|\b(?:PubMed|Google Scholar|Cross[Rr]ef)\]|\bpp\. \d+[-–]\d"
    r"|\b\d{4}; ?\d+ ?(?:\(\d+\))?: ?e?\d|\d\(\d+\), \d+[-–]\d|\bRetrieved (?:\w+ ){1,2}\d|\bAvailable\s(?:from|at):"
)
_LEAST_LOCATORS = 2
_ARTICLE_COST = 0.8  # Of a passage that does not read like a comment, when looking for where the thread starts.
_CLAUSE_END = re.compile(r"[.!?;,。！？，؟।|]")
_LEAST_WORDS, _MENU_WORDS_A_CLAUSE, _MENU_CAPITALS = 12, 20, 0.5
_SENTENCE_BYTES = 50
_STUFFED = 0.5


def thread_start(texts: Sequence[str]) -> int:
    """The position of the passage at which readers' comments begin, or the page's length if it has none."""
    marked = [bool(_THREAD_MARK.search(text)) for text in texts]
    chatty = [mark or _FIRST_PERSON.search(_QUOTATION.sub("", text)) for mark, text in zip(marked, texts, strict=True)]
    tails = list(accumulate((1 if is_chatty else -_ARTICLE_COST for is_chatty in reversed(chatty)), initial=0.0))
    start = len(texts) - tails.index(max(tails))
    # An article may itself say "I", so the thread starts at a mark, and after the opening.
    marks = [position for position in range(max(start, 2), len(texts)) if marked[position]]
    return marks[0] if len(marks) >= _LEAST_MARKS else len(texts)


def is_menu(passage: Passage) -> bool:
    """Capitalised words with hardly any punctuation. A table or a list of figures is not one."""
    words = passage.text.split()
    capitals = sum(word[0].isupper() for word in words)
    unpunctuated = len(words) > _MENU_WORDS_A_CLAUSE * len(_CLAUSE_END.findall(passage.text))
    return len(words) >= _LEAST_WORDS and unpunctuated and capitals > _MENU_CAPITALS * len(words)


def is_reference_list(passage: Passage) -> bool:
    """Titles of other works are dense with a question's words, and tell none of their findings."""
    if passage.is_document:  # The user's own list of papers is data.
        return False
    return len(_LOCATOR.findall(passage.text)) >= _LEAST_LOCATORS


def is_prose(passage: Passage) -> bool:
    """Mostly whole sentences, as an article's opening is and the masthead above it is not."""
    whole = (text for text in passage.sentences if ends_sentence(text) and len(text.encode()) >= _SENTENCE_BYTES)
    return 2 * sum(map(len, whole)) > len(passage.text)


def is_stuffed(passage: Passage, wanted: Sequence[str]) -> bool:
    """Whether it keeps repeating the question's words, and gives no figures to go with them."""
    said = terms(passage.text)
    repeats = sum(term in wanted for term in said) - len(passage.terms.intersection(wanted))
    figures = sum(term[0].isdigit() for term in passage.terms.difference(wanted))
    return len(said) >= _LEAST_WORDS and repeats - 2 * figures > _STUFFED * len(passage.terms.difference(wanted))
