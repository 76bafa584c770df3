"""Find the names in a question that no stored page has, in any spelling."""

from difflib import get_close_matches

from researcher.store.pages import Store
from researcher.text.names import names_in
from researcher.text.passages import split_sentences
from researcher.text.terms import stem, terms, unaccented, words

_SAME_SPELLING = 0.8
_LEAST_LETTERS, _MOST_INFLECTED_LETTERS = 4, 8
_STEMS_TRIED = 8


def unmentioned(question: str, store: Store) -> list[str]:
    """An abbreviation is never among them, since a page may spell it out."""
    missing = []
    # A capital proves nothing at the start of a sentence, or in a title.
    sentences = (words(sentence) for sentence in split_sentences(question))
    named = {word for own in sentences if any(w.islower() for w in own) for word in own[1:]}
    for name in names_in(question):
        own = [word for word in words(name) if word[0].isupper()]
        if len(own) > 2 and store.search(terms("".join(word[0] for word in own)), 1):
            continue
        spelt = (word for word in own if word in named and len(word) >= _LEAST_LETTERS and not word.isupper())
        missing += [word for word in spelt if not _is_mentioned(word, store)]
    return list(dict.fromkeys(missing))


def _is_mentioned(word: str, store: Store) -> bool:
    """The index holds only the start of each word, and a rare name may share that with a very common word."""
    term, spelling = stem(word), unaccented(word.casefold())
    for similar in get_close_matches(term, store.terms_like(term), _STEMS_TRIED, cutoff=0.65):
        for passage in store.holding(similar):
            whole = {other for other in words(f"{passage.title} {passage.text}") if stem(other) == similar}
            written = [unaccented(other.casefold()) for other in whole]
            is_inflection = similar == term and len(word) <= _MOST_INFLECTED_LETTERS
            if is_inflection or get_close_matches(spelling, written, 1, _SAME_SPELLING):
                return True
    return False
